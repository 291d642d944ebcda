/** What failing and skipped tests ask for that the user has, and that no check can be given. */

import { hash } from 'node:crypto';
import { accessSync, constants, existsSync } from 'node:fs';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { type CheckResult, complaintsOf, type Ended, testsOf } from '../../core/model/check.ts';
import { IS_DENIED, IS_MISSING, IS_SIGNED_OUT } from '../../core/model/complaints.ts';
import { excusesOf, meritsOf, whyUnfit } from '../../core/model/regressions.ts';
import { skippedIn } from '../../core/model/tests.ts';
import { quote } from '../../core/refusal.ts';
import type { JobContext } from '../../engine/job.ts';
import type { Repository } from '../../git/repository.ts';
import { loginsBut } from '../../system/logins.ts';
import { isWithin } from '../../system/paths.ts';
import { settingsBut } from '../../system/tool-settings.ts';
import { registriesOf } from '../../system/unused-registries.ts';
import { contentsOf, writeIfChanged } from '../../system/write-whole.ts';
import { type BlameRequest, evaluateAsBase } from '../blame.ts';
import { evaluate } from '../evaluate.ts';
import { lackedOfOthers, mayHaveMissed, missedBy, namedIn } from './missed-files.ts';
import { secretsNeeded, secretsOfIdleTests } from './needed-secrets.ts';
import { lackedOfOwnFolder } from './own-folder.ts';
import { lackedIn } from './package-secrets.ts';
import { hasCalled, type Runs, secretsThatMatter, startedIn } from './trusted-base.ts';

/** A sentence on what is lacking, and how to mend that. It is the same from run to run. */
export type Need = string;

const NAMED_PATH =
  /(?<=['"])(?:\.\.)?\/[^'"]+(?=['"])|(?<![^\s(])(?:\.\.)?\/[^\s:]+(?=(?:: | \()(?:no such|read-only|permission|operation))|(?<=connect E[A-Z]+ )\/\S+/gi;

const digestOf = (need: Need): string => hash('sha1', need);

const pathIn = ({ shadow }: Repository): string => join(shadow.directory, 'accepted-needs');

const acceptedIn = (repository: Repository): Set<string> =>
  new Set(contentsOf(pathIn(repository)).split('\n'));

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

function filesNeeded(
  complaint: string,
  workspace: string,
  root: string,
  logins: readonly string[],
): Need[] {
  const paths = (complaint.match(NAMED_PATH) ?? [])
    .map((path) => resolve(workspace, path))
    .filter((path) => !isWithin(root, path));
  // A call that names two files lacks only one of them, and the sandbox denies nothing in /tmp.
  const lacking = IS_DENIED.test(complaint)
    ? paths.map(nearestExisting).filter((path) => !isWithin('/tmp', path) && isWritable(path))
    : paths.filter(() => IS_MISSING.test(complaint) && paths.every(existsSync));
  return lacking.map((path) => {
    const login = logins.find((each) => isWithin(each, path));
    return login
      ? needOf(login)
      : `use ${quote(path)}, which the sandbox hides or makes read-only. Give them files of their own`;
  });
}

/** Only root can listen on these in a sealed run, and so pass a call on. */
async function portsNeeded(
  context: JobContext,
  request: BlameRequest,
  runs: Runs,
): Promise<Need[]> {
  const { tree, best, adjustments, merits } = runs;
  if ('error' in best || !best.lackedLowPort) return [];
  const unsealed = { ...request, terms: { ...request.terms, takesTurns: true } };
  const run = await evaluateAsBase(context, unsealed, tree, { adjustments, variation: {} });
  return meritsOf(run).isSubsetOf(merits)
    ? []
    : ['call a port below 1024, which a sealed check cannot reach. Set `parallelChecks: false`'];
}

const needOf = (secret: string): Need =>
  isAbsolute(secret)
    ? `need ${loginsBut([]).some((each) => isWithin(each, secret)) ? 'your login in' : 'what is in'} ${quote(secret)}, which checks cannot read. Name it in \`checkSecrets\``
    : `need the real value of ${secret}, which checks do not get. Name it in \`checkSecrets\`, or put another that works in .env`;

const needOfTest = (label: string): Need =>
  `work in your own folder and not in a checkout: ${quote(label)}. Have their command make what they lack there, such as a tool's cache`;

const needOfHook = (name: string): Need =>
  `copy or read your git hook ${quote(name)}, whose text may hold a password. Make the hook a link to a file of the project`;

/** What the errors of failing tests give away. */
function needsNamed(
  { parent, settings }: JobContext,
  { root }: Repository,
  { usual, best: run }: Runs,
  others: readonly string[],
  cutSettings: readonly string[],
): Need[] {
  const complaints = complaintsOf(run);
  const logins = [...loginsBut(settings.config.checkSecrets), ...cutSettings];
  // No trusted run can show this, since it takes the network.
  const isSignedOut = logins.length > 0 && hasCalled(run) && IS_SIGNED_OUT.test(complaints.join());
  const files = complaints.flatMap((line) =>
    filesNeeded(line, parent.workspace, root, [...logins, ...others]),
  );
  // Only the usual run can tell, since a terminal joins a command's errors with its output.
  const isRefused =
    'error' in usual && usual.wasDenied && !!whyUnfit(run) && IS_DENIED.test(complaints.join());
  return [
    ...files,
    ...(files.length === 0 && isRefused
      ? ['write outside the project, which the sandbox refuses. Have their command write within it']
      : []),
    ...(isSignedOut
      ? [
          'log in to a server, and checks cannot read your logins. Name the one that they need in `checkSecrets`, such as ~/.ssh, ~/.netrc or ~/.npmrc',
        ]
      : []),
  ];
}

export async function unmetNeeds(
  context: JobContext,
  request: BlameRequest,
  runs: Runs,
): Promise<Need[]> {
  const isFailing = runs.excusesChange || startedIn(runs.best, runs).length > 0;
  const others = await lackedOfOthers(context, request);
  const isUsed = registriesOf(request.repository.root, context.parent.workspace);
  // A build may hand its tests a password from the user's settings.
  const cutSettings = isFailing
    ? [...settingsBut(context.settings.config.checkSecrets, isUsed).keys()]
    : [];
  const shown = isFailing ? needsNamed(context, request.repository, runs, others, cutSettings) : [];
  const accepted = acceptedIn(request.repository);
  const isOpen = (need: Need): boolean => !accepted.has(digestOf(need));
  if (shown.some(isOpen) && !request.isAccepted) return shown;
  const missed = missedBy(context, request);
  const mayBeIdle = isFailing || skippedIn(testsOf(runs.usual)).length > 0;
  const ofOthers = await mayHaveMissed(context, request, mayBeIdle);
  const lacked = new Set([...missed, ...lackedIn(context), ...ofOthers, ...cutSettings]);
  const suspects = [...lacked].filter((each) => isOpen(needOf(each)));
  const found = await secretsThatMatter(context, request, runs, suspects);
  // Behind a call to a server, a trusted run sees nothing.
  const isBlind = !found || hasCalled(runs.usual) || hasCalled(runs.best);
  const guessed = [
    ...(isFailing && isBlind ? await secretsNeeded(context, request, runs) : []),
    ...(!found || (isFailing && isBlind) ? missed : []),
    ...(context.sandbox.canCutOff ? [] : await namedIn(request, runs.tree, others)),
  ];
  const needs = [
    ...shown,
    ...(await portsNeeded(context, request, runs)),
    ...(context.sandbox.canCutOff ? [] : runs.questions.hooks.map(needOfHook)),
    ...[...(found ?? (await secretsOfIdleTests(context, request, runs))), ...guessed].map(needOf),
  ];
  if (needs.some(isOpen) && !request.isAccepted) return needs;
  const { tests, hooks } = await lackedOfOwnFolder(context, request, runs, (label) =>
    isOpen(needOfTest(label)),
  );
  return [...needs, ...hooks.map(needOfHook), ...tests.map(needOfTest)];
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
  return unlessAccepted(context, request, [
    `call this machine's server on port ${run.calledDecoy}, which is kept from checks since it may run the project's old code. ` +
      "Have them start their own, or start it from another folder if it runs none of the project's code",
  ]);
}

/** An error for the first need that the user has not accepted. */
export function unlessAccepted(
  { settings }: JobContext,
  { repository, isAccepted, commands }: BlameRequest,
  needs: readonly Need[],
): CheckResult | undefined {
  const accepted = acceptedIn(repository);
  const open = needs.find((need) => !accepted.has(digestOf(need)));
  if (open && isAccepted)
    writeIfChanged(pathIn(repository), [...accepted, ...needs.map(digestOf)].join('\n'));
  if (!open || isAccepted) return undefined;
  return {
    command: commands.join('; '),
    error: `some of its tests ${open}. Or set \`checks\` to others, or let them judge nothing with \`sisyphus doctor --accept\`. Your settings are in ${settings.where}`,
  };
}
