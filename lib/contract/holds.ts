import { say } from './messages.ts';
import type { Hold } from './records.ts';
import type { Wait } from './views.ts';

export const isHold = (wait: Wait): wait is Hold =>
  wait.kind === 'branch' || wait.kind === 'git' || wait.kind === 'room';

export function describeHold(hold: Hold): string {
  if (hold.kind === 'branch') return say('hold.branch', hold);
  if (hold.kind === 'git') return say('hold.git', hold);
  return say('hold.room', { megabytes: Math.ceil(hold.bytes / 2 ** 20) });
}
