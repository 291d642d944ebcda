/** Finds tests within source files. They cannot be moved between trees without the code around them. */

import { readable } from './entries.ts';
import type { GitOptions } from './git.ts';
import { git } from './git.ts';
import type { Difference } from './trees.ts';
import { ABSENT, pathsFrom } from './trees.ts';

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

/** The first of the changed files whose own tests differ between the trees. */
export async function withChangedInlineTests(
  raw: GitOptions,
  trees: readonly string[],
  changed: readonly Difference[],
): Promise<string | undefined> {
  const sources = changed.filter(({ path }) => SOURCE.test(path));
  if (sources.length === 0) return undefined;
  const paths = sources.length <= MOST_SEARCHED ? sources.map(({ path }) => readable(path)) : [];
  const search = ['grep', '-l', '-z', '-I', '-E', '-e', TEST_OR_EXAMPLE, ...trees, '--', ...paths];
  const hits = await pathsFrom(search, { ...raw, tolerate: [1] });
  const suspects = new Set(hits.map((hit) => hit.slice(hit.indexOf(':') + 1)));
  for (const { path, before, after } of sources.filter((each) => suspects.has(each.path))) {
    const [old, current] = await Promise.all([textOf(raw, before), textOf(raw, after)]);
    if (inlineTestsOf(old) !== inlineTestsOf(current)) return readable(path);
  }
  return undefined;
}
