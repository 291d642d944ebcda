/** Where a job works: in the user's tree, or in a checkout of it. */

import { existsSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Checkout } from '../checkout/checkout.ts';
import { say } from '../contract/messages.ts';
import type { Command } from '../core/draft.ts';
import type { Task } from '../core/model/task.ts';
import { Refusal } from '../core/refusal.ts';
import { atTarget } from '../git/branches.ts';
import { fromWorkspace } from '../git/changes.ts';
import type { Repository } from '../git/repository.ts';
import { cutSecrets, learnFolder, learnVariables } from '../system/known-secrets.ts';
import { learnLogins } from '../system/logins.ts';
import { relocate } from '../system/relocate.ts';
import type { Job, JobContext } from './job.ts';
import type { Orchestrator, Site } from './ports.ts';

/**
 * All that a child or a command says leaves through `outward`, so that is where secrets are cut: before
 * a text is shortened or stored. Those of other ignored files are learnt whenever these are listed.
 */
function learnSecrets(workspace: string): void {
  learnVariables(process.env);
  learnLogins();
  learnFolder(workspace);
}

export function workspaceSite({ workspace }: Orchestrator): Site {
  learnSecrets(workspace);
  return { directory: workspace, isCheckout: false, inward: (text) => text, outward: cutSecrets };
}

export function checkoutSite(
  { workspace, givenWorkspace }: Orchestrator,
  { root, repository }: Checkout,
): Site {
  learnSecrets(workspace);
  return {
    directory: join(root, relative(repository.root, workspace)),
    isCheckout: true,
    inward: (text) => relocate(relocate(text, givenWorkspace, workspace), repository.root, root),
    outward: (text) =>
      relocate(
        relocate(cutSecrets(text), root, repository.root),
        dirname(root),
        dirname(repository.root),
      ),
  };
}

/** Where one run of a child takes place, and what must be done there before and after it. */
export interface Workplace {
  readonly site: Site;
  /** The child's tool calls wait for it. */
  readonly ready?: Promise<unknown>;
  /** The run was to resolve a conflict, and none is left. */
  readonly needsNoChild?: boolean;
  /** Returns the command that records the run's files. It holds for a cancelled run too. */
  end(): Promise<Command | undefined>;
}

/** As the task's target shows it. A helper or a reviewer sees that of the task which it serves. */
export async function openRepository({
  repositories,
  parent,
  task,
  boards,
}: Job): Promise<Repository> {
  const { workspace } = parent;
  const { target } = (task.inCheckoutOf && boards.heldTask(parent.id, task.inCheckoutOf)) || task;
  if (!existsSync(workspace)) throw new Refusal('wrong_state', say('no.workspace', { workspace }));
  const repository = await repositories.open(workspace);
  if (repository) return atTarget(repository, target);
  throw new Error(`${workspace} is no longer in a git repository. Restore it, or dispatch anew.`);
}

/** The task's `writes`, from the repository's root. */
export const writesOf = (
  { parent }: JobContext,
  repository: Repository,
  { writes = [] }: Pick<Task, 'writes'>,
): string[] => fromWorkspace(repository, parent.workspace, writes);
