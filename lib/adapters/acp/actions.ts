/** What an agent's tool call would do, in the terms of our rules. */

import type { ToolCallUpdate } from '@agentclientprotocol/sdk';
import { isRecord } from '../../core/records.ts';
import type { Shell } from '../../core/text/item.ts';
import type { ToolAction } from '../../engine/policy/rules.ts';

const PATH_FIELDS = ['file_path', 'filePath', 'filepath', 'path', 'notebook_path'];

/** Some agents give a command as the words that start a shell for it. */
function commandOf({ command, cmd }: Record<string, unknown>): string | undefined {
  const given = command ?? cmd;
  if (!Array.isArray(given)) return typeof given === 'string' ? given : undefined;
  return /^-\w*c$/.test(String(given.at(-2))) ? String(given.at(-1)) : given.join(' ');
}

export function actionsOf(
  { kind, title, rawInput, locations, content }: ToolCallUpdate,
  shell: Shell,
): ToolAction[] {
  const input = isRecord(rawInput) ? rawInput : {};
  if (kind === 'execute') return [{ kind: 'run', shell, command: commandOf(input) ?? title ?? '' }];
  const writes = kind === 'edit' || kind === 'delete' || kind === 'move';
  if (!writes && kind !== 'read' && kind !== 'search') return [];
  const paths = [
    ...PATH_FIELDS.map((field) => input[field]),
    ...(locations ?? []).map(({ path }) => path),
    ...(content ?? []).map((each) => each.type === 'diff' && each.path),
  ];
  return paths.flatMap((path) =>
    typeof path === 'string' && path ? { kind: writes ? 'write' : 'read', path } : [],
  );
}
