/** Finds tests within source files. Only Rust's can be moved between trees without the code around them. */

import { LIMITS } from '../../core/limits.ts';
import { type GitOptions, git } from '../../git/run.ts';
import { ABSENT, type Difference, pathsFrom } from '../../git/trees.ts';
import { readable } from '../../system/entries.ts';
import { Source } from '../syntax/source.ts';
import { splitRust } from '../syntax/test-code.ts';
import type { ChangedFile } from './changed-files.ts';

/** More paths than this may not fit on a command line, so the whole tree is searched instead. */
const MOST_SEARCHED = 200;

/** How a test begins, in a syntax that both JavaScript and `git grep -E` understand. */
const TEST_STARTS = [
  '#!?\\[(cfg\\((all\\(|any\\()?test[,)]|([a-z_]+::)?(rs)?test[](])',
  '(async )?def test_',
  'class [A-Za-z0-9_]+\\([A-Za-z_.]*TestCase\\)',
  '@(Parameterized)?Test',
  '\\[(Fact|Theory|Test)',
  'func Test[A-Z_]',
  'if \\(import\\.meta\\.vitest',
  'x?(describe|it|test)(\\.[a-z]+)?[( ]["\'`]',
  '.*["\']node:test["\']',
].join('|');
const TEST = new RegExp(`^[ \\t]*(${TEST_STARTS.replace('[](]', '[\\](]')})`, 'm');
const EXAMPLE = /^[ \t]*>>> .*(\n.*\S.*)*|^[ \t]*\/\/[/!] ```[\s\S]*?^[ \t]*\/\/[/!] ```/gm;
const TEST_OR_EXAMPLE = `^[[:space:]]*(${TEST_STARTS}|>>> |//[/!] \`\`\`)`;
const SOURCE = /\.(rs|py|[cm]?[jt]sx?|java|kt|cs|go|rb|zig)$/;

export const textOf = async (
  raw: GitOptions,
  { mode, id }: Difference['before'],
): Promise<string> =>
  mode === ABSENT ? '' : (await git(['cat-file', 'blob', id], raw)).toString();

/** Each test that is written in a comment, and all from the paragraph of the first other test on. */
function inlineTestsOf(source: string): string {
  const text = source.replaceAll('\r\n', '\n');
  const rest = text.replace(EXAMPLE, '');
  const found = TEST.exec(rest);
  const start = found ? Math.max(0, rest.lastIndexOf('\n\n', found.index)) : rest.length;
  return (text.match(EXAMPLE) ?? []).join('') + rest.slice(start).trim();
}

async function partsOfRust(text: string): Promise<{ code: string; tests: string }> {
  const source = text.length <= LIMITS.parsedBytes ? await Source.parse('.rs', text) : undefined;
  return source ? splitRust(source) : { code: text, tests: '' };
}

/** The new code with the old tests, and the old code with the new tests. */
export async function swapRustTests(old: string, current: string): Promise<[string, string]> {
  const [before, after] = [await partsOfRust(old), await partsOfRust(current)];
  if (before.tests === after.tests) return [current, old];
  return [
    before.tests ? `${after.code}\n${before.tests}\n` : current,
    `${before.code}\n${after.tests}\n`,
  ];
}

/** Whether a line of the old tests is gone. */
function isAltered(old: string, current: string): boolean {
  const linesOf = (text: string): string[] =>
    inlineTestsOf(text)
      .split(/\n|(?<=```)/)
      .map((line) => line.trim());
  const kept = new Set(linesOf(current));
  return linesOf(old).some((line) => line !== '' && !kept.has(line));
}

/** Leaves out Rust's test items, which are compared by syntax. */
export function altersInlineTests({ before, after, old, source }: ChangedFile): boolean {
  const codeOf = (parsed: Source | undefined, text: string): string =>
    parsed?.language === 'rust' ? splitRust(parsed).code : text;
  return after !== '' && isAltered(codeOf(old, before), codeOf(source, after));
}

/** A changed file whose own tests differ between the trees, and cannot be moved. One that alters them comes first. */
export async function withChangedInlineTests(
  raw: GitOptions,
  trees: readonly string[],
  changed: readonly Difference[],
): Promise<{ path: string; isAltered: boolean } | undefined> {
  const sources = changed.filter(({ path }) => SOURCE.test(path));
  if (sources.length === 0) return undefined;
  const paths = sources.length <= MOST_SEARCHED ? sources.map(({ path }) => readable(path)) : [];
  const search = ['grep', '-l', '-z', '-I', '-E', '-e', TEST_OR_EXAMPLE, ...trees, '--', ...paths];
  const hits = await pathsFrom(search, { ...raw, tolerate: [1] });
  const suspects = new Set(hits.map((hit) => hit.slice(hit.indexOf(':') + 1)));
  let found: { path: string; isAltered: boolean } | undefined;
  for (const { path, before, after } of sources.filter((each) => suspects.has(each.path))) {
    const fixedPart = async (side: Difference['before']): Promise<string> => {
      const text = await textOf(raw, side);
      return path.endsWith('.rs') && before.mode !== ABSENT ? (await partsOfRust(text)).code : text;
    };
    const [old, current] = await Promise.all([fixedPart(before), fixedPart(after)]);
    if (inlineTestsOf(old) === inlineTestsOf(current)) continue;
    found = { path: readable(path), isAltered: isAltered(old, current) };
    if (found.isAltered) break;
  }
  return found;
}
