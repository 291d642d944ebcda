/** What becomes of a task's change while it is in a checkout. Its parts add to the same change. */

import type { TaskId } from '../../contract/vocabulary.ts';
import type { Draft } from '../draft.ts';
import { post } from '../inbox.ts';
import { filesOf } from '../model/result.ts';
import type { StageRef } from '../model/stage.ts';
import type { Task } from '../model/task.ts';
import { inScope } from '../scope.ts';
import { addEvidence } from '../stages/record.ts';
import type { ConflictBrief } from '../text/to-child.ts';
import { conflictsToResolve } from '../text/to-child.ts';

interface Rebase {
  readonly base: string;
  readonly tip: string;
  readonly conflicts: readonly string[];
  readonly mergedByCode?: readonly string[];
  readonly brief?: ConflictBrief;
}

/** The checkout now holds the change on top of the user's latest tree. */
export function rebase(
  draft: Draft,
  ref: StageRef,
  { base, tip, conflicts, mergedByCode = [], brief = { hunks: '', rivals: [] } }: Rebase,
): void {
  if (!draft.taskAt(ref)) return;
  draft.emit({ type: 'change_rebased', id: ref.id, base, tip, conflicts });
  if (mergedByCode.length > 0) addEvidence(draft, ref, 'work', () => ({ mergedByCode }));
  if (conflicts.length > 0)
    post(draft, ref.id, { text: conflictsToResolve(draft.task(ref.id), brief), wake: 'never' });
}

export interface CheckoutListing {
  /** The index of the attempt, in the task that owns the checkout. It may have been cancelled meanwhile. */
  readonly attempt: number;
  readonly tip: string;
  /** All that differs from the attempt's base. */
  readonly files: readonly string[];
  readonly conflicts: readonly string[];
  readonly forbidden?: readonly string[];
  /** Those of `files` that may change whatever `writes` says. */
  readonly granted?: readonly string[];
  readonly leftBehind?: readonly string[];
}

/**
 * The files that the task's helpers changed without `writes` of their own. The parent ordered those
 * edits, so they may lie outside the task's `writes`.
 */
const grantedTo = (draft: Draft, { parts }: Task): string[] =>
  parts
    .map((id) => draft.task(id))
    .flatMap((part) => [
      ...(part.writes ? [] : filesOf(part.attempts, 'files')),
      ...grantedTo(draft, part),
    ]);

export function listCheckout(
  draft: Draft,
  id: TaskId,
  { granted: anyway = [], ...listing }: CheckoutListing,
): void {
  const holder = draft.task(id);
  const granted = new Set(grantedTo(draft, holder));
  const isAllowed = (file: string): boolean =>
    anyway.includes(file) ||
    (!file.startsWith('../') &&
      (!holder.writes || inScope(holder.writes, file) || granted.has(file)));
  const strayed = listing.files.filter((file) => !isAllowed(file));
  // If the task failed in the middle of a run and was sent back at once, the next attempt has taken
  // the change over, so the listing goes to that one.
  const heir = holder.attempts.findLastIndex(({ change }) => change.unlistedSince);
  if (heir >= listing.attempt)
    draft.emit({ type: 'checkout_listed', id, ...listing, attempt: heir, strayed });
}
