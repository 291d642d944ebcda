import type { Roles } from '../config/roles.ts';
import type { Settings } from '../config/settings.ts';
import type { Plan } from '../contract/records.ts';
import type { Command } from '../core/draft.ts';
import type { StageRef } from '../core/model/stage.ts';
import type { Task } from '../core/model/task.ts';
import type { CheckResult } from '../core/stages/check.ts';
import type { Proven } from '../core/stages/prove.ts';
import type { JobName } from '../core/stages/table.ts';
import type { Warnings } from '../core/warnings.ts';
import type { Ledger } from '../store/ledger.ts';
import type { Checkouts } from '../workspace/checkouts.ts';
import type { MergeQueues } from '../workspace/merge-queue.ts';
import type { Repositories } from '../workspace/repository.ts';
import type { Boards } from './boards.ts';
import type { Clock } from './clock.ts';
import type { Models } from './models.ts';
import type { LiveParent } from './ports.ts';
import type { RateLimits } from './rate-limits.ts';
import type { Seats } from './seats.ts';
import type { SharedRuns } from './shared-runs.ts';

/** The parts of the plugin that jobs and use cases work with. */
export interface Services {
  readonly boards: Boards;
  readonly ledger: Ledger;
  readonly settings: Settings;
  readonly roles: Roles;
  readonly models: Models;
  readonly rateLimits: RateLimits;
  readonly seats: Seats;
  readonly repositories: Repositories;
  readonly checkouts: Checkouts;
  readonly mergeQueues: MergeQueues;
  readonly checkRuns: SharedRuns<CheckResult>;
  readonly proofs: SharedRuns<Proven>;
  readonly clock: Clock;
  readonly warnings: Warnings;
  /** `$DSH_HOME/dsh-sisyphus`. */
  readonly dataDirectory: string;
  readonly promptsDirectory: string;
}

/** What any work for a live parent is given. */
export interface Errand extends Services {
  readonly parent: LiveParent;
  /** Aborts when the work is no longer called for, or its parent has gone. */
  readonly signal: AbortSignal;
}

/** What the code that carries out one stage of a task is given. */
export interface Job extends Errand {
  /** The task as it was when the job began. */
  readonly task: Task;
  readonly ref: StageRef;
  /** Stores progress that must survive a crash before the job goes on. */
  record(command: Command): Promise<void>;
}

/** Carries out a stage, and returns the command that records what came of it. */
export type Work = (job: Job) => Promise<Command | undefined>;

export interface Works extends Readonly<Record<JobName, Work>> {
  /** The one job that belongs to a plan, and not to a task. */
  readonly runFinalCheck: (errand: Errand, plan: Plan) => Promise<Command>;
}
