/** A guard against accidents, not a security boundary: a script or an alias gets round it. */

import { parse } from 'shell-quote';
import type { Shell } from '../core/text/item.ts';
import { powerShellCommands } from './powershell-words.ts';

/** Words that may stand before the program's name. */
const PREFIX =
  /^(\w+=.*|sudo|env|command|exec|time|nohup|nice|xargs|npx|timeout|\d+[smh]?|if|then|elif|else|do|while|until|return|!|\.|\{|-.*)$/is;
/** Programs whose arguments are a command in turn. */
const RUNS_POSIX = /^((ba|z|da)?sh|eval|wsl)$/;
const RUNS_POWERSHELL = /^(pwsh|powershell|cmd|iex|invoke-expression|start-process|saps|start)$/;
/** Their own options: `-Command`, `/c`, and `-ExecutionPolicy` with its value. */
const OWN_OPTION = /^(-[a-z]+|\/\w|bypass|remotesigned|unrestricted)$/i;
/** Options before a subcommand whose value is the next word. */
const TAKES_VALUE = /^(-C|-c|-w|--git-dir|--work-tree|--prefix|--filter|--workspace|--repo|-R)$/;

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
const programOf = (word: string): string =>
  word.toLowerCase().replace(/^.*[\\/]|\.(exe|com|cmd|bat|ps1)$/g, '');

function wordsOf(line: string): ReturnType<typeof parse> {
  try {
    return parse(line, (name) => `$${name}`);
  } catch {
    // Syntax that the parser rejects may still be fine for the shell.
    return line.split(/\s+/).map((word) => (/^[;&|]+$/.test(word) ? { op: ';' } : word));
  }
}

function posixCommands(script: string): string[][] {
  const commands: string[][] = [[]];
  for (const word of wordsOf(onOneLine(script))) {
    if (typeof word === 'string') commands.at(-1)?.push(word);
    else if ('pattern' in word) commands.at(-1)?.push(word.pattern);
    else commands.push([]);
  }
  return commands;
}

function innerScript(args: readonly string[]): string {
  const start = args.findIndex((arg) => !OWN_OPTION.test(arg) && !arg.startsWith('--'));
  const [first = '', ...rest] = start < 0 ? [] : args.slice(start);
  return [first, ...rest.filter((arg) => !/^-(argumentlist|args)$/i.test(arg))].join(' ');
}

function simpleCommands(script: string, shell: Shell): string[][] {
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

const isOption = (word: string): boolean => /^[-+]/.test(word);

/** `-f` also matches a cluster such as `-fd`. */
const hasWord = (args: readonly string[], wanted: string): boolean =>
  args.some(
    (arg) =>
      arg === wanted ||
      (/^-\w$/.test(wanted) && /^-\w+$/.test(arg) && arg.includes(wanted.slice(1))),
  );

/** A name such as `Remove-Item`, whose parameters ignore case and may be cut short. */
const CMDLET = /^[A-Z][A-Za-z]+-[A-Z][A-Za-z]+$/;

const hasParameter = (args: readonly string[], wanted: string): boolean =>
  args.some((arg) => {
    const [given, whole] = [arg.toLowerCase().replace(/:\$true$/, ''), wanted.toLowerCase()];
    return /^-\w/.test(given) ? whole.startsWith(given) : whole === given;
  });

function matches([program, ...args]: readonly string[], pattern: string): boolean {
  const [wantedProgram = '', first, ...rest] = pattern.split(/\s+/);
  if (program !== programOf(wantedProgram)) return false;
  if (first === undefined) return true;
  if (CMDLET.test(wantedProgram)) return [first, ...rest].every((word) => hasParameter(args, word));
  const subcommand = args.find(
    (arg, index) => !isOption(arg) && !TAKES_VALUE.test(args[index - 1] ?? ''),
  );
  const hasFirst = isOption(first) ? hasWord(args, first) : subcommand === first;
  return hasFirst && rest.every((word) => hasWord(args, word));
}

/** The first pattern that some command in the script matches. */
export function deniedPattern(
  script: string,
  patterns: readonly string[],
  shell: Shell = 'posix',
): string | undefined {
  const commands = simpleCommands(script, shell);
  return patterns.find((pattern) => commands.some((command) => matches(command, pattern)));
}
