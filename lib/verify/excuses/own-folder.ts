/**
 * A checkout is only like the user's folder: it lacks their tools' caches, their stash, their files' times and what is in their package stores.
 * A test that fails there alone would excuse any change. So the tests are also run in the folder itself.
 */

import { join } from 'node:path';
import { standInsRead } from '../../checkout/hooks.ts';
import { likenessOf } from '../../checkout/likeness.ts';
import { type CheckResult, isMachinesFault, isPass, testsOf } from '../../core/model/check.ts';
import { meritsOf, whyUnfit } from '../../core/model/regressions.ts';
import { failedIn, skippedIn } from '../../core/model/tests.ts';
import type { JobContext } from '../../engine/job.ts';
import { type BlameRequest, evaluateAsBase } from '../blame.ts';
import type { TreeRequest } from '../request.ts';
import { OWN_FOLDER } from './adjustments.ts';
import { hasTimedOut, patienceFor } from './terminal-run.ts';
import type { Runs } from './trusted-base.ts';

/** What a run in the user's folder is trusted with. One that cannot be cut off is an ordinary run, and gets no secret. */
export const ifCutOff = (
  { sandbox }: JobContext,
  secrets: readonly string[],
): readonly string[] | undefined => (sandbox.canCutOff ? secrets : undefined);

const hasPassedAll = ({ usual, merits }: Runs): boolean =>
  isPass(usual) &&
  !whyUnfit(usual) &&
  testsOf(usual)
    .keys()
    .every((label) => merits.has(label));

interface Lacks {
  /** They work in the user's folder, and in no checkout of the same files. */
  readonly tests: readonly string[];
  /** The tests read these, and no run can be given their text. */
  readonly hooks: readonly string[];
}

const NO_LACK: Lacks = { tests: [], hooks: [] };

/** `isOpen` says which tests are still in question. */
export async function lackedOfOwnFolder(
  context: JobContext,
  request: BlameRequest,
  runs: Runs,
  isOpen: (label: string) => boolean,
): Promise<Lacks> {
  const mayLackTests = !hasPassedAll(runs) || runs.questions.mayNeedOwnFolder;
  if (!mayLackTests || hasTimedOut(runs.usual)) return NO_LACK;
  // The base may be a branch, or hold changes that have yet to land.
  const repository = await context.repositories.open(context.parent.workspace);
  if (!repository) return NO_LACK;
  let hooks: string[] = [];
  const noteHooks: TreeRequest['after'] = async ({ root }, user) => {
    hooks = standInsRead(join(root, '.git'), (await likenessOf(repository, user)).hooks);
  };
  const run = async (isOwn: boolean): Promise<CheckResult> =>
    evaluateAsBase(context, { ...request, repository }, await repository.usersTree(), {
      adjustments: [...runs.adjustments, ...(isOwn ? [OWN_FOLDER] : [])],
      trusted: ifCutOff(context, []),
      after: isOwn && !context.sandbox.canCutOff ? noteHooks : undefined,
      variation: { seconds: patienceFor(runs.usual) },
    });
  // One that a checkout skips need only start, since the user may have broken it for the moment.
  const skipped = new Set(skippedIn(testsOf(runs.usual)));
  const workingIn = (result: CheckResult): Set<string> =>
    meritsOf(result).union(skipped.intersection(new Set(failedIn(testsOf(result)))));
  let suspects = [...workingIn(await run(true)).difference(runs.merits)].filter(isOpen);
  // A flaky test is unlikely to pass there and fail here, twice in turn.
  for (const isOwn of [false, true, false]) {
    if (suspects.length === 0) break;
    const result = await run(isOwn);
    if (isMachinesFault(result) || hasTimedOut(result)) return { tests: [], hooks };
    const working = workingIn(result);
    suspects = suspects.filter((label) => working.has(label) === isOwn);
  }
  return { tests: suspects, hooks };
}
