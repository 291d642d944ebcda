/** Refuses a request whose workspace is gone, or is not in a git repository. */

import { existsSync } from 'node:fs';
import { say } from '../contract/messages.ts';
import { Refusal } from '../core/refusal.ts';
import type { Services } from '../engine/job.ts';
import type { Repository } from '../git/repository.ts';

export function requireWorkspace(workspace: string): void {
  if (!existsSync(workspace)) throw new Refusal('wrong_state', say('no.workspace', { workspace }));
}

export async function requireRepository(
  { repositories }: Services,
  workspace: string | undefined,
): Promise<Repository> {
  // A board learns its workspace with its first task.
  if (!workspace) throw new Refusal('wrong_state', say('no.tasks'));
  requireWorkspace(workspace);
  const repository = await repositories.open(workspace);
  if (repository) return repository;
  throw new Refusal('wrong_state', say('no.git'));
}
