/** The trees on which a check must run to show how well a change is proven. */

import { z } from 'zod';
import { quote } from '../core/refusal.ts';
import { readable } from './entries.ts';
import type { GitOptions } from './git.ts';
import { git } from './git.ts';
import type { Difference } from './trees.ts';
import { ABSENT, differences, pathsFrom, withEntries } from './trees.ts';

export interface ProofTrees {
  /** The base, plus only the change to the tests. Absent if a failure there would prove nothing. */
  readonly withoutChange?: string;
  /** Why it is absent. */
  readonly obstacle?: string;
  /** The change with the tests that it edited or removed put back, if there are any. */
  readonly oldTests?: { readonly tree: string; readonly files: readonly string[] };
}

/** More paths than this may not fit on a command line, so the whole tree is searched instead. */
const MOST_SEARCHED = 200;

const INLINE_TEST =
  /^\s*(#\[(cfg\(test\)|(\w+::)?test\b)|(async )?def test_|class \w+\((\w+\.)?TestCase\)|@Test\b|\[(Fact|Theory|Test|TestMethod)\b|if \(import\.meta\.vitest|test "|>>> |\/\/[/!] ```)|['"]node:test['"]/m;
/** The same, roughly, for `git grep`. */
const INLINE_TEST_HINT =
  'cfg\\(test\\)|test\\]|test\\(|def test_|TestCase|@Test|\\[(Fact|Theory|Test)|meta\\.vitest|test "|>>> |//[/!] ```|node:test';
const SOURCE = /\.(rs|py|[cm]?[jt]sx?|java|kt|cs|zig)$/;

const textOf = async (raw: GitOptions, { mode, id }: Difference['before']): Promise<string> =>
  mode === ABSENT ? '' : (await git(['cat-file', 'blob', id], raw)).toString();

/** Each test that is written in a comment, and all from the paragraph of the first other test on. */
function inlineTestsOf(text: string): string {
  const examples =
    text.match(/^\s*>>> .*(\n.*\S.*)*|^\s*\/\/[/!] ```[\s\S]*?^\s*\/\/[/!] ```/gm) ?? [];
  const rest = examples.reduce((remaining, example) => remaining.replace(example, ''), text);
  const found = INLINE_TEST.exec(rest);
  const start = found ? Math.max(0, rest.lastIndexOf('\n\n', found.index + 1)) : rest.length;
  return examples.join('') + rest.slice(start).trim();
}

/** Such tests cannot be moved between trees without the code around them. */
async function editsInlineTests(
  raw: GitOptions,
  trees: readonly string[],
  changed: readonly Difference[],
): Promise<string | undefined> {
  const sources = changed.filter(({ path }) => SOURCE.test(path));
  const paths = sources.length <= MOST_SEARCHED ? sources.map(({ path }) => readable(path)) : [];
  if (sources.length === 0) return undefined;
  const search = ['grep', '-l', '-z', '-I', '-E', '-e', INLINE_TEST_HINT, ...trees, '--', ...paths];
  const hits = await pathsFrom(search, { ...raw, tolerate: [1] });
  const suspects = new Set(hits.map((hit) => hit.slice(hit.indexOf(':') + 1)));
  for (const { path, before, after } of sources.filter((each) => suspects.has(each.path))) {
    const [old, current] = await Promise.all([textOf(raw, before), textOf(raw, after)]);
    if (inlineTestsOf(old) !== inlineTestsOf(current)) return readable(path);
  }
  return undefined;
}

function scriptsIn(manifest: string): Record<string, unknown> {
  try {
    return z.object({ scripts: z.record(z.string(), z.unknown()) }).parse(JSON.parse(manifest))
      .scripts;
  } catch {
    // A manifest without readable scripts defines no check.
    return {};
  }
}

/** A check that the change itself rewrote passes on the change's own word. */
async function rewritesCheck(
  raw: GitOptions,
  commands: string,
  changed: readonly Difference[],
): Promise<string | undefined> {
  for (const { path, before, after } of changed) {
    const name = readable(path.slice(path.lastIndexOf('/') + 1));
    if (/\.(sh|bash|ps1)$/.test(name) && commands.includes(name)) return readable(path);
    if (/^(gnu)?makefile$/i.test(name) && /\bmake\b/.test(commands)) return readable(path);
    if (name !== 'package.json' || !/\b(npm|pnpm|yarn|bun)\b/.test(commands)) continue;
    const [old, current] = (await Promise.all([textOf(raw, before), textOf(raw, after)])).map(
      scriptsIn,
    );
    const words = new Set(commands.split(/[\s;&|]+/));
    const isRun = (script: string): boolean =>
      words.has(script) || words.has(script.replace(/^(pre|post)/, ''));
    if (
      Object.keys({ ...old, ...current }).some(
        (script) => isRun(script) && old?.[script] !== current?.[script],
      )
    )
      return readable(path);
  }
  return undefined;
}

/** `isTest` takes paths from the repository's root. Undefined if the trees are the same. */
export async function proofTrees(
  raw: GitOptions,
  [base, tip]: readonly [string, string],
  { isTest, commands }: { isTest: (path: string) => boolean; commands: readonly string[] },
): Promise<ProofTrees | undefined> {
  const changed = await differences(raw, base, tip);
  if (changed.length === 0) return undefined;
  const { tests = [], others = [] } = Object.groupBy(changed, ({ path }) =>
    isTest(readable(path)) ? 'tests' : 'others',
  );
  const put = (
    tree: string,
    some: readonly Difference[],
    side: 'before' | 'after',
  ): Promise<string> | string =>
    some.length === 0
      ? tree
      : withEntries(
          raw,
          tree,
          some.map(({ path, [side]: entry }) => ({ ...entry, path })),
        );
  const existing = tests.filter(({ before }) => before.mode !== ABSENT);
  const oldTests =
    existing.length > 0
      ? {
          tree: await put(tip, existing, 'before'),
          files: existing.map(({ path }) => readable(path)),
        }
      : undefined;
  if (others.length === 0) return { oldTests, obstacle: 'it changes only tests' };
  const inline = await editsInlineTests(raw, [base, tip], others);
  if (inline)
    return { oldTests, obstacle: `it changes tests within the source file ${quote(inline)}` };
  const rewritten = await rewritesCheck(raw, commands.join('\n'), others);
  if (rewritten)
    return { oldTests, obstacle: `it changes what the check runs, in ${quote(rewritten)}` };
  return { oldTests, withoutChange: await put(base, tests, 'after') };
}
