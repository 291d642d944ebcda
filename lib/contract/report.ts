/** What a run writes for a script to read. */

import type { Mutants, Suspicion, TestsView, Usage } from './records.ts';
import type { TaskDetail } from './views.ts';
import type { Cause, Proof, Status } from './vocabulary.ts';

export const EXIT_CODES = { done: 0, invalid: 2, failed: 3, needs_person: 4 } as const;
export type RunOutcome = keyof typeof EXIT_CODES;

export interface ReportedTask {
  readonly id: string;
  readonly status: Status;
  readonly cause?: Cause;
  /** Why it failed, or what it waits for. */
  readonly reason?: string;
  readonly proof?: Proof;
  /** For a proof other than `proven`. */
  readonly why?: string;
  readonly tests?: TestsView;
  readonly newFailures?: readonly string[];
  readonly oldCode?: TaskDetail['oldCode'];
  readonly mutants?: Mutants;
  readonly suspicions?: readonly Suspicion[];
  /** The end of the output of the check or the hook that it failed. */
  readonly output?: string;
  /** Its change, if that has not landed. */
  readonly patch?: string;
  /** For a task of a group. */
  readonly item?: string;
  /** What its child is waiting to be told. */
  readonly question?: string;
  readonly changed: readonly string[];
  readonly branch?: string;
  readonly commit?: string;
  readonly mergedByCode?: readonly string[];
  readonly leftBehind?: readonly string[];
  readonly noLongerIgnored?: readonly string[];
  readonly updatePackages?: string;
  readonly inPlaceBecause?: string;
  readonly result: string;
  readonly usage: Usage;
}

export interface RunReport {
  readonly outcome: RunOutcome;
  /** What is wrong beyond any one task, such as an invalid plan or a final check that failed. */
  readonly problems: readonly string[];
  readonly tasks: readonly ReportedTask[];
  readonly usage: Usage;
}
