/**
 * A check finds the change uncommitted, as a runner needs that tests only what has changed. But a test that
 * generated files are current fails on any such change. A command that has one gets its changes committed.
 */

import { rmSync } from 'node:fs';
import { posix } from 'node:path';
import { type CheckResult, type Ended, isPass, testsOf } from '../../core/model/check.ts';
import { alsoPicksChanges, mayListFiles } from '../../core/model/git-calls.ts';
import { meritsOf } from '../../core/model/regressions.ts';
import type { JobContext } from '../../engine/job.ts';
import { filesMatching } from '../../git/search.ts';
import { storeBlob } from '../../git/texts.ts';
import { differences, isWhole, withEntries } from '../../git/trees.ts';
import { parentOf } from '../../system/entries.ts';
import { contentsOf, writeIfChanged } from '../../system/write-whole.ts';
import { type BlameRequest, evaluateAsBase, type Judge } from '../blame.ts';
import { committedAmong } from '../prepare.ts';
import { CheckDefinition } from '../proof/check-definition.ts';
import { noteOnCommitting } from './notes.ts';

/** For git, as an extended pattern. */
const ASKS_GIT = 'git.{1,12}(diff|status)|is_dirty';
const IS_NO_CODE = /^\.git|\.md$/;
const EMPTY_FILE = 'sisyphus-empty-file';
const DOES_BOTH =
  'it fails on any uncommitted edit, but also picks out what has changed, which a commit would hide from it. Make those two commands of `checks`';

/** A library may read the repository itself, which leaves no trace. */
async function mayAskGit({ repository, onto, base = onto }: BlameRequest): Promise<boolean> {
  const files = await filesMatching(repository.raw, ['-IE'], [ASKS_GIT], base);
  return files.some((path) => !IS_NO_CODE.test(path));
}

/**
 * The old code and a HEAD, between which no linter finds a fault: empty files are new. A command may watch only the
 * change's files, so those differ in their modes too, unless it could list them and find old faults there.
 */
async function harmlessEdit(
  { repository: { raw }, tree, onto, base = onto }: BlameRequest,
  calls: readonly string[],
): Promise<{ files: string; head: string }> {
  const changed = await differences(raw, base, tree);
  const mayList = mayListFiles(calls);
  const old = changed.filter(({ before }) => before.mode.startsWith('100'));
  const folders = new Set(['', ...(mayList ? old.map(({ path }) => parentOf(path)) : [])]);
  const id = await storeBlob(raw, Buffer.of());
  const added = [...folders].map((each) => ({
    mode: '100644',
    id,
    path: posix.join(each, EMPTY_FILE),
  }));
  const flipped = (mayList ? [] : old).map(({ path, before }) => ({
    path,
    id: before.id,
    mode: before.mode === '100644' ? '100755' : '100644',
  }));
  return {
    files: await withEntries(raw, base, added),
    head: await withEntries(raw, base, flipped),
  };
}

/** Takes note if the command that has failed in `verdict` only needs the change committed. Resolves to an error if it cannot have that. */
async function tryCommitted(
  context: JobContext,
  request: BlameRequest,
  verdict: Ended,
): Promise<CheckResult | undefined> {
  const { tree, onto, base = onto } = request;
  const { command = '', blame, exitCode, output } = verdict;
  const commands = request.commands.slice(0, request.commands.indexOf(command) + 1);
  const own = testsOf(verdict, [command]);
  const broken = blame?.broken.filter((label) => own.has(label)) ?? [];
  if (commands.length === 0 || (broken.length === 0 && exitCode === null)) return undefined;
  if (!verdict.gitCalls?.[command] && !(await mayAskGit(request))) return undefined;
  // With no test to go by, no failing one may be passed over.
  const how = { commands, variation: {}, isLenient: broken.length > 0 };
  const passes = (run: CheckResult): boolean =>
    broken.length > 0 ? meritsOf(run).isSupersetOf(new Set(broken)) : isPass(run);
  const committed = await evaluateAsBase(context, request, tree, how);
  if ('error' in committed || !passes(committed)) return undefined;
  const calls = committed.gitCalls?.[command] ?? [];
  // A check of only what has changed passes there too.
  const { files, head } = await harmlessEdit(request, calls);
  const edited = await evaluateAsBase(context, request, files, { ...how, onto: head });
  if ('error' in edited || edited.command !== command || passes(edited)) return undefined;
  if (!passes(await evaluateAsBase(context, request, files, how))) return undefined;
  if (alsoPicksChanges(calls)) return { command, output, error: DOES_BOTH };
  writeIfChanged(noteOnCommitting(context, request, command), base);
  return undefined;
}

/** A command whose scripts have changed may have come to test only the changed files. */
async function forgetOutdated(context: JobContext, request: BlameRequest): Promise<void> {
  const { repository, onto, base = onto } = request;
  for (const command of committedAmong(context, request)) {
    const note = noteOnCommitting(context, request, command);
    const [then, definition] = [contentsOf(note), new CheckDefinition([command], [])];
    const defines = ({ path }: { path: string }): boolean =>
      path.endsWith('.sh') || definition.includesAllOf(path) || !!definition.graftFor(path);
    const isCurrent =
      (await isWhole(repository.raw, then)) &&
      !(await differences(repository.raw, then, base)).some(defines);
    if (!isCurrent) rmSync(note, { force: true });
  }
}

export const committingAsNeeded =
  (judge: Judge): Judge =>
  async (context, request) => {
    await forgetOutdated(context, request);
    for (let repeats = 0; ; repeats += 1) {
      const before = committedAmong(context, request);
      const verdict = await judge(context, request);
      if ('error' in verdict || isPass(verdict) || context.signal.aborted) return verdict;
      const { command = '' } = verdict;
      if (before.includes(command) || repeats === request.commands.length) return verdict;
      // Another task's check may have found the need meanwhile.
      const isNoted = (): boolean => committedAmong(context, request).includes(command);
      const refusal = isNoted() ? undefined : await tryCommitted(context, request, verdict);
      if (!isNoted()) return refusal ?? verdict;
    }
  };
