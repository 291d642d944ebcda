/** The trees on which a check must run to show how well a change is proven. */

import { posix } from 'node:path';
import { quote } from '../../core/refusal.ts';
import { gitOnObjects } from '../../git/recent.ts';
import type { GitOptions } from '../../git/run.ts';
import { storeBlob } from '../../git/texts.ts';
import {
  ABSENT,
  asAfter,
  asBefore,
  type Difference,
  differences,
  type IndexEntry,
  pathsInTree,
  withEntries,
} from '../../git/trees.ts';
import { readable } from '../../system/entries.ts';
import { CheckDefinition, isRunnerSetting } from './check-definition.ts';
import { swapRustTests, textOf, withChangedInlineTests } from './inline-tests.ts';

export interface ProofTrees {
  /** The base, plus only the change to the tests. Absent if a failure there would prove nothing. */
  readonly withoutChange?: string;
  /** Why it is absent. */
  readonly obstacle?: string;
  /** Why an exit code would prove nothing, though a test's own result could. */
  readonly addsInlineTests?: string;
  /** The change with the tests as they were, if it did more to them than add some. */
  readonly oldTests?: { readonly tree: string; readonly files: readonly string[] };
}

export interface ProofSubject {
  readonly base: string;
  readonly tip: string;
  /** The base with what the task has landed before. The tests in that exist too. */
  readonly onto?: string;
  /** Takes paths from the repository's root. */
  readonly isTest: (path: string) => boolean;
  readonly commands: readonly string[];
  /** Where the commands run, from the repository's root. */
  readonly folder?: string;
}

const REGULAR_FILE = /^100/;

const existed = ({ before }: Difference): boolean => before.mode !== ABSENT;

const put = async (
  raw: GitOptions,
  tree: string,
  entries: readonly IndexEntry[],
): Promise<string> => (entries.length === 0 ? tree : withEntries(raw, tree, entries));

async function definitionOf(
  raw: GitOptions,
  { base, tip, commands, folder = '' }: ProofSubject,
): Promise<CheckDefinition> {
  const path = posix.join(folder, 'package.json');
  const manifests = [base, tip].map(async (tree) =>
    String(
      await gitOnObjects(['cat-file', 'blob', `${tree}:${path}`], { ...raw, tolerate: [128] }),
    ),
  );
  return new CheckDefinition(commands, await Promise.all(manifests));
}

/** The files that define the check in part, each with that part from the other side of the change. */
interface Grafts {
  readonly oldCheck: IndexEntry[];
  readonly newCheck: IndexEntry[];
  /** A file whose effect on the check cannot be told apart. */
  blurred?: string;
}

async function graftsOf(
  raw: GitOptions,
  definition: CheckDefinition,
  changed: readonly Difference[],
): Promise<Grafts> {
  const grafts: Grafts = { oldCheck: [], newCheck: [] };
  for (const { path, before, after } of changed) {
    const graft = definition.graftFor(readable(path));
    const blurredPart = definition.blurredPartOf(readable(path));
    const isRust = path.endsWith('.rs');
    if (!graft && !blurredPart && !isRust) continue;
    const [old, current] = await Promise.all([textOf(raw, before), textOf(raw, after)]);
    const [oldCheck, newCheck] = isRust
      ? await swapRustTests(old, current)
      : [graft?.(old, current) ?? current, graft?.(current, old) ?? old];
    const store = async (entries: IndexEntry[], mode: string, text: string): Promise<void> => {
      if (!REGULAR_FILE.test(mode)) return;
      const input = Buffer.from(text);
      entries.push({
        path,
        mode,
        id: await storeBlob(raw, input),
      });
    };
    if (oldCheck !== current) await store(grafts.oldCheck, after.mode, oldCheck);
    if (newCheck !== old) await store(grafts.newCheck, before.mode, newCheck);
    if (blurredPart?.(newCheck) !== blurredPart?.(current)) grafts.blurred ??= readable(path);
  }
  return grafts;
}

/**
 * New tests are taken out as well: they may need a helper as it is now, or repeat the names in a file
 * that was renamed. New settings for the runner count as an edit, since they can skip an old test.
 */
async function oldTestsOf(
  raw: GitOptions,
  { base, tip, onto = base, isTest }: ProofSubject,
  definition: CheckDefinition,
  { tests, oldCheck }: { tests: readonly Difference[]; oldCheck: readonly IndexEntry[] },
): Promise<ProofTrees['oldTests']> {
  const inBase = new Set(tests.filter(existed).map(({ path }) => path));
  const landedBefore = (onto === base ? [] : await differences(raw, onto, tip)).filter(
    (each) => existed(each) && !inBase.has(each.path) && isTest(readable(each.path)),
  );
  const edited = [...tests.filter(existed), ...landedBefore].map(asBefore);
  const added = tests.filter((each) => !existed(each)).map(asBefore);
  const settings = [...oldCheck, ...added.filter(({ path }) => isRunnerSetting(readable(path)))];
  if (edited.length + settings.length === 0) return undefined;
  const paths = (await pathsInTree(raw, base)).map(readable);
  const oldFolders = new Set(paths.filter(isTest).map(posix.dirname));
  // A project's first tests come with a way to run them, and there is none for that to silence.
  if (oldFolders.size + edited.length === 0 && added.length > 0) return undefined;
  const isNeeded = (path: string): boolean =>
    !isRunnerSetting(path) &&
    (!isTest(path) ||
      definition.asksFor(path) ||
      (!oldFolders.has(posix.dirname(path)) && definition.asksFor(posix.dirname(path))));
  const removed = added.filter(({ path }) => !isNeeded(readable(path)));
  return {
    tree: await put(raw, tip, [...removed, ...oldCheck, ...edited]),
    files: [...new Set([...edited, ...settings].map(({ path }) => readable(path)))],
  };
}

/** Undefined if the trees are the same. */
export async function proofTrees(
  raw: GitOptions,
  subject: ProofSubject,
): Promise<ProofTrees | undefined> {
  const { base, tip, isTest } = subject;
  const [changed, definition] = await Promise.all([
    differences(raw, base, tip),
    definitionOf(raw, subject),
  ]);
  if (changed.length === 0) return undefined;
  const { tests = [], others = [] } = Object.groupBy(changed, ({ path }) =>
    isTest(readable(path)) || definition.includesAllOf(readable(path)) ? 'tests' : 'others',
  );
  const { oldCheck, newCheck, blurred } = await graftsOf(raw, definition, others);
  const oldTests = await oldTestsOf(raw, subject, definition, { tests, oldCheck });
  if (others.length === 0) return { oldTests, obstacle: 'it changes only tests' };
  const inline = await withChangedInlineTests(raw, [base, tip], others);
  const within = inline && `it changes tests within the source file ${quote(inline.path)}`;
  if (inline?.isAltered) return { oldTests, obstacle: within };
  if (blurred)
    return { oldTests, obstacle: `it changes what the check runs, in ${quote(blurred)}` };
  const withoutChange = await put(raw, base, [...tests.map(asAfter), ...newCheck]);
  return { oldTests, withoutChange, addsInlineTests: within };
}
