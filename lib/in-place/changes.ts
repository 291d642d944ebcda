/** Which files each attempt changed, as far as marks of the workspace can tell. */

import type { TaskId } from '../contract/vocabulary.ts';
import type { Draft } from '../core/draft.ts';
import { lineage } from '../core/model/board.ts';
import { writesInPlace } from '../core/model/in-place.ts';
import type { StageRef } from '../core/model/stage.ts';
import { attemptOf, type Task } from '../core/model/task.ts';
import { inScope } from '../core/scope.ts';

/** The index of the attempt that a stage belongs to. It may have ended, as a cancelled one has. */
export const attemptIndexOf = ({ attempts }: Task, { stage }: StageRef): number =>
  attempts.findIndex(({ stages }) => stages.some(({ number }) => number === stage));

/** Call before a writer's tool can change a file. What a helper writes counts for its owners too. */
export function allowWriting(draft: Draft, ref: StageRef): void {
  const task = draft.task(ref.id);
  draft.emit({ type: 'writing_allowed', id: task.id, attempt: attemptIndexOf(task, ref) });
  for (const { id } of lineage(draft.board, task).slice(1))
    draft.emit({ type: 'writing_allowed', id });
}

/** All that differs between an attempt's `unlistedSince` and the mark `tip`. */
export interface Listing {
  readonly attempt: number;
  readonly files: readonly string[];
  readonly tip: string;
}

/** Files in a concurrent writer's scope are that writer's; the rest are this task's. */
export function listChanges(draft: Draft, id: TaskId, { attempt, tip, ...seen }: Listing): void {
  const task = draft.task(id);
  const neighbours = task.attempts[attempt]?.change.neighbours ?? [];
  const isOwn = (file: string): boolean => !task.writes || inScope(task.writes, file);
  const files = seen.files.filter((file) => isOwn(file) || !inScope(neighbours, file));
  const strayed = files.filter((file) => !isOwn(file));
  const isInTree = files.length > 0 || undefined;
  draft.emit({ type: 'files_listed', id, attempt, files, strayed, tip, isInTree });
  // What a helper wrote is part of the work that its owner's reviewer must see. An owner with a
  // run still to be listed will find those files itself.
  for (const owner of files.length > 0 ? lineage(draft.board, task).slice(1) : []) {
    if (attemptOf(owner).change.unlistedSince) continue;
    const isInTree = writesInPlace(owner) || undefined;
    draft.emit({ type: 'files_listed', id: owner.id, files, strayed: [], tip, isInTree });
  }
}

/** Each stray file, under the base of the first attempt that changed it. */
export function straysByBase({ attempts }: Task): Map<string, string[]> {
  const seen = new Set<string>();
  const strays = new Map<string, string[]>();
  for (const { change } of attempts) {
    const first = change.strayed.filter((file) => !seen.has(file));
    for (const file of first) seen.add(file);
    if (change.base && first.length > 0)
      strays.set(change.base, [...(strays.get(change.base) ?? []), ...first]);
  }
  return strays;
}
