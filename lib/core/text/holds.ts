/** Why work is held, in the same words for the user and for the orchestrator. */

import { describeHold } from '../../contract/holds.ts';
import { say } from '../../contract/messages.ts';
import type { HeldTask } from '../model/holds.ts';
import { envelope } from './envelope.ts';
import { lines, listed } from './excerpt.ts';

/** One line for each reason, with the tasks that it holds. */
export const holdLines = (held: readonly Pick<HeldTask, 'id' | 'hold'>[]): string[] =>
  [...Map.groupBy(held, ({ hold }) => describeHold(hold))].map(([reason, tasks]) =>
    say(tasks[0]?.hold.kind === 'room' ? 'need.room' : 'need.target', {
      ids: listed(tasks.map(({ id }) => id)),
      reason,
    }),
  );

/** A branch's name may come from a remote, so it is data. */
export const holdsNotice = (held: readonly HeldTask[]): string =>
  lines(
    'The user is shown this. Do not dispatch the work again.',
    envelope('changes', { state: 'held' }, lines(...holdLines(held))),
  );
