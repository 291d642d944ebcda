import { type Coded, say } from './messages.ts';
import type { Hold } from './records.ts';
import type { Wait } from './views.ts';

export const isHold = (wait: Wait): wait is Hold =>
  ['branch', 'git', 'checked_out', 'room'].includes(wait.kind);

export function describeHold(hold: Hold): Coded {
  if (hold.kind === 'branch') return say('hold.branch', hold);
  if (hold.kind === 'git') return say('hold.git', hold);
  if (hold.kind === 'checked_out') return say('hold.checkedOut', hold);
  return say('hold.room', { megabytes: Math.ceil(hold.bytes / 2 ** 20) });
}
