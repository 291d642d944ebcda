/**
 * A check finds the change uncommitted, as a runner needs that tests only what has changed. But a test that
 * generated files are current fails on any such change. A command that has one gets its changes committed.
 */

import { rmSync } from 'node:fs';
import { type CheckResult, type Ended, isPass, testsOf } from '../../core/model/check.ts';
import { meritsOf } from '../../core/model/regressions.ts';
import type { JobContext } from '../../engine/job.ts';
import { filesMatching } from '../../git/search.ts';
import { storeBlob } from '../../git/texts.ts';
import { differences, isWhole, withEntries } from '../../git/trees.ts';
import { contentsOf, writeIfChanged } from '../../system/write-whole.ts';
import { type BlameRequest, evaluateAsBase, type Judge } from '../blame.ts';
import { committedAmong } from '../prepare.ts';
import { CheckDefinition } from '../proof/check-definition.ts';
import { noteOf } from './notes.ts';

/** For git, as extended patterns. JavaScript reads them alike. */
const ASKS_GIT = 'git.{1,12}(diff|status)|is_dirty';
const PICKS_CHANGED =
  '--(name-(only|status)|diff-filter|changed|only-?[Cc]hanged|since|new-from|affected)|(status|ls-files).*[|] *(awk|cut|sed|xargs)';
const EMPTY_FILE = 'sisyphus-empty-file';
const IS_NO_CODE = /^\.git|\.md$/;

/** It holds the tree on which the need was found. */
const noteOn = (context: JobContext, { repository }: BlameRequest, command: string): string =>
  noteOf('committed', context, { repository, commands: [command] });

async function isIn(
  { repository, onto, base = onto }: BlameRequest,
  command: string,
  pattern: string,
): Promise<boolean> {
  if (command.match(pattern)) return true;
  const files = await filesMatching(repository.raw, ['-IE'], [pattern], base);
  return files.some((path) => !IS_NO_CODE.test(path));
}

/** Takes note if the command that has failed in `verdict` only needs the change committed. */
async function tryCommitted(
  context: JobContext,
  request: BlameRequest,
  verdict: Ended,
): Promise<void> {
  const { repository, tree, onto, base = onto } = request;
  const { command = '', blame, exitCode } = verdict;
  const commands = request.commands.slice(0, request.commands.indexOf(command) + 1);
  const own = testsOf(verdict, [command]);
  const broken = blame?.broken.filter((label) => own.has(label)) ?? [];
  if (commands.length === 0 || (broken.length === 0 && exitCode === null)) return;
  if (!(await isIn(request, command, ASKS_GIT))) return;
  // With no test to go by, no failing one may be passed over.
  const how = { commands, variation: {}, isLenient: broken.length > 0 };
  const passes = (run: CheckResult): boolean =>
    broken.length > 0 ? meritsOf(run).isSupersetOf(new Set(broken)) : isPass(run);
  if (!passes(await evaluateAsBase(context, request, tree, how))) return;
  // A check of only the changed files passes there too. So it must fail on the old code with an empty file added.
  const added = {
    mode: '100644',
    id: await storeBlob(repository.raw, Buffer.of()),
    path: EMPTY_FILE,
  };
  const old = await withEntries(repository.raw, base, [added]);
  // It may watch only some files, such as the change's. But a linter may find old faults in those.
  const head = (await isIn(request, command, PICKS_CHANGED)) ? base : tree;
  const dirty = await evaluateAsBase(context, request, old, { ...how, onto: head });
  if ('error' in dirty || dirty.command !== command || passes(dirty)) return;
  if (passes(await evaluateAsBase(context, request, old, how)))
    writeIfChanged(noteOn(context, request, command), base);
}

/** A command whose scripts have changed may have come to test only the changed files. */
async function forgetOutdated(context: JobContext, request: BlameRequest): Promise<void> {
  const { repository, onto, base = onto } = request;
  for (const command of committedAmong(context, request)) {
    const note = noteOn(context, request, command);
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
      if (!isNoted()) await tryCommitted(context, request, verdict);
      if (!isNoted()) return verdict;
    }
  };
