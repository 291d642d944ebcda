/**
 * A check finds the change uncommitted, as a runner needs that tests only what has changed. But a test that
 * generated files are current fails on any such change. A project that has one gets its changes committed.
 */

import { type CheckResult, type Ended, isPass } from '../../core/model/check.ts';
import { meritsOf } from '../../core/model/regressions.ts';
import type { JobContext } from '../../engine/job.ts';
import { filesMatching } from '../../git/search.ts';
import { ABSENT, pathsInTree, withEntries } from '../../git/trees.ts';
import { type BlameRequest, evaluateAsBase } from '../blame.ts';
import { keepCommitting, needsCommits } from './adjustments.ts';

/** For git, as an extended pattern. JavaScript reads it alike. */
const ASKS_GIT = 'git.{1,12}(diff|status)|is_dirty';
const IS_NO_CODE = /^\.git|\.md$/;

/** A HEAD from which `base` differs in the change's files, and in one more, since the change may only add. */
async function headUnlike(
  { repository: { raw }, tree }: BlameRequest,
  base: string,
): Promise<string> {
  const paths = (await pathsInTree(raw, base)).slice(0, 1);
  const id = '0'.repeat(tree.length);
  return withEntries(
    raw,
    tree,
    paths.map((path) => ({ mode: ABSENT, id, path })),
  );
}

/** Whether what has failed in `verdict` only needs the change committed. If so, all checks have that from now on. */
export async function passesCommitted(
  context: JobContext,
  request: BlameRequest,
  verdict: Ended,
): Promise<boolean> {
  const { repository, commands, tree, onto, base = onto } = request;
  const broken = verdict.blame?.broken ?? [];
  if (needsCommits(repository) || (broken.length === 0 && verdict.exitCode === null)) return false;
  const mayAsk =
    commands.some((command) => command.match(ASKS_GIT)) ||
    (await filesMatching(repository.raw, ['-IE'], [ASKS_GIT], base)).some(
      (path) => !IS_NO_CODE.test(path),
    );
  if (!mayAsk) return false;
  // With no test to go by, no failing one may be passed over.
  const how = { variation: {}, isLenient: broken.length > 0 };
  const passes = (run: CheckResult): boolean =>
    broken.length > 0 ? meritsOf(run).isSupersetOf(new Set(broken)) : isPass(run);
  if (!passes(await evaluateAsBase(context, request, tree, how))) return false;
  // A check of only the changed files passes there too, but does not fail on the old code.
  const old = await evaluateAsBase(context, request, base, {
    ...how,
    onto: await headUnlike(request, base),
  });
  if ('error' in old || passes(old) || !passes(await evaluateAsBase(context, request, base, how)))
    return false;
  keepCommitting(repository);
  return true;
}
