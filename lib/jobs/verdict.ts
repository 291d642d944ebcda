/**
 * Runs commands on a tree, in a checkout that no child has touched. It holds the tree, the user's ignored
 * files, the packages that the tree's manifests call for and what `setup` makes, and nothing else.
 */

import { createHash } from 'node:crypto';
import { mkdir } from 'node:fs/promises';
import { messageOf } from '../core/refusal.ts';
import type { CheckResult } from '../core/stages/check.ts';
import { isPass } from '../core/stages/check.ts';
import { lines } from '../core/text/excerpt.ts';
import { sleep } from '../engine/clock.ts';
import type { Errand } from '../engine/job.ts';
import type { Checkout } from '../workspace/checkout.ts';
import { commitOf } from '../workspace/git.ts';
import type { Ignored } from '../workspace/ignored.ts';
import { markOf } from '../workspace/marks.ts';
import { pace } from '../workspace/pace.ts';
import { readyStores } from '../workspace/packages/index.ts';
import type { Repository } from '../workspace/repository.ts';
import { isLog } from '../workspace/restless.ts';
import { NoRoom } from '../workspace/room.ts';
import { differences } from '../workspace/trees.ts';
import { firstFailure, runAt, runSealed, takeTurn } from './command.ts';
import type { Terms } from './readying.ts';
import { installsOf, runInstall, takesTurns, writesOf } from './readying.ts';
import { checkoutSite } from './site.ts';

export interface Trial {
  /** Names the checkout's use, for whoever looks into its folder. */
  readonly purpose: 'check' | 'proof' | 'final check' | 'build';
  readonly repository: Repository;
  readonly terms: Terms;
  readonly commands: readonly string[];
  readonly tree: string;
  /** What the checkout's HEAD holds: the tree without the change. */
  readonly onto: string;
  /** The tree whose manifests decide the packages, if not `tree`. */
  readonly packagesOf?: string;
  /** The user's ignored files, if they have just been listed. */
  readonly user?: Ignored;
  /** Called once the files are there, and once the commands have ended. */
  readonly before?: (checkout: Checkout) => Promise<void>;
  readonly after?: (checkout: Checkout) => void;
}

interface Readied {
  /** An install or `setup` has failed on the change, so no command is to run. */
  readonly failure?: CheckResult;
  /** An install has failed that the change has no part in. The commands may not need it. */
  readonly lack?: CheckResult;
}

const ROOM_RETRY_MS = 500;

async function install(errand: Errand, checkout: Checkout, trial: Trial): Promise<Readied> {
  const { repository, terms, tree, onto, packagesOf = tree, user } = trial;
  const installs = await installsOf(errand, repository, packagesOf, terms);
  const writes = writesOf(errand, repository, terms);
  const shown = installs.length > 0 ? packagesOf : tree;
  await checkout.show(shown, { signal: errand.signal, writes, user });
  await trial.before?.(checkout);
  const commit = await commitOf('HEAD', { cwd: repository.root });
  const footing = { base: markOf(onto, commit), shown };
  await checkout.standOn(footing);
  await readyStores(checkout.root);
  let lack: CheckResult | undefined;
  for (const each of installs) {
    const result = await runInstall(errand, checkout, each);
    if (isPass(result)) continue;
    const changed = await differences(repository.raw, onto, packagesOf);
    if (changed.some(({ path }) => each.manifests.includes(path))) return { failure: result };
    lack ??= result;
  }
  if (installs.length > 0) await checkout.restore();
  if (shown !== tree) {
    await checkout.moveTo(tree);
    await checkout.standOn({ ...footing, shown: tree });
    await readyStores(checkout.root);
  }
  return { lack };
}

async function ready(errand: Errand, checkout: Checkout, trial: Trial): Promise<Readied> {
  const installed = await install(errand, checkout, trial);
  const site = checkoutSite(errand.parent, checkout);
  // Git keeps no empty folder, and the workspace may be one.
  await mkdir(site.directory, { recursive: true });
  await checkout.markReady();
  const { setup } = trial.terms;
  if (installed.failure || !setup) return installed;
  const result = await runAt(errand, site, setup, errand.signal);
  await checkout.restore();
  return isPass(result) ? installed : { ...installed, failure: result };
}

/** A failure for want of packages is nobody's fault, so it must cost no rework and prove nothing. */
function blamingLack(result: CheckResult, lack: CheckResult | undefined): CheckResult {
  if (!lack || isPass(result)) return result;
  const how = 'error' in lack ? lack.error : `it ended with ${lack.ending}`;
  const error = `the project's packages are not installed, and \`${lack.command}\` failed: ${how}`;
  return { command: result.command, error, output: lines(lack.output, result.output) };
}

async function runIn(errand: Errand, checkout: Checkout, trial: Trial): Promise<CheckResult> {
  const { signal, parent } = errand;
  const { failure, lack } = await ready(errand, checkout, trial);
  if (failure) return blamingLack(failure, lack);
  const site = checkoutSite(parent, checkout);
  const passed: string[] = [];
  /** The commands before it may have built what this one needs. */
  const reset = async (): Promise<void> => {
    await checkout.clean();
    const again = await ready(errand, checkout, { ...trial, user: undefined });
    const result =
      again.failure ??
      (await firstFailure(passed, (each) => runSealed(errand, site, each, signal)));
    if (result && !isPass(result))
      throw new Error(`\`${result.command}\` passed, and then failed when it was run again`);
  };
  const result = await firstFailure(trial.commands, async (command) => {
    signal.throwIfAborted();
    // A command that mends files, as a formatter does, must not make the next one pass.
    if (passed.length > 0) await checkout.restore();
    const ran = await (takesTurns(errand, trial.terms)
      ? runAt(errand, site, command, signal)
      : runSealed(errand, site, command, signal, reset));
    passed.push(command);
    return ran;
  });
  trial.after?.(checkout);
  return blamingLack(result ?? { error: 'there is no command to run' }, lack);
}

async function runWhenThereIsRoom(errand: Errand, trial: Trial): Promise<CheckResult> {
  const { checkouts, warnings, clock, signal } = errand;
  for (let user = trial.user; ; user = undefined) {
    const { checkout, release } = await checkouts.borrow(trial.repository, trial.purpose);
    let lacking: NoRoom;
    try {
      return await runIn(errand, checkout, { ...trial, user });
    } catch (error) {
      if (!(error instanceof NoRoom)) throw error;
      lacking = error;
    } finally {
      release();
    }
    const isWaiting = (): boolean => !signal.aborted && !checkouts.hasRoomFor(lacking.bytes);
    do {
      await sleep(clock, ROOM_RETRY_MS, { signal });
      if (isWaiting() && !checkouts.isChecking)
        warnings.raise('room', `A check waits for room. ${lacking.message}`, isWaiting);
    } while (isWaiting());
  }
}

/** Never rejects. What it returns once the errand's signal has aborted means nothing. */
export function evaluate(errand: Errand, trial: Trial): Promise<CheckResult> {
  const run = (): Promise<CheckResult> => runWhenThereIsRoom(errand, trial);
  // The list of ignored files may be old by the time that the turn comes.
  const inTurn = (): Promise<CheckResult> =>
    runWhenThereIsRoom(errand, { ...trial, user: undefined });
  return (takesTurns(errand, trial.terms) ? takeTurn(errand, errand.signal, inTurn) : run()).catch(
    (error: unknown) => ({ error: messageOf(error) }),
  );
}

/** A failure from before the user installed a package or mended `.env` says nothing afterwards. */
async function keyOf(errand: Errand, trial: Trial, user: Ignored): Promise<string> {
  const { repository, terms, tree, packagesOf = tree, commands } = trial;
  const hash = createHash('sha256');
  for (const [path, stamp] of user.stamps) {
    await pace();
    if (!isLog(path)) hash.update(`${path}\0${stamp}\0`);
  }
  const installs = (await installsOf(errand, repository, packagesOf, terms)).map(({ key }) => key);
  const inputs = [errand.parent.id, terms.setup, tree, commands, installs, hash.digest('hex')];
  return JSON.stringify(inputs);
}

/** Always runs, and lets a proof that needs the same run have the result. */
export function evaluateAndOffer(
  errand: Errand,
  trial: Trial & { readonly user: Ignored },
): Promise<CheckResult> {
  const result = evaluate(errand, trial);
  const offered = result.then((ran) => (errand.signal.aborted || 'error' in ran ? undefined : ran));
  // Without a key the run is only not shared. Whatever is wrong shows in its own result.
  keyOf(errand, trial, trial.user).then(
    (key) => errand.checkRuns.offer(key, offered),
    () => {},
  );
  return result;
}

/**
 * Shares the run with any other of the same inputs. `user` only tells which those are: the checkout is
 * filled from a new list. Resolves to nothing if it is stopped.
 */
export async function evaluateOnce(
  errand: Errand,
  trial: Trial,
  user: Ignored,
): Promise<CheckResult | undefined> {
  const key = await keyOf(errand, trial, user);
  const result = await errand.checkRuns.share(
    key,
    () => !errand.signal.aborted,
    (signal) => evaluate({ ...errand, signal }, trial),
  );
  // What kept it from running may be mended by the next time.
  if (result && 'error' in result) errand.checkRuns.forget(key);
  return result;
}
