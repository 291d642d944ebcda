import { keyOf } from '../contract/vocabulary.ts';

/** Role files name tools as Claude Code does. Each runner knows its own names for them. */
const KNOWN = [
  ...['read', 'ls', 'glob', 'grep', 'notebookread', 'write', 'edit', 'multiedit', 'skill'],
  ...[
    'bash',
    'bashoutput',
    'killshell',
    'powershell',
    'pwsh',
    'websearch',
    'webfetch',
    'todowrite',
  ],
];

/** A name with an underscore is taken for one of the runner's own. */
export function knownTools(names: readonly string[]): { tools: string[]; unknown: string[] } {
  const plain = (name: string): string[] =>
    KNOWN.includes(keyOf(name)) ? [keyOf(name)] : /^[a-z][\w-]*_[\w-]+$/.test(name) ? [name] : [];
  return {
    tools: [...new Set(names.flatMap(plain))],
    unknown: names.filter((name) => plain(name).length === 0),
  };
}
