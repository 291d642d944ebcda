/** What failing tests ask for that the user has, and that no check can be given. */

import { hash } from 'node:crypto';
import { accessSync, constants, existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type CheckResult, complaintsOf, type Ended, testsOf } from '../../core/model/check.ts';
import { gistOf, IS_DENIED, IS_MISSING, IS_REFUSED } from '../../core/model/complaints.ts';
import { compareRuns, excusesOf } from '../../core/model/regressions.ts';
import { failedIn } from '../../core/model/tests.ts';
import { quote } from '../../core/refusal.ts';
import type { JobContext } from '../../engine/job.ts';
import type { Repository } from '../../git/repository.ts';
import { git, splitZ } from '../../git/run.ts';
import { isWithin } from '../../system/paths.ts';
import { withheldVariables } from '../../system/programs.ts';
import { contentsOf, writeIfChanged } from '../../system/write-whole.ts';
import { type BlameRequest, evaluateAsBase } from '../blame.ts';
import { isOpen } from '../command/other-servers.ts';
import { evaluate } from '../evaluate.ts';
import { allAdjustments, STAND_IN, valuesInEnvFile } from './adjustments.ts';

/** A sentence on what is lacking, and how to mend that. It is the same from run to run. */
export type Need = string;

const NAMED_PATH =
  /(?<=['"])(?:\.\.)?\/[^'"]+(?=['"])|(?<![^\s(])(?:\.\.)?\/[^\s:]+(?=(?:: | \()(?:no such|read-only|permission|operation))|(?<=connect E[A-Z]+ )\/\S+/gi;
const IS_NO_CODE = /\.md$|^\.git(hub|ea|lab)/i;
const FIRST_FREE_PORT = 1024;

function isWritable(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return true;
  } catch {
    return false;
  }
}

const nearestExisting = (path: string): string =>
  existsSync(path) ? path : nearestExisting(dirname(path));

function filesNeeded(complaint: string, workspace: string, root: string): Need[] {
  const paths = (complaint.match(NAMED_PATH) ?? [])
    .map((path) => resolve(workspace, path))
    .filter((path) => !isWithin(root, path));
  // A call that names two files fails for one of them, and one in /tmp was not denied by the sandbox.
  if (IS_MISSING.test(complaint) && paths.every(existsSync))
    return paths.map(
      (path) => `read ${quote(path)}, which the sandbox hides. Move that into the project`,
    );
  if (!IS_DENIED.test(complaint)) return [];
  return paths
    .map(nearestExisting)
    .filter((path) => !isWithin('/tmp', path) && isWritable(path))
    .map(
      (path) =>
        `write to ${quote(path)}, which the sandbox makes read-only. Have them use the temporary folder`,
    );
}

/** Only root can listen on these in a sealed run, and so pass a call on. */
async function portsNeeded(complaints: readonly string[]): Promise<Need[]> {
  const ports = complaints
    .filter((line) => IS_REFUSED.test(line))
    .flatMap((line) => line.match(/(?<=(?:localhost|\.\d+|::1\]?):|port[= ])\d+/g) ?? []);
  const needs: Need[] = [];
  for (const port of new Set(ports.map(Number)))
    if (port < FIRST_FREE_PORT && (await isOpen(port)))
      needs.push(
        `call port ${port}, which a sealed check cannot reach. Set \`parallelChecks: false\``,
      );
  return needs;
}

async function filesNaming({ raw }: Repository, tree: string, name: string): Promise<string[]> {
  const search = ['grep', '--full-name', '-z', '-l', '-w', '-F', '-e', name, tree];
  return splitZ(await git(search, { ...raw, tolerate: [1] }))
    .map((path) => path.slice(tree.length + 1))
    .filter((path) => !IS_NO_CODE.test(path));
}

/** The project names the secret, and so does a failure or its file, or a stand-in changes how the tests fail. */
async function secretsNeeded(
  context: JobContext,
  request: BlameRequest,
  tree: string,
  usual: CheckResult,
): Promise<Need[]> {
  const [values, tests] = [await valuesInEnvFile(request.repository), testsOf(usual)];
  const suites = new Set(failedIn(tests).map((label) => tests.get(label)?.suite));
  const gistsOf = (result: CheckResult): Set<string> => new Set(complaintsOf(result).map(gistOf));
  const changesFailure = async (name: string): Promise<boolean> => {
    const all = allAdjustments();
    const given = await evaluateAsBase(context, request, tree, { adjustments: all });
    const adjustments = all.filter((each) => each !== name);
    const lacking = await evaluateAsBase(context, request, tree, { adjustments });
    // A stand-in may also mend one test, or start one that had skipped itself.
    return compareRuns(given, lacking) === 'same'
      ? !gistsOf(lacking).isSubsetOf(gistsOf(given))
      : complaintsOf(usual).some((line) => line.includes(STAND_IN));
  };
  const needs: Need[] = [];
  for (const name of withheldVariables().filter((each) => !values[each])) {
    const files = await filesNaming(request.repository, tree, name);
    if (files.length === 0) continue;
    const isNamed =
      files.some((file) => suites.has(file)) ||
      complaintsOf(usual).some((line) => line.includes(name));
    if (isNamed || (await changesFailure(name)))
      needs.push(
        `need the real value of ${name}, which checks do not get. Put one for tests in .env`,
      );
  }
  return needs;
}

/** `run` is the one of `tree` in which the most needs were met. */
export async function unmetNeeds(
  context: JobContext,
  request: BlameRequest,
  tree: string,
  run: CheckResult,
): Promise<Need[]> {
  const [complaints, { workspace }] = [complaintsOf(run), context.parent];
  return [
    ...complaints.flatMap((line) => filesNeeded(line, workspace, request.repository.root)),
    ...(await portsNeeded(complaints)),
    ...(await secretsNeeded(context, request, tree, await evaluateAsBase(context, request, tree))),
  ];
}

/** An error if the tests call one of the project's servers, which are kept from them. */
export async function unlessCallingServer(
  context: JobContext,
  request: BlameRequest,
  verdict: Ended,
): Promise<CheckResult | undefined> {
  const { keptFrom: decoys } = verdict;
  if (!decoys) return undefined;
  const key = JSON.stringify([
    context.parent.workspace,
    request.commands,
    decoys,
    excusesOf(verdict),
  ]);
  const run = await context.runs.share(key, true, context.signal, (signal) =>
    evaluate({ ...context, signal }, { ...request, isLenient: true, variation: { decoys } }),
  );
  if (!('error' in run)) return undefined;
  if (!run.calledDecoy) return run;
  return unlessAccepted(request, [
    `call this machine's server on port ${run.calledDecoy}, which is kept from checks since it may run the project's old code. ` +
      "Have them start their own, or start it from another folder if it runs none of the project's code",
  ]);
}

/** An error for the first need that the user has not accepted. */
export function unlessAccepted(
  { repository, isAccepted, commands }: BlameRequest,
  needs: readonly Need[],
): CheckResult | undefined {
  const path = join(repository.shadow.directory, 'accepted-needs');
  const accepted = new Set(needs.length > 0 ? contentsOf(path).split('\n') : []);
  const digestOf = (need: Need): string => hash('sha1', need);
  const open = needs.find((need) => !accepted.has(digestOf(need)));
  if (open && isAccepted) writeIfChanged(path, [...accepted, ...needs.map(digestOf)].join('\n'));
  if (!open || isAccepted) return undefined;
  return {
    command: commands.join('; '),
    error: `some of its tests ${open}. Or set \`checks\` to others, or let them judge nothing with \`sisyphus doctor --accept\``,
  };
}
