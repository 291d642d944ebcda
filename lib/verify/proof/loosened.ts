/** Tells whether an edit lets a runner, linter or type checker pass more than it did. */

import { posix } from 'node:path';
import type { ChangedFile } from './changed-files.ts';
import { isRunnerSetting, isToolSetting } from './check-definition.ts';

/** Files that hold such settings among other things, with what marks the parts that do. */
const MIXED =
  /^(package\.json|pyproject\.toml|setup\.cfg|tox\.ini|Cargo\.toml|pom\.xml|build\.gradle(\.kts)?|vite\.config\.\w+)$/;
const TOOL =
  /test|jest|mocha|lint|mypy|pyright|ruff|flake8|coverage|clippy|surefire|failsafe|checkstyle|\btsc\b|\bnyc\b|\bc8\b/i;
const NO_TOOL =
  /depend|^\s*\[(project|package|build-system|features)\b|\b(sdist|wheel|build)\b.*\]|"(files|exports|keywords)"/i;

const LENIENT =
  /ignore|exclude|skip|disable|deselect|omit|allow(?!Js|Synth|Import)|\b(false|off|warn)\b|passWithNoTests|\|\| *(true|exit 0)|-k ["']?not\b/i;
const STRICT =
  /strict|\b(error|deny|forbid)\b|\b(no|disallow|warn|check)[A-Z_]\w*"? *[:=] *true|threshold|fail[-_]under|max-warnings/i;
/** Lists of the rules to apply, and of the files to apply them to. */
const CHOSEN = /(?<![\w.])(select|include|extends|enable)["']? *[:=]/;
const HARMLESS =
  /^["']?((allow(?!Js)|skip|ignore)\w*["']? *[:=] *false|(\w*map|declaration|incremental|composite|removeComments)["']? *: *\w+)$/i;
/** Comments and marks that switch a tool off for a whole file. */
const FILE_WIDE =
  /@ts-nocheck|\/\* *eslint-disable\b(?!-)|biome-ignore-all|# *(mypy: *ignore-errors|(ruff|flake8): *noqa|pylint: *skip-file)|#!\[allow\(/;
const LINE_WIDE =
  /@ts-(ignore|expect-error)|eslint-disable-|biome-ignore|# *(type: *ignore|noqa|pyright: *ignore|pylint: *disable)|nolint|#\[allow\(|@SuppressWarnings/;

const IS_IGNORE_FILE = /(^|\/)\.(\w*lint|jshint|prettier)ignore$/;

export const holdsSettings = (path: string): boolean =>
  IS_IGNORE_FILE.test(path) ||
  isRunnerSetting(path) ||
  isToolSetting(path) ||
  MIXED.test(posix.basename(path));

interface Line {
  readonly text: string;
  /** The lines that open the sections, lists and blocks that it is in. */
  readonly within: string;
  readonly number: number;
}

function linesOf(text: string): Line[] {
  const open: { depth: number; text: string }[] = [];
  return text.split(/\r?\n/).flatMap((line, index) => {
    const text = line.trim().replace(/,$/, '');
    if (/^($|#|\/\/|\/?\*|[\]})]+;?$)/.test(text)) return [];
    const depth = /^\[.*\]$/.test(line) ? -1 : line.search(/\S/);
    while ((open.at(-1)?.depth ?? -2) >= depth) open.pop();
    const within = open.map((each) => each.text).join(' ');
    open.push({ depth, text });
    return { text, within, number: index + 1 };
  });
}

function without(lines: readonly Line[], others: readonly Line[]): Line[] {
  const plain = ({ text }: Line): string => text.replace(/['"\s]/g, '');
  const left = Map.groupBy(others, plain);
  return lines.filter((line) => !left.get(plain(line))?.pop());
}

/** A list counts the same on one line as on many. */
const entriesOn = (text: string): number => text.split(',').length - (/[[{]$/.test(text) ? 1 : 0);

function loosenedSetting({ path, before, after }: ChangedFile): number | undefined {
  const isMixed = MIXED.test(posix.basename(path));
  const counts = ({ text, within }: Line): boolean =>
    !HARMLESS.test(text) && (!isMixed || (TOOL.test(`${within} ${text}`) && !NO_TOOL.test(within)));
  const [old, now] = [linesOf(before).filter(counts), linesOf(after).filter(counts)];
  const tally = (lines: readonly Line[], pattern: RegExp, inList: boolean): number =>
    lines.reduce(
      (sum, { text, within }) =>
        sum + (pattern.test(inList ? `${within} ${text}` : text) ? entriesOn(text) : 0),
      0,
    );
  const growthOf = (pattern: RegExp, inList = true): number =>
    tally(now, pattern, inList) - tally(old, pattern, inList);
  const isLooser = growthOf(LENIENT) > 0 || growthOf(STRICT, false) < 0 || growthOf(CHOSEN) < 0;
  return isLooser
    ? (without(now, old).find(({ text, within }) => LENIENT.test(`${within} ${text}`))?.number ?? 1)
    : undefined;
}

function newlyIgnored({ before, after }: ChangedFile): number | undefined {
  const [old = [], now = []] = [before, after].map((text) =>
    text.split('\n').map((line) => line.trim()),
  );
  const [wasThere, isThere] = [new Set(old), new Set(now)];
  const added = now.findIndex((line) => /^[^#!]/.test(line) && !wasThere.has(line));
  if (added >= 0) return added + 1;
  return old.some((line) => line.startsWith('!') && !isThere.has(line)) ? 1 : undefined;
}

/** A tool that is silenced on one line counts only if that is all the change to its file. Honest fixes do it too. */
function silencedTool({ before, after, lines, old, source }: ChangedFile): number | undefined {
  const count = (text: string, pattern: RegExp): number =>
    text.split('\n').filter((line) => pattern.test(line)).length;
  const isAll = (): boolean => old?.tokensOf().join() === source?.tokensOf().join();
  const pattern = [FILE_WIDE, LINE_WIDE].find(
    (each) => count(after, each) > count(before, each) && (each === FILE_WIDE || isAll()),
  );
  const all = after.split('\n');
  return pattern && [...lines].find((line) => pattern.test(all[line - 1] ?? ''));
}

/** The line, if there is one. A linter's first settings loosen nothing, and their effect shows in the runs. */
export function loosenedAt(file: ChangedFile): number | undefined {
  if (IS_IGNORE_FILE.test(file.path)) return newlyIgnored(file);
  const isSettings = holdsSettings(file.path) && !file.path.endsWith('conftest.py');
  if (isSettings)
    return file.before === '' && !isRunnerSetting(file.path) ? undefined : loosenedSetting(file);
  return file.source && silencedTool(file);
}
