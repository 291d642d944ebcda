/** Why work is held, in the same words for the user and for the orchestrator. */

import { describeHold } from '../../contract/holds.ts';
import { type Coded, inEnglish, say } from '../../contract/messages.ts';
import type { HeldTask } from '../model/holds.ts';
import { envelope } from './envelope.ts';
import { lines, listed } from './excerpt.ts';

const ADVICE = {
  room: 'need.room',
  checked_out: 'need.checkedOut',
  branch: 'need.target',
  git: 'need.target',
} as const;

/** One line for each reason, with the tasks that it holds. */
export const holdLines = (held: readonly Pick<HeldTask, 'id' | 'hold'>[]): Coded =>
  [...Map.groupBy(held, ({ hold }) => inEnglish(describeHold(hold))).values()].flatMap((tasks) => {
    const { hold } = tasks[0] ?? {};
    const ids = listed(tasks.map(({ id }) => id));
    return hold ? say(ADVICE[hold.kind], { ids, reason: describeHold(hold) }) : [];
  });

/** A branch's name may come from a remote, so it is data. */
export const holdsNotice = (held: readonly HeldTask[]): string =>
  lines(
    'The user is shown this. Do not dispatch the work again.',
    envelope('changes', { state: 'held' }, inEnglish(holdLines(held))),
  );
