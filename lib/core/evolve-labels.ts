/**
 * Updates the head's lists of landed tasks: those whose checks run again when the tree changes, and
 * those whose checks fail.
 */

import type { TaskId } from '../contract/vocabulary.ts';
import type { BoardEvent, TaskEvent } from './events.ts';
import { LIMITS } from './limits.ts';
import type { Head } from './model/board.ts';
import { hasChecks } from './model/labels.ts';
import { resultAttemptOf, spansInTree } from './model/result.ts';
import { branchOf } from './model/spec.ts';
import type { Task } from './model/task.ts';

type Ids = readonly TaskId[] | undefined;

const unlessEmpty = <Item>(items: readonly Item[]): readonly Item[] | undefined =>
  items.length > 0 ? items : undefined;

function setting(ids: Ids, id: TaskId, isIn: boolean): Ids {
  if (!!ids?.includes(id) === isIn) return ids;
  return isIn ? [...(ids ?? []), id] : unlessEmpty((ids ?? []).filter((other) => other !== id));
}

const withBroken = (head: Head, id: TaskId, isBroken: boolean, isSuperseded = false): Head => ({
  ...head,
  broken: setting(head.broken, id, isBroken),
  superseded: setting(head.superseded, id, isBroken && isSuperseded),
});

export function afterTaskEvent(head: Head, task: Task, event: TaskEvent): Head {
  const { id } = task;
  switch (event.type) {
    case 'check_broken':
      return withBroken(head, id, !event.isMended, event.isSuperseded);
    case 'change_landed':
      return branchOf(task) ? head : { ...head, judgedTree: event.tip };
    case 'edit_recorded':
      return { ...head, judgedTree: event.tip, workspace: event.workspace };
    case 'discard_set': {
      const isBroken = !event.isDiscarded && resultAttemptOf(task).isBroken === true;
      const discarded = setting(head.discarded, id, !!event.isDiscarded);
      return { ...withBroken(head, id, isBroken), discarded };
    }
    case 'task_finished': {
      const isNew = event.outcome === 'done' && !event.restored;
      if (task.owner || !(isNew || event.undone)) return head;
      const isWatched = isNew && !task.fanOut && hasChecks(task) && spansInTree(task).length > 0;
      const watched = setting(setting(head.watched, id, false), id, isWatched);
      return { ...withBroken(head, id, false), watched: watched?.slice(-LIMITS.watched) };
    }
    default:
      return head;
  }
}

export function afterTreeEvent(
  head: Head,
  event: Extract<BoardEvent, { type: 'tree_judged' | 'tree_seen' | 'breakage_accepted' }>,
): Head {
  if (event.type === 'tree_seen') return { ...head, isStale: event.isStale };
  if (event.type === 'tree_judged')
    return {
      ...head,
      ...(event.tree && { judgedTree: event.tree, isStale: undefined }),
      suspects: unlessEmpty(event.suspects),
      brokenChecks: unlessEmpty(event.brokenChecks),
    };
  const { broken, superseded: _, brokenChecks: __, suspects: ___, watched = [], ...rest } = head;
  return { ...rest, watched: unlessEmpty(watched.filter((id) => !broken?.includes(id))) };
}
