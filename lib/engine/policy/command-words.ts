/** Splits a script into its simple commands, each a program and its arguments. */

import { parse } from 'shell-quote';
import type { Shell } from '../../core/text/item.ts';
import { powerShellCommands } from './powershell-words.ts';

/** Options before a subcommand whose value is the next word. */
const TAKES_VALUE = /^(-C|-c|-w|--git-dir|--work-tree|--prefix|--filter|--workspace|--repo|-R)$/;
/** Words that may stand before the program's name. */
const PREFIX =
  /^(\w+=.*|sudo|env|command|exec|time|nohup|nice|xargs|npx|timeout|\d+[smh]?|if|then|elif|else|do|while|until|return|!|\.|\{|-.*)$/is;
/** Programs whose arguments are a command in turn. */
const RUNS_POSIX = /^((ba|z|da)?sh|eval|wsl)$/;
const RUNS_POWERSHELL = /^(pwsh|powershell|cmd|iex|invoke-expression|start-process|saps|start)$/;
/** The options of those shells: `-Command`, `/c`, and `-ExecutionPolicy` with its value. */
const OWN_OPTION = /^(-[a-z]+|\/\w|bypass|remotesigned|unrestricted)$/i;

/** A here-document is data, unless a shell reads it. */
const HERE_DOCUMENT = /(?<!\b(?:ba|z|da)?sh +)<<-? *(['"]?)(\w+)\1(.*)\n(?:.*\n)*?\t*\2$/gm;
/** Quotes and escapes, then what the parser does not know to end a command. */
const QUOTED_OR_BREAK = /('[^']*'|"(?:\\[\s\S]|[^"\\])*"|\\.)|(?<!\S)#.*|[\n`]/g;

const onOneLine = (script: string): string =>
  script
    .replaceAll('\r\n', '\n')
    .replace(HERE_DOCUMENT, '$3')
    .replaceAll('\\\n', ' ')
    .replace(QUOTED_OR_BREAK, (_, quoted?: string) => quoted ?? ' ; ');

/** Windows and macOS find `Git` as well as `git`. */
export const programOf = (word: string): string =>
  word.toLowerCase().replace(/^.*[\\/]|\.(exe|com|cmd|bat|ps1)$/g, '');

function wordsOf(line: string): ReturnType<typeof parse> {
  try {
    return parse(line, (name) => `$${name}`);
  } catch {
    // Syntax that the parser rejects may still be fine for the shell.
    return line.split(/\s+/).map((word) => (/^[;&|]+$/.test(word) ? { op: ';' } : word));
  }
}

/** Stands for the program of a redirection, whose argument is the file that it writes. */
export const REDIRECTION = '>';

function posixCommands(script: string): string[][] {
  const commands: string[][] = [[]];

  let isTarget = false;
  for (const token of wordsOf(onOneLine(script))) {
    const word = typeof token === 'string' ? token : 'pattern' in token ? token.pattern : undefined;
    const isRedirection = typeof token === 'object' && 'op' in token && token.op.startsWith('>');
    if (word !== undefined && isTarget) commands.splice(-1, 0, [REDIRECTION, word]);
    else if (word !== undefined) commands.at(-1)?.push(word);
    else if (!isRedirection) commands.push([]);
    isTarget = isRedirection;
  }
  return commands;
}

function innerScript(args: readonly string[]): string {
  const start = args.findIndex((arg) => !OWN_OPTION.test(arg) && !arg.startsWith('--'));
  const [first = '', ...rest] = start < 0 ? [] : args.slice(start);
  return [first, ...rest.filter((arg) => !/^-(argumentlist|args)$/i.test(arg))].join(' ');
}

export function simpleCommands(script: string, shell: Shell): string[][] {
  const commands = shell === 'powershell' ? powerShellCommands(script) : posixCommands(script);
  return commands.flatMap((words) => {
    const start = words.findIndex((word) => !PREFIX.test(word));
    const [first = '', ...args] = start < 0 ? [] : words.slice(start);
    const program = programOf(first);
    // On Windows, `.\` is as usual a name for the current folder as `.` is.
    const own = [program, ...args.map((arg) => arg.replace(/^\.[\\/]$/, '.'))];
    if (RUNS_POSIX.test(program)) return [own, ...simpleCommands(innerScript(args), 'posix')];
    if (!RUNS_POWERSHELL.test(program)) return [own];
    return [own, ...simpleCommands(innerScript(args), 'powershell')];
  });
}

export const isOption = (word: string): boolean => /^[-+]/.test(word);

export const subcommandOf = (args: readonly string[]): string | undefined =>
  args.find((arg, index) => !isOption(arg) && !TAKES_VALUE.test(args[index - 1] ?? ''));
