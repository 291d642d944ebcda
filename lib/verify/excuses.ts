/**
 * A failure that the base has too blocks nothing, and nor does a found command that cannot run there. Both
 * excuses hold only if the cause is in the base's code, and not in the machine or in the way that checks are run.
 */

import { hash } from 'node:crypto';
import { join } from 'node:path';
import { type CheckResult, isPass } from '../core/model/check.ts';
import { whyUnfit } from '../core/model/regressions.ts';
import type { JobContext } from '../engine/job.ts';
import { isWhole } from '../git/trees.ts';
import { readable } from '../system/entries.ts';
import { contentsOf, writeIfChanged } from '../system/write-whole.ts';
import { type BlameRequest, runOnBase } from './blame.ts';
import { evaluate } from './evaluate.ts';

/** Holds the id of the latest base on which the commands have worked. */
const lastFitPath = ({ parent }: JobContext, { repository, commands }: BlameRequest): string =>
  join(
    repository.shadow.directory,
    `last-fit-${hash('sha1', JSON.stringify([parent.workspace, commands]))}`,
  );

/**
 * As `runOnBase`, for a found command. If that no longer works on a tree on which it has, the result is the
 * machine's fault, such as an install that has stalled.
 */
export async function runFoundOnBase(
  context: JobContext,
  request: BlameRequest,
): Promise<CheckResult> {
  const { repository, terms, commands, base: onto = request.onto } = request;
  const path = lastFitPath(context, request);
  const base = await runOnBase(context, request, commands);
  if (!whyUnfit(base)) {
    writeIfChanged(path, onto);
    return base;
  }
  const lastFit = readable(contentsOf(path));
  if (!lastFit || !(await isWhole(repository.raw, lastFit))) return base;
  const runAfresh = (tree: string): Promise<CheckResult> =>
    evaluate(context, {
      repository,
      terms,
      commands,
      tree,
      onto: tree,
      isLenient: true,
      purpose: 'check',
    });
  const earlier = await runAfresh(lastFit);
  // The machine may have recovered since the base ran.
  if (!whyUnfit(earlier)) return lastFit === onto ? earlier : runAfresh(onto);
  return {
    output: earlier.output,
    error:
      `\`${commands.join('; ')}\` no longer works on code on which it has: ${whyUnfit(earlier)}. ` +
      'So the packages or something else on this machine have changed. Mend that and retry, or set `checks`',
  };
}

/** Takes back a pass with excuses if the tests call a server that is kept from them. They would excuse any change. */
export async function unlessKeptFromServer(
  context: JobContext,
  request: BlameRequest,
  verdict: CheckResult,
): Promise<CheckResult> {
  if ('error' in verdict || !isPass(verdict)) return verdict;
  const { keptFrom: decoys, blame, dropped } = verdict;
  if (!decoys || !(blame || dropped)) return verdict;
  const key = JSON.stringify([context.parent.workspace, request.commands, decoys, blame?.known]);
  const run = await context.runs.share(key, true, context.signal, (signal) =>
    evaluate({ ...context, signal }, { ...request, isLenient: true, variation: { decoys } }),
  );
  return 'error' in run ? run : verdict;
}
