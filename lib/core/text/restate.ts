/** What an agent is told after its conversation was compacted, since the summary may have left it out. */

import type { BoardView, TaskPreview } from '../../contract/views.ts';
import { LIMITS, SHOWN } from '../limits.ts';
import { envelope } from './envelope.ts';
import { head, lines, listed } from './excerpt.ts';
import { helpLines, taskLine } from './status.ts';

const WITH_BRIEF = 50;
const LEAST_ROOM = 4_000;

const row = (task: TaskPreview): string =>
  `${taskLine(task)} ${envelope('brief', {}, task.prompt.replace(/\s+/g, ' '))}`;

const isOwn = ({ owner, group }: TaskPreview): boolean => !owner && !group;

/** Empty if the session has had no task. */
export function restatedToParent(view: BoardView, finished: readonly TaskPreview[]): string {
  const open = [...view.active, ...view.queue].filter(isOwn);
  const ended = finished.filter(isOwn);
  const rest = open.slice(WITH_BRIEF).map(({ id }) => id);
  if (open.length + ended.length === 0) return '';
  return lines(
    'Your conversation was compacted. You have dispatched these already; do not dispatch them again.',
    open.length > 0 && 'Open, and their results will come as notices:',
    ...open.slice(0, WITH_BRIEF).map(row),
    rest.length > 0 && `Also open: ${listed(rest, LIMITS.singleTasks)}.`,
    view.helpRequests.length > 0 && 'Help requests:',
    ...helpLines(view),
    ended.length > 0 && 'The latest that ended; orchestration_status has their results:',
    ...ended.map(row),
  );
}

/**
 * `told` is what else the child was sent, oldest first. Each message is repeated whole or not at all,
 * since it holds envelopes. `room` is in characters.
 */
export function restatedToChild(brief: string, told: readonly string[], room: number): string {
  let left = Math.min(Math.max(room, LEAST_ROOM), SHOWN.restated);
  const fits = (text: string): boolean => {
    if (text.length > left) return false;
    left -= text.length;
    return true;
  };
  // The first holds its terms and inputs, and the latest its current orders.
  const [opening = '', ...later] = told;
  const kept = [...(fits(opening) ? [opening] : []), ...later.toReversed().filter(fits).reverse()];
  return lines(
    'Your conversation was compacted. Keep the work that you have done. This is what you were told before, in order:',
    head(brief, SHOWN.restatedBrief),
    ...kept,
    kept.length < told.length && `(${told.length - kept.length} long message(s) are not repeated.)`,
  );
}
