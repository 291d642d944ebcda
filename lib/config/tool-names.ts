import { keyOf } from '../contract/vocabulary.ts';
import { entryOf } from './layers.ts';

const SHELL = ['bash', 'pwsh', 'job_list', 'job_output', 'job_kill'];

/** Claude Code's names for tools, in lower case, with the host's. */
const EQUIVALENTS: Readonly<Record<string, readonly string[]>> = {
  read: ['read', 'read_image'],
  ls: ['glob'],
  multiedit: ['edit'],
  notebookread: ['read'],
  bash: SHELL,
  bashoutput: ['job_output'],
  killshell: ['job_kill'],
  powershell: SHELL,
  websearch: ['web_search'],
  webfetch: ['web_fetch'],
  todowrite: ['todo_write'],
};

const SAME_NAME = ['write', 'edit', 'glob', 'grep', 'skill', 'pwsh'];

/** A name with an underscore is taken for one of the host's own, or of another plugin's. */
export function hostTools(names: readonly string[]): { tools: string[]; unknown: string[] } {
  const toolsFor = (name: string): readonly string[] =>
    entryOf(EQUIVALENTS, keyOf(name)) ??
    (SAME_NAME.includes(keyOf(name))
      ? [keyOf(name)]
      : /^[a-z][\w-]*_[\w-]+$/.test(name)
        ? [name]
        : []);
  return {
    tools: [...new Set(names.flatMap(toolsFor))],
    unknown: names.filter((name) => toolsFor(name).length === 0),
  };
}
