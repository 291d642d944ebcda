/** A guard against accidents, not a security boundary: a script or an alias gets round it. */

import { parse } from 'shell-quote';

/** Words that may stand before the program's name. */
const PREFIX =
  /^(\w+=.*|sudo|env|command|exec|time|nohup|nice|xargs|npx|timeout|\d+[smh]?|if|then|elif|else|do|while|until|!|\{|-.*)$/s;
const SHELL = /^(ba|z|da)?sh$|^eval$/;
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

const programOf = (word: string): string => word.replace(/^.*\//, '').replace(/\.(exe|cmd)$/i, '');

function wordsOf(line: string): ReturnType<typeof parse> {
  try {
    return parse(line, (name) => `$${name}`);
  } catch {
    // Syntax that the parser rejects may still be fine for the shell.
    return line.split(/\s+/).map((word) => (/^[;&|]+$/.test(word) ? { op: ';' } : word));
  }
}

function simpleCommands(script: string): string[][] {
  const commands: string[][] = [[]];
  for (const word of wordsOf(onOneLine(script))) {
    if (typeof word === 'string') commands.at(-1)?.push(word);
    else if ('pattern' in word) commands.at(-1)?.push(word.pattern);
    else commands.push([]);
  }
  return commands.flatMap((words) => {
    const start = words.findIndex((word) => !PREFIX.test(word));
    const [program = '', ...args] = start < 0 ? [] : words.slice(start);
    const own = [programOf(program), ...args];
    if (!SHELL.test(programOf(program))) return [own];
    return [own, ...simpleCommands(args.filter((arg) => !arg.startsWith('-')).join(' '))];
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

function matches([program, ...args]: readonly string[], pattern: string): boolean {
  const [wantedProgram, first, ...rest] = pattern.split(/\s+/);
  if (program !== wantedProgram) return false;
  if (first === undefined) return true;
  const subcommand = args.find(
    (arg, index) => !isOption(arg) && !TAKES_VALUE.test(args[index - 1] ?? ''),
  );
  const hasFirst = isOption(first) ? hasWord(args, first) : subcommand === first;
  return hasFirst && rest.every((word) => hasWord(args, word));
}

/** The first pattern that some command in the script matches. */
export function deniedPattern(script: string, patterns: readonly string[]): string | undefined {
  const commands = simpleCommands(script);
  return patterns.find((pattern) => commands.some((command) => matches(command, pattern)));
}
