/**
 * The one way in which a check runs, be it for a change, a proof or a plan's final tree. On a tree it
 * sees the user's ignored files, the packages that the manifests call for, what `setup` makes, and nothing else.
 */

import { createHash } from 'node:crypto';
import type { Checkout } from '../checkout/checkout.ts';
import { HELD_AS } from '../checkout/git-directory.ts';
import { likenessOf } from '../checkout/likeness.ts';
import { type CheckResult, hasFailure, isPass, readingsOf } from '../core/model/check.ts';
import type { Task } from '../core/model/task.ts';
import { messageOf } from '../core/refusal.ts';
import { sleep } from '../engine/clock.ts';
import type { JobContext } from '../engine/job.ts';
import type { Site } from '../engine/ports.ts';
import { checkoutSite, workspaceSite } from '../engine/site.ts';
import type { Ignored } from '../git/snapshots/ignored.ts';
import { NoRoom } from '../system/disk-space.ts';
import { pace } from '../system/pace.ts';
import { firstFailure, runSealed, runUnsealed, type Watch } from './command/run.ts';
import { disturbanceOf, outsideInstallAt, untilPackagesRest } from './disturbance.ts';
import { keptAdjustments, OWN_FOLDER } from './excuses/adjustments.ts';
import { learnFromPackages } from './excuses/package-secrets.ts';
import {
  committedAmong,
  installsOf,
  moveOn,
  prepare,
  showInGit,
  turnsToCopies,
} from './prepare.ts';
import type { CheckRequest, TreeRequest } from './request.ts';
import { watchTests } from './results/watch.ts';

const ROOM_RETRY_MS = 500;
/** The last is on copies, which only an install can disturb. */
const MOST_TRIES = 3;

/** Either the user or the project can switch `parallelChecks` off. */
export const takesTurns = ({ settings }: JobContext, terms: Pick<Task, 'takesTurns'>): boolean =>
  terms.takesTurns === true || !settings.config.parallelChecks;

const runOne = (
  context: JobContext,
  { terms }: CheckRequest,
  site: Site,
  command: string,
  watch: Watch = {},
): Promise<CheckResult> =>
  (takesTurns(context, terms) && !watch.trusted ? runUnsealed : runSealed)(
    context,
    site,
    command,
    watch,
  );

/** A warm checkout has the user's ignored files and the packages from an earlier run on the request's bench. */
async function runIn(
  context: JobContext,
  checkout: Checkout,
  request: TreeRequest,
  { user, isWarm }: { user: Ignored; isWarm: boolean },
): Promise<CheckResult> {
  const { failure, installs } = await (isWarm
    ? moveOn(context, checkout, request)
    : prepare(context, checkout, request, user));
  if (failure) return failure;
  const site = checkoutSite(context.parent, checkout);
  const passed: string[] = [];
  const { tree, onto } = request;
  const committed = committedAmong(context, request);
  const readyGit = async (command: string): Promise<void> => {
    const heldAs = HELD_AS.find((each) => request.adjustments?.includes(each));
    if (heldAs && command === request.commands.at(-1))
      await showInGit(checkout, onto, tree, heldAs);
    else if (committed.length > 0)
      await showInGit(checkout, committed.includes(command) ? tree : onto, tree);
  };
  const repeat = (command: string): Promise<CheckResult> =>
    readyGit(command).then(() => runSealed(context, site, command));
  /** The commands before it may have built what this one needs. */
  const reset = async (command: string): Promise<void> => {
    await checkout.clean();
    const again = await prepare(context, checkout, request, await request.repository.listIgnored());
    const result = again.failure ?? (passed.length > 0 && (await firstFailure(passed, repeat)));
    if (result && !isPass(result))
      throw new Error(`\`${result.command}\` passed, and then failed when it was run again`);
    await readyGit(command);
  };
  const result = await firstFailure(request.commands, async (command) => {
    context.signal.throwIfAborted();
    // A command that mends files, as a formatter does, must not make the next one pass.
    if (passed.length > 0) await checkout.restore();
    await readyGit(command);
    const ran = await runOne(context, request, site, command, {
      ...watchTests(context, checkout, request, command, {
        user,
        hasInstalled: !!installs?.length,
      }),
      reset: () => reset(command),
    });
    passed.push(command);
    return ran;
  });
  if (installs) await learnFromPackages(context, checkout, request, installs);
  if (!isWarm) await request.after?.(checkout, user);
  return result;
}

async function untilThereIsRoom(context: JobContext, lacking: NoRoom): Promise<void> {
  const { checkouts, warnings, clock, signal } = context;
  const isWaiting = (): boolean => !signal.aborted && !checkouts.hasRoomFor(lacking.bytes);
  do {
    for (const each of context.runs.benches) each.vacate();
    await sleep(clock, ROOM_RETRY_MS, { signal });
    if (isWaiting() && !checkouts.isChecking)
      warnings.raise('room', `A check waits for room. ${lacking.message}`, isWaiting);
  } while (isWaiting());
}

/** Why a run says nothing about its tree. */
type Void = { readonly needsCopies: true } | { readonly disturbedAt: string } | NoRoom;

/** `listed` are the user's ignored files, unless time has passed since they were listed. */
async function runOnce(
  context: JobContext,
  request: TreeRequest,
  listed?: Ignored,
): Promise<CheckResult | Void> {
  const { repository, purpose, bench } = request;
  const began = Date.now();
  const warm = bench?.take();
  const endTurn = warm ? undefined : await context.runs.turnToFill();
  const before = async (checkout: Checkout): Promise<void> => {
    endTurn?.();
    await request.before?.(checkout);
  };
  let lease = warm?.lease;
  try {
    context.signal.throwIfAborted();
    lease ??= await context.checkouts.borrow(repository, purpose);
    const user = warm?.user ?? listed ?? (await repository.listIgnored());
    const result = await runIn(
      context,
      lease.checkout,
      { ...request, before },
      { user, isWarm: !!warm },
    );
    if (turnsToCopies(context, lease.checkout)) return { needsCopies: true };
    const disturbedAt = hasFailure(result) && (await disturbanceOf(lease.checkout, user, began));
    if (disturbedAt) return { disturbedAt };
    if (bench && 'exitCode' in result && request.commands.includes(result.command ?? '')) {
      bench.keep({ lease, user });
      lease = undefined;
    }
    return result;
  } catch (error) {
    if (error instanceof NoRoom) return error;
    throw error;
  } finally {
    endTurn?.();
    const mayHoldSecrets = request.trusted?.length || request.adjustments?.includes(OWN_FOLDER);
    const gone = lease && mayHoldSecrets && context.checkouts.discard(lease.checkout);
    lease?.release();
    await gone;
  }
}

async function runUntilItCounts(
  context: JobContext,
  request: TreeRequest,
  listed?: Ignored,
): Promise<CheckResult> {
  let outcome = await runOnce(context, request, listed);
  for (let tries = 1; ; ) {
    if (outcome instanceof NoRoom) await untilThereIsRoom(context, outcome);
    else if ('disturbedAt' in outcome) {
      if (++tries > MOST_TRIES)
        return {
          error: `your ${outcome.disturbedAt} kept changing while it ran. Retry once that has ended`,
        };
      await untilPackagesRest(request.repository, context.signal);
    } else if (!('needsCopies' in outcome)) return outcome;
    outcome = await runOnce(context, { ...request, needsCopies: tries === MOST_TRIES });
  }
}

/** A failure from before the user installed a package or mended `.env` says nothing afterwards. */
async function keyOf(context: JobContext, request: TreeRequest, user: Ignored): Promise<string> {
  const { repository, terms, tree, packagesOf = tree, commands, before } = request;
  const hash = createHash('sha256');
  for (const [path, signature] of [...user.signatures, ...user.packages]) {
    await pace();
    hash.update(`${path}\0${signature}\0`);
  }
  const installs = (await installsOf(context, repository, packagesOf, terms)).map(({ key }) => key);
  return JSON.stringify([
    context.parent.id,
    terms.setup,
    tree,
    commands,
    installs,
    outsideInstallAt(),
    request.adjustments,
    request.trusted,
    committedAmong(context, request),
    context.settings.config.checkSecrets,
    !!before,
    hash.digest('hex'),
    (await likenessOf(repository, user)).digest,
  ]);
}

/** A proof takes an earlier result. A verdict on the change itself is always a run of its own. */
async function runOnTree(context: JobContext, asked: TreeRequest): Promise<CheckResult> {
  const request = { ...asked, adjustments: asked.adjustments ?? keptAdjustments(asked.repository) };
  const { runs } = context;
  const run = (signal: AbortSignal, listed?: Ignored): Promise<CheckResult> =>
    takesTurns(context, request.terms)
      ? runs.takeTurn(signal, () => runUntilItCounts({ ...context, signal }, request))
      : runUntilItCounts({ ...context, signal }, request, listed);
  if (request.variation) return run(context.signal);
  const user = await request.repository.listIgnored();
  const key = await keyOf(context, request, user);
  const isProof = request.purpose === 'proof';
  // A file that the user replaces meanwhile would be missing, and a proof would take that failure for its own.
  const share = (as: string, mayReuse = isProof): Promise<CheckResult> =>
    runs.share(as, mayReuse, context.signal, (signal) => run(signal, isProof ? undefined : user));
  const earlier = request.takesEarlierPass && runs.has(key) && (await share(key, true));
  if (earlier && !hasFailure(earlier)) return earlier;
  if (!request.isLenient) return share(key);
  // Leniency changes nothing unless a runner has failed. So one change's check serves as the next one's base.
  const strict = isProof && runs.has(key) ? await share(key) : undefined;
  return strict && (isPass(strict) || readingsOf(strict).length === 0)
    ? strict
    : share(`lenient ${key}`);
}

function runInPlace(context: JobContext, request: CheckRequest): Promise<CheckResult> {
  const site = workspaceSite(context.parent);
  const run = (): Promise<CheckResult> =>
    firstFailure(request.commands, (command) => runOne(context, request, site, command));
  return takesTurns(context, request.terms) ? context.runs.takeTurn(context.signal, run) : run();
}

/** Never rejects. What it returns once the context's signal has aborted means nothing. */
export function evaluate(
  context: JobContext,
  request: CheckRequest | TreeRequest,
): Promise<CheckResult> {
  const result = 'tree' in request ? runOnTree(context, request) : runInPlace(context, request);
  return result.catch((error: unknown) => ({ error: messageOf(error) }));
}
