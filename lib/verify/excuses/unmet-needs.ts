/** What failing tests ask for that the user has, and that no check can be given. */

import { hash } from 'node:crypto';
import { accessSync, constants, existsSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type CheckResult, complaintsOf, type Ended } from '../../core/model/check.ts';
import { IS_DENIED, IS_MISSING, IS_REFUSED } from '../../core/model/complaints.ts';
import { excusesOf } from '../../core/model/regressions.ts';
import { quote } from '../../core/refusal.ts';
import type { JobContext } from '../../engine/job.ts';
import { isWithin } from '../../system/paths.ts';
import { contentsOf, writeIfChanged } from '../../system/write-whole.ts';
import { type BlameRequest, evaluateAsBase } from '../blame.ts';
import { isOpen } from '../command/other-servers.ts';
import { evaluate } from '../evaluate.ts';
import { secretsNeeded } from './needed-secrets.ts';

/** A sentence on what is lacking, and how to mend that. It is the same from run to run. */
export type Need = string;

const NAMED_PATH =
  /(?<=['"])(?:\.\.)?\/[^'"]+(?=['"])|(?<![^\s(])(?:\.\.)?\/[^\s:]+(?=(?:: | \()(?:no such|read-only|permission|operation))|(?<=connect E[A-Z]+ )\/\S+/gi;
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
  // A call that names two files lacks only one of them, and the sandbox denies nothing in /tmp.
  const lacking = IS_DENIED.test(complaint)
    ? paths.map(nearestExisting).filter((path) => !isWithin('/tmp', path) && isWritable(path))
    : paths.filter(() => IS_MISSING.test(complaint) && paths.every(existsSync));
  return lacking.map(
    (path) =>
      `use ${quote(path)}, which the sandbox hides or makes read-only. Give them files of their own`,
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

/** `run` is the one of `tree` in which the most needs were met. */
export async function unmetNeeds(
  context: JobContext,
  request: BlameRequest,
  tree: string,
  run: CheckResult,
): Promise<Need[]> {
  const [complaints, { workspace }] = [complaintsOf(run), context.parent];
  const secrets = await secretsNeeded(
    context,
    request,
    tree,
    await evaluateAsBase(context, request, tree),
  );
  return [
    ...complaints.flatMap((line) => filesNeeded(line, workspace, request.repository.root)),
    ...(await portsNeeded(complaints)),
    ...secrets.map(
      (name) =>
        `need the real value of ${name}, which checks do not get. Put one for tests in .env`,
    ),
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
