/** The host's tools, by what they do. */

import { entryOf } from '../../../config/layers.ts';

export const SHELL_TOOLS = ['bash', 'pwsh'];
export const READING_TOOLS = ['read', 'read_image', 'glob', 'grep'];
export const WRITING_TOOLS = ['write', 'edit', 'apply_patch'];
const SHELL_AND_JOBS = [...SHELL_TOOLS, 'job_list', 'job_output', 'job_kill'];

/** These change no file of a project, run no command and start no agent. */
const HARMLESS =
  /^(skill|todo_write|lsp|structured_output|load_workspace_dependencies|web_(search|fetch)|job_(list|output|kill)|terminal_(list|read|signal|close)|session_(event_)?(read|search|trace)|(list|read)_mcp_resource(s|_templates)?)$/;
/** The guard reads from a call of these what it would change or run. */
const GUARDED = [
  ...WRITING_TOOLS,
  ...SHELL_TOOLS,
  'str_replace_editor',
  'terminal_open',
  'terminal_send',
];

export const isHarmless = (tool: string): boolean =>
  READING_TOOLS.includes(tool) || HARMLESS.test(tool);

/** Any other tool may write, run or delegate in a way that no rule sees. */
export const isKnown = (tool: string): boolean => isHarmless(tool) || GUARDED.includes(tool);

/** By the names that role files use. Any other name is the host's own. */
const EQUIVALENTS: Readonly<Record<string, readonly string[]>> = {
  read: ['read', 'read_image'],
  ls: ['glob'],
  multiedit: ['edit'],
  notebookread: ['read'],
  bash: SHELL_AND_JOBS,
  bashoutput: ['job_output'],
  killshell: ['job_kill'],
  powershell: SHELL_AND_JOBS,
  websearch: ['web_search'],
  webfetch: ['web_fetch'],
  todowrite: ['todo_write'],
};

export const isAmong = (roleTools: readonly string[], tool: string): boolean =>
  roleTools.some((name) => (entryOf(EQUIVALENTS, name) ?? [name]).includes(tool));

/** A reviewer reads no images, and starts no background jobs. */
export const isReviewersTool = (asked: readonly string[], tool: string): boolean =>
  asked.includes(SHELL_TOOLS.includes(tool) ? 'bash' : tool);
