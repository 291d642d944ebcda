/** Gives a checkout what a tree needs besides its files: the packages of its manifests, and `setup`. */

import { join } from 'node:path';
import { commandsOf } from '../core/model/spec.ts';
import type { Task } from '../core/model/task.ts';
import { quote } from '../core/refusal.ts';
import type { CheckResult } from '../core/stages/check.ts';
import type { Errand } from '../engine/job.ts';
import { fromWorkspace } from '../workspace/changes.ts';
import type { Checkout } from '../workspace/checkout.ts';
import { deniedPattern } from '../workspace/denied-commands.ts';
import type { Install } from '../workspace/packages/index.ts';
import { installsFor } from '../workspace/packages/index.ts';
import type { Repository } from '../workspace/repository.ts';
import { runAt } from './command.ts';
import { checkoutSite } from './site.ts';

export type Terms = Pick<Task, 'setup' | 'writes' | 'gates' | 'takesTurns'>;

/** Either the user or the project can switch `parallelChecks` off. */
export const takesTurns = ({ settings }: Errand, terms: Pick<Task, 'takesTurns'>): boolean =>
  terms.takesTurns === true || !settings.config.parallelChecks;

/** The task's `writes`, from the repository's root. */
export const writesOf = (
  { parent }: Errand,
  repository: Repository,
  { writes = [] }: Pick<Task, 'writes'>,
): string[] => fromWorkspace(repository, parent.workspace, writes);

export const installsOf = (
  { parent: { workspace } }: Errand,
  repository: Repository,
  tree: string,
  { setup, gates }: Terms,
): Promise<Install[]> =>
  installsFor(repository, tree, { workspace, commands: commandsOf(gates), hasSetup: !!setup });

/** No model has asked for it, so it is held to what children may run. */
export async function runInstall(
  errand: Errand,
  checkout: Checkout,
  { folder, command }: Install,
): Promise<CheckResult> {
  const { parent, settings, signal } = errand;
  const denied = deniedPattern(command, settings.config.deniedCommands, parent.shell);
  if (denied)
    return { command, error: `its packages need ${quote(denied)}, which deniedCommands forbids` };
  const site = { ...checkoutSite(parent, checkout), directory: join(checkout.root, folder) };
  return runAt(errand, site, command, signal);
}
