/** Gives a checkout what a tree needs besides its files: the packages of its manifests, and `setup`. */

import { existsSync } from 'node:fs';
import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Checkout } from '../checkout/checkout.ts';
import type { GitState } from '../checkout/git-directory.ts';
import { mayUseContainers } from '../checkout/lend/containers.ts';
import type { Lending } from '../checkout/lend/share.ts';
import { likenessOf } from '../checkout/likeness.ts';
import { loginsToFetch } from '../checkout/packages/fetch-logins.ts';
import { type Install, installsFor } from '../checkout/packages/index.ts';
import { readyStores } from '../checkout/packages/stores.ts';
import { inEnglish } from '../contract/messages.ts';
import { type CheckResult, isPass } from '../core/model/check.ts';
import { IS_SIGNED_OUT } from '../core/model/complaints.ts';
import { commandsOf } from '../core/model/spec.ts';
import { quote } from '../core/refusal.ts';
import type { JobContext } from '../engine/job.ts';
import { deniedPattern } from '../engine/policy/denied-commands.ts';
import { checkoutSite, writesOf } from '../engine/site.ts';
import { positionOf } from '../git/head.ts';
import { markOf } from '../git/marks.ts';
import type { Repository } from '../git/repository.ts';
import type { Ignored } from '../git/snapshots/ignored.ts';
import { changesNames } from '../git/tracking.ts';
import { differences } from '../git/trees.ts';
import { runAt } from './command/run.ts';
import { UNCOMMITTED } from './excuses/adjustments.ts';
import { noteOnCommitting } from './excuses/notes.ts';
import type { Terms, TreeRequest } from './request.ts';

export const installsOf = (
  { parent: { workspace } }: JobContext,
  repository: Repository,
  tree: string,
  { setup, gates }: Terms,
): Promise<Install[]> =>
  installsFor(repository, tree, { workspace, commands: commandsOf(gates), hasSetup: !!setup });

export const allowsOverlays = ({ sandbox }: JobContext): boolean =>
  !!sandbox.showsLoans && !process.env.SISYPHUS_COPY;

export function lendingFor(
  context: JobContext,
  { key, root }: Repository,
  { setup = '', gates }: Terms,
): Lending {
  const isRefused = !allowsOverlays(context) || context.checkouts.needCopies.has(key);
  return isRefused || mayUseContainers(root, [setup, ...commandsOf(gates)])
    ? 'nothing'
    : 'anything';
}

/** Whether a loan has made a command fail. If so, the project's checkouts get copies from now on. */
export function turnsToCopies({ checkouts }: JobContext, { loans, repository }: Checkout): boolean {
  if (loans.wereInTheWay) checkouts.needCopies.add(repository.key);
  return loans.wereInTheWay;
}

/** For an install or `setup`. It runs in the checkout's workspace, unless `directory` is given. */
export async function runFetching(
  context: JobContext,
  checkout: Checkout,
  command: string,
  directory?: string,
): Promise<CheckResult> {
  const site = checkoutSite(context.parent, checkout);
  const logins = await loginsToFetch(checkout.repository, context.parent.workspace);
  return runAt(context, { ...site, directory: directory ?? site.directory }, command, { logins });
}

const lacksLogin = ({ output = '' }: CheckResult): boolean => IS_SIGNED_OUT.test(output);

/**
 * For an install whose failure is nobody's fault. Nothing shows whether a test does without its packages, and so
 * passes idly. The error names no command, so that no found one is dropped for it.
 */
function lackAfter(install: CheckResult): CheckResult {
  const how = 'error' in install ? install.error : `it ended with ${inEnglish(install.ending)}`;
  const cause = lacksLogin(install)
    ? "could not log in. Name the variable or the login that it needs in `checkSecrets`, such as ~/.ssh, ~/.git-credentials, ~/.netrc or ~/.npmrc. No install can ask a keyring or uv's own store, or an ssh agent that also holds keys for other hosts"
    : `failed: ${how}. Mend that, or install them yourself, and retry`;
  return {
    error: `the project's packages are missing, since \`${install.command}\` ${cause}`,
    output: install.output,
  };
}

/** No model has asked for it, so it is held to what children may run. */
export async function runInstall(
  context: JobContext,
  checkout: Checkout,
  { folder, command, script }: Pick<Install, 'folder' | 'command' | 'script'>,
): Promise<CheckResult> {
  const { settings, sandbox } = context;
  const denied = deniedPattern(command, settings.config.deniedCommands, sandbox.shell);
  if (denied)
    return { command, error: `its packages need ${quote(denied)}, which deniedCommands forbids` };
  const directory = join(checkout.root, folder);
  return {
    ...(await runFetching(context, checkout, script?.(command) ?? command, directory)),
    command,
  };
}

interface Prepared {
  /** An install or `setup` has failed, so no command is to run. */
  readonly failure?: CheckResult;
  readonly installs?: readonly Install[];
}

/** A project that is installed as a copy must be a copy of the tree that is judged. */
async function refresh(
  context: JobContext,
  checkout: Checkout,
  installs: readonly Install[],
): Promise<Prepared> {
  for (const { refresh: command, ...each } of installs) {
    if (!command) continue;
    const result = await runInstall(context, checkout, { ...each, command });
    await checkout.restore();
    if (!isPass(result)) return { failure: result };
  }
  return {};
}

/** The commands that find the change committed: see committed.ts. A commit hook has a change to commit. */
export function committedAmong(context: JobContext, request: TreeRequest): string[] {
  const { commands, purpose, adjustments } = request;
  if (purpose === 'hooks' || adjustments?.includes(UNCOMMITTED)) return [];
  return commands.filter((command) => existsSync(noteOnCommitting(context, request, command)));
}

export async function showInGit(
  checkout: Checkout,
  onto: string,
  shown: string,
  heldAs?: GitState['heldAs'],
): Promise<void> {
  const { commit } = await positionOf(checkout.repository.shadow);
  await checkout.setGitState({ base: markOf(onto, commit), shown, isForCheck: true, heldAs });
}

async function install(
  context: JobContext,
  checkout: Checkout,
  request: TreeRequest,
  user: Ignored,
): Promise<Prepared> {
  const { repository, terms, tree, onto, packagesOf = tree } = request;
  const installs = await installsOf(context, repository, packagesOf, terms);
  const writes = writesOf(context, repository, terms);
  const shown = installs.length > 0 ? packagesOf : tree;
  const most = request.needsCopies ? 'nothing' : lendingFor(context, repository, terms);
  const lending = most === 'anything' && request.purpose === 'build' ? 'packages' : most;
  await checkout.show(shown, { signal: context.signal, writes, user, lending });
  await checkout.addUnkept(await likenessOf(repository, user));
  await request.before?.(checkout);
  await showInGit(checkout, onto, shown);
  await readyStores(checkout.root, checkout);
  for (const each of installs) {
    const result = await runInstall(context, checkout, each);
    if (isPass(result)) continue;
    const changed = await differences(repository.raw, onto, packagesOf);
    const isOfChange = changed.some(({ path }) => each.manifests.includes(path));
    return { failure: isOfChange && !lacksLogin(result) ? result : lackAfter(result) };
  }
  if (installs.length > 0) await checkout.restore();
  if (shown !== tree) {
    await checkout.moveTo(tree);
    await showInGit(checkout, onto, tree);
    await readyStores(checkout.root, checkout);
    return { installs, ...(await refresh(context, checkout, installs)) };
  }
  return { installs };
}

async function setUp(context: JobContext, checkout: Checkout, { setup }: Terms): Promise<Prepared> {
  if (!setup) return {};
  const result = await runFetching(context, checkout, setup);
  await checkout.restore();
  return isPass(result) ? {} : { failure: result };
}

export async function prepare(
  context: JobContext,
  checkout: Checkout,
  request: TreeRequest,
  user: Ignored,
): Promise<Prepared> {
  const installed = await install(context, checkout, request, user);
  // Git keeps no empty folder, and the workspace may be one.
  await mkdir(checkoutSite(context.parent, checkout).directory, { recursive: true });
  await checkout.markReady();
  return installed.failure
    ? installed
    : { ...installed, ...(await setUp(context, checkout, request.terms)) };
}

/** Takes a checkout that `prepare` has readied on to another tree that needs the same packages. */
export async function moveOn(
  context: JobContext,
  checkout: Checkout,
  request: TreeRequest,
): Promise<Prepared> {
  const { repository, terms, tree, packagesOf = tree } = request;
  await checkout.restore();
  const moved = await checkout.moveTo(tree);
  if (moved.some(changesNames)) await showInGit(checkout, request.onto, tree);
  await mkdir(checkoutSite(context.parent, checkout).directory, { recursive: true });
  const refreshed = await refresh(
    context,
    checkout,
    await installsOf(context, repository, packagesOf, terms),
  );
  return refreshed.failure ? refreshed : setUp(context, checkout, terms);
}
