/** Where a writer works, and what has become of its change. */

import type { TaskPreview } from '../contract/views.ts';
import { isOpen } from './board.ts';

type Writer = Pick<
  TaskPreview,
  | 'access'
  | 'status'
  | 'owner'
  | 'isolated'
  | 'landed'
  | 'undone'
  | 'discarded'
  | 'commit'
  | 'progress'
>;

type Place = 'checkout' | 'inPlace';
type Fate =
  'landed' | 'landedEarlier' | 'notLanded' | 'inTree' | 'undone' | 'discarded' | 'committed';

export function placeOf({ access, isolated }: Writer): Place | undefined {
  if (access === 'read') return undefined;
  return isolated ? 'checkout' : 'inPlace';
}

export function fateOf(task: Writer): Fate | undefined {
  if (task.undone) return 'undone';
  if (task.commit && task.status === 'done') return 'committed';
  if (task.discarded) return 'discarded';
  // Each task of a group has a fate of its own.
  if (task.progress || task.access === 'read') return undefined;
  if (!task.isolated) return task.landed ? 'inTree' : undefined;
  // A part's edits land with the change of the task that it serves.
  if (task.owner) return undefined;
  if (task.status === 'done') return task.landed ? 'landed' : undefined;
  return task.landed ? 'landedEarlier' : 'notLanded';
}

/** The one word that a row has room for. */
export function tagOf(task: Writer): Place | Exclude<Fate, 'inTree' | 'undone'> | undefined {
  const fate = isOpen(task) ? undefined : fateOf(task);
  // An undone task's status says so already.
  return !fate || fate === 'inTree' || fate === 'undone' ? placeOf(task) : fate;
}

/** A group, or a writer that is still at work in the user's tree, must be cancelled first. */
export function canUndo(task: Writer): boolean {
  const { progress, access, isolated, landed, undone } = task;
  if (!progress)
    return (landed === true || task.commit !== undefined) && (isolated || !isOpen(task));
  // A group's preview does not say whether its tasks changed anything. If none did, the server says so.
  return access === 'write' && !undone && !isOpen(task) && (progress.done > 0 || !isolated);
}

/** No change lands while a writer is at work in the user's tree, or in its gates. */
export const writerInPlace = (active: readonly TaskPreview[]): TaskPreview | undefined =>
  active.find(
    (task) =>
      !task.progress &&
      task.kind !== 'own_edit' &&
      placeOf(task) === 'inPlace' &&
      task.status !== 'waiting',
  );
