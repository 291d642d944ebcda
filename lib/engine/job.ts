import type { Checkouts } from '../checkout/pool.ts';
import type { Roles } from '../config/roles.ts';
import type { Settings } from '../config/settings.ts';
import type { Plan } from '../contract/records.ts';
import type { Command } from '../core/draft.ts';
import type { StageRef } from '../core/model/stage.ts';
import type { Task } from '../core/model/task.ts';
import type { StageKind } from '../core/stages/table.ts';
import type { Warnings } from '../core/warnings.ts';
import type { Repositories } from '../git/repository.ts';
import type { Ledger } from '../store/ledger.ts';
import type { Boards } from './boards.ts';
import type { Clock } from './clock.ts';
import type { Models } from './models/models.ts';
import type { RateLimits } from './models/rate-limits.ts';
import type { Seats } from './models/seats.ts';
import type { ChildRun, Ports, RunObserver } from './ports.ts';

/** The parts of the plugin that jobs and use cases work with. A feature above the engine declares its own here. */
export interface Services {
  readonly boards: Boards;
  readonly ledger: Ledger;
  readonly settings: Settings;
  readonly roles: Roles;
  readonly models: Models;
  readonly rateLimits: RateLimits;
  readonly seats: Seats;
  readonly runners: Runners;
  readonly repositories: Repositories;
  /** The plugin's own folder. */
  readonly packageRoot: string;
  readonly checkouts: Checkouts;
  readonly clock: Clock;
  readonly warnings: Warnings;
  /** `$DSH_HOME/dsh-sisyphus`. */
  readonly dataDirectory: string;
  readonly promptsDirectory: string;
}

/** The agents outside the host. They count no tokens, take no order in mid-turn, and keep their model. */
export interface Runners {
  /** Refuses a runner that is unknown, or that could not be confined. */
  require(name: string): Promise<void>;
  /** An agent that cannot start ends its run with the cause. */
  start(job: Job, observer: RunObserver): ChildRun;
}

/** What any work for a live parent is given. */
export interface JobContext extends Services, Ports {
  /** Aborts when the work is no longer called for, or its parent has gone. */
  readonly signal: AbortSignal;
}

/** What the code that carries out one stage of a task is given. */
export interface Job extends JobContext {
  /** The task as it was when the job began. */
  readonly task: Task;
  readonly ref: StageRef;
  /** Stores progress that must survive a crash before the job goes on. */
  record(command: Command): Promise<void>;
}

/** Carries out a stage, and returns the command that records what came of it. */
export type Work = (job: Job) => Promise<Command | undefined>;

export interface Works extends Readonly<Record<StageKind, Work>> {
  /** The one job that belongs to a plan, and not to a task. */
  readonly finalCheck: (context: JobContext, plan: Plan) => Promise<Command>;
}
