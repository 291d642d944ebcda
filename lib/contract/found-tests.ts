import { type Coded, coded, say } from './messages.ts';
import type { FoundTests } from './records.ts';

export function foundLines({ commands, dropped }: FoundTests): Coded {
  const kept = commands.filter((command) => !dropped.some((each) => each.command === command));
  return coded(
    kept.length > 0 && say('state.found', { commands: kept.join('; ') }),
    ...dropped.map(({ command, reason }) => say('state.dropped', { command, reason })),
  );
}
