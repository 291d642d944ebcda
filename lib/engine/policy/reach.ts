/** Which files a shell command may change, as far as its words tell. The user may be typing while it runs. */

import { posix } from 'node:path';
import type { Shell } from '../../core/text/item.ts';
import { isOption, REDIRECTION, simpleCommands, subcommandOf } from './command-words.ts';

export interface Reach {
  /** The files and folders that the command names for changing: absolute, or relative to where it starts. */
  readonly paths: readonly string[];
  /** It may change others too, as a formatter or a script does. */
  readonly isUnbounded: boolean;
  readonly usesStash?: boolean;
}

/** The text of a script in the project's `package.json`. */
type ScriptOf = (name: string) => string | undefined;

const CHANGES_NOTHING =
  /^(|\[|\}|fi|done|cd|pwd|ls|tree|cat|head|tail|wc|nl|e?grep|rg|find|sort|cut|tr|diff|cmp|stat|file|du|which|type|echo|printf|true|false|test|sleep|date|jq|export|set|mkdir|get-\w+|select-\w+|start-sleep)$/;
const ONLY_CHECKS =
  /^(pytest|jest|vitest|mocha|tape?|tsc|tsd|eslint|standard|mypy|flake8|pylint|ruff check|(prettier|black|ruff format) .*--check|biome (ci|check|lint)|cargo (test|check|clippy|build)|go (test|vet)|node --test|\S+ --?v(ersion)?$|python[\d.]* -m (pytest|unittest|mypy))(\s|$)/;
const CHANGES_ARGUMENTS = /^(tee|mv|rm|rmdir|touch|chmod|truncate)$/;
/** Git commands that do not count as edits, even if they bring in files from a branch or the stash. */
const GIT_MAKES_NO_EDIT =
  /^(status|diff|log|show|blame|grep|ls-files|rev-parse|branch|tag|remote|config|add|commit|fetch|push|pull|merge|rebase|switch|stash)$/;
/** With these, a program that only reads or checks writes after all, or is given files that are not named. */
const WRITES_MORE =
  /\bxargs\b|\s(-exec(dir)?|-delete|-u|--fix|--write|--?[\w-]*update[\w-]*)\b|\bsort\b.*\s-o/i;
const MOST_NESTED = 3;

/** Undefined if it may change any file. */
function namedBy([program = '', ...args]: readonly string[]): readonly string[] | undefined {
  const words = args.filter((arg) => !isOption(arg));
  if (program === REDIRECTION) return args.filter((path) => !/^(\d|-|\/dev\/.*)$/.test(path));
  if (program === 'sed') {
    const suffix = args
      .map((arg) => /^(?:-[a-z]*?i|--in-place=?)(.*)/i.exec(arg)?.[1])
      .find((each) => each !== undefined);
    return suffix === undefined ? [] : words.slice(1).flatMap((path) => [path, path + suffix]);
  }
  if (program === 'cp' || program === 'ln') return args.includes('-t') ? words : words.slice(-1);
  if (CHANGES_ARGUMENTS.test(program)) return words;
  const subcommand = program === 'git' ? (subcommandOf(args) ?? '') : '';
  if (/^(restore|rm|mv)$/.test(subcommand)) return words.slice(words.indexOf(subcommand) + 1);
  if (subcommand === 'checkout' && args.includes('--')) return args.slice(args.indexOf('--') + 1);
  const isHarmless =
    CHANGES_NOTHING.test(program) ||
    ONLY_CHECKS.test([program, ...args].join(' ')) ||
    GIT_MAKES_NO_EDIT.test(subcommand);
  return isHarmless ? [] : undefined;
}

function scriptRunBy(
  [program = '', ...args]: readonly string[],
  scriptOf: ScriptOf,
): string | undefined {
  const [name = ''] = args.filter((arg) => !isOption(arg) && arg !== 'run');
  const own = /^(npm|pnpm|yarn)$/.test(program) ? scriptOf(name) : undefined;
  return own && [scriptOf(`pre${name}`), own, scriptOf(`post${name}`)].filter(Boolean).join('\n');
}

export function reachOf(
  script: string,
  shell: Shell,
  scriptOf: ScriptOf = () => undefined,
  depth = 0,
): Reach {
  const paths: string[] = [];
  let isUnbounded = WRITES_MORE.test(script) || (shell === 'powershell' && script.includes('>'));
  let folder = '.';
  for (const words of simpleCommands(script, shell)) {
    const inner = folder === '.' && depth < MOST_NESTED ? scriptRunBy(words, scriptOf) : undefined;
    const reach = inner === undefined ? undefined : reachOf(inner, 'posix', scriptOf, depth + 1);
    const named = reach?.paths ?? namedBy(words);
    const from = (path: string): string =>
      posix.isAbsolute(path) ? path : posix.join(folder, path);
    isUnbounded ||= !named || !!reach?.isUnbounded;
    paths.push(...(named ?? []).map(from));
    if (words[0] === 'cd') folder = from(words[1] ?? '~');
  }
  // After a subshell or `cd -`, the folder is not the one that was followed here.
  const hasLostWay = paths.length > 0 && /\(\s*cd\s|\bcd\s+-/.test(script);
  const isVague = (path: string): boolean => /[*?${~]|^\.\/?$/.test(path);
  return {
    paths: [...new Set(paths)].filter((path) => !/^\.\/?$/.test(path)),
    isUnbounded: isUnbounded || hasLostWay || paths.some(isVague),
    usesStash: /\bgit\b.*\bstash\b/.test(script),
  };
}
