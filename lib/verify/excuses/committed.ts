/**
 * A check finds the change uncommitted, as a runner needs that tests only what has changed. But a test that
 * generated files are current fails on any such change. A project that has one gets its changes committed.
 */

import { type Ended, isPass, testsOf } from '../../core/model/check.ts';
import { meritsOf } from '../../core/model/regressions.ts';
import type { JobContext } from '../../engine/job.ts';
import { filesMatching } from '../../git/search.ts';
import { type BlameRequest, evaluateAsBase } from '../blame.ts';
import { isRunnerSetting } from '../proof/check-definition.ts';
import { keepCommitting, needsCommits } from './adjustments.ts';

/** For git, as extended patterns. JavaScript reads them alike. */
const ASKS_GIT = 'git.{1,12}(diff|status)|is_dirty';
const WANTS_NO_DIFF = 'git +(diff[^;&|]*--(exit-code|quiet)|status +(--porcelain|--short|-s))';
const IS_SCRIPT = /(^|\/)((GNUm|[Mm])akefile|package\.json)$|\.sh$/;

/** Whether what has failed in `verdict` passes once the change is committed. If so, all checks are from now on. */
export async function passesCommitted(
  context: JobContext,
  request: BlameRequest,
  verdict: Ended,
): Promise<boolean> {
  const { repository, commands, tree, onto, base = onto } = request;
  const broken = verdict.blame?.broken ?? [];
  // With no names, a runner that finds nothing to test would look the same.
  const isUnnamed =
    verdict.exitCode !== null &&
    testsOf(verdict)
      .values()
      .every(({ status }) => status !== 'failed');
  if (needsCommits(repository) || (broken.length === 0 && !isUnnamed)) return false;
  const pattern = broken.length > 0 ? ASKS_GIT : WANTS_NO_DIFF;
  const mayAsk =
    commands.some((command) => command.match(pattern)) ||
    (await filesMatching(repository.raw, ['-IE'], [pattern], base)).some((path) =>
      broken.length > 0
        ? !/^\.git|\.md$/.test(path)
        : IS_SCRIPT.test(path) || isRunnerSetting(path),
    );
  if (!mayAsk) return false;
  // It has the tree in its HEAD.
  const run = await evaluateAsBase(context, request, tree, { variation: {} });
  const passing = meritsOf(run);
  const passes = broken.length > 0 ? broken.every((label) => passing.has(label)) : isPass(run);
  if (passes) keepCommitting(repository);
  return passes;
}
