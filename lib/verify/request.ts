import type { Checkout } from '../checkout/checkout.ts';
import type { Task } from '../core/model/task.ts';
import type { CommandRequest } from '../engine/ports.ts';
import type { Repository } from '../git/repository.ts';
import type { Ignored } from '../git/snapshots/ignored.ts';
import type { Adjustments } from './excuses/adjustments.ts';
import type { Probing } from './results/probes.ts';
import type { Workbench } from './workbench.ts';

export type Terms = Pick<Task, 'setup' | 'writes' | 'gates' | 'takesTurns' | 'reports' | 'tests'>;

/** Makes a run one of its own, which is neither shared nor kept. */
export interface Variation
  extends Pick<Probing, 'focus'>,
    Pick<CommandRequest, 'isCutOff' | 'decoys'> {
  /** In place of `checkSeconds`, if it is less. */
  readonly seconds?: number;
}

/** Commands to run in the workspace itself, for a task that has no checkout. */
export interface CheckRequest {
  /** Names the checkout's use too, for whoever looks into its folder. */
  readonly purpose: 'check' | 'proof' | 'final check' | 'build' | 'hooks';
  readonly terms: Terms;
  /** They run in turn, up to the first that does not pass. */
  readonly commands: readonly string[];
}

/** The same on a git tree, in a checkout that no child has touched. */
export interface TreeRequest extends CheckRequest {
  readonly repository: Repository;
  readonly tree: string;
  /** What the checkout's HEAD holds: the tree without the change. */
  readonly onto: string;
  /** The tree whose manifests decide the packages, if not `tree`. */
  readonly packagesOf?: string;
  readonly isLenient?: Probing['isLenient'];
  readonly variation?: Variation;
  /** In place of those that the project has kept. */
  readonly adjustments?: Adjustments;
  /** As a variation's, for a run that may be shared. */
  readonly seconds?: number;
  /** The user's secrets that it gets. It is then cut off, or else does not run, and its checkout is thrown away. */
  readonly trusted?: CommandRequest['trusted'];
  /** A pass on the same inputs spares the run. */
  readonly takesEarlierPass?: boolean;
  /** Nothing is lent to its checkout. */
  readonly needsCopies?: boolean;
  /** Keeps the checkout for the next run that names this bench. That must need the same packages. */
  readonly bench?: Workbench;
  /** Called once the files are there, and once the commands have ended. */
  readonly before?: (checkout: Checkout) => Promise<void>;
  readonly after?: (checkout: Checkout, user: Ignored) => Promise<void>;
}
