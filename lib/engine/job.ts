import type { Settings } from '../config/settings.ts';
import type { Task } from '../core/task.ts';
import type { Ledger } from '../store/ledger.ts';
import type { Snapshots } from '../workspace/snapshots.ts';
import type { Boards } from './boards.ts';
import type { Models } from './models.ts';
import type { LiveParent } from './ports.ts';

/** The parts of the plugin that jobs and tools work with. */
export interface Services {
  readonly boards: Boards;
  readonly ledger: Ledger;
  readonly settings: Settings;
  readonly models: Models;
  readonly snapshots: Snapshots;
  /** `$DSH_HOME/dsh-sisyphus`. */
  readonly dataDirectory: string;
  readonly promptsDirectory: string;
  readonly now: () => number;
  readonly warn: (message: string) => void;
}

/** The effect that one state of a task calls for. It ends by reporting a command. */
export interface Job extends Services {
  readonly parent: LiveParent;
  /** The task as it was when the job began. */
  readonly task: Task;
  /** Aborts when the task has left that state. */
  readonly signal: AbortSignal;
}
