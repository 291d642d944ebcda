/** Turns `each` or `eachFile` into a group's items. */

import type { TaskRequest } from '../../contract/records.ts';
import { LIMITS } from '../../core/limits.ts';
import type { FanOut, Item } from '../../core/model/group.ts';
import { quote, Refusal } from '../../core/refusal.ts';
import { PLACEHOLDER } from '../../core/text/item.ts';
import { atTarget, startOfBranch } from '../../git/branches.ts';
import { filesMatching } from '../../git/matching.ts';
import { pace } from '../../system/pace.ts';
import { toScopes } from '../../system/paths.ts';
import type { Call } from '../call.ts';
import { requireText } from './text.ts';

const refuse = (message: string): never => {
  throw new Refusal('bad_argument', message);
};

async function itemsOf(
  call: Call,
  { each, eachFile, branch }: TaskRequest,
): Promise<readonly string[]> {
  if (eachFile === undefined)
    return each?.length ? each : refuse('each has no item. Give some, or leave it out.');
  if (each?.length) refuse('Give either each or eachFile.');
  const { workspace } = call.parent;
  const repository = await call.repositories.open(workspace);
  const target =
    repository && branch
      ? { commitsTo: branch, commit: await startOfBranch(repository, branch) }
      : {};
  const files = await filesMatching(
    repository && atTarget(repository, target),
    workspace,
    eachFile,
    LIMITS.items,
  );
  if (files.length > 0) return files;
  return refuse(
    `eachFile ${quote(eachFile)} matches no file in the workspace, apart from any that git ignores. It is matched now, not after earlier tasks. Correct it.`,
  );
}

function requireUsable(items: readonly string[], { prompt }: TaskRequest): void {
  if (items.length > LIMITS.items)
    throw new Refusal(
      'over_limit',
      `A group may have ${LIMITS.items} items, and this has more. Divide it, as by folder.`,
    );
  if (!prompt.includes(PLACEHOLDER))
    refuse(`The prompt lacks ${PLACEHOLDER}, so every task would get the same brief. Add it.`);
  const seen = new Set<string>();
  for (const item of items) {
    requireText('An item', item, LIMITS.item);
    if (item.includes('\0')) refuse(`The item ${quote(item)} holds a NUL character. Remove it.`);
    if (seen.has(item))
      refuse(`The item ${quote(item)} is there twice, and would be done twice. Remove one.`);
    seen.add(item);
  }
}

export async function fanOutOf(call: Call, request: TaskRequest): Promise<FanOut> {
  const names = await itemsOf(call, request);
  requireUsable(names, request);
  const { writes = [] } = request;
  const varies = writes.some((path) => path.includes(PLACEHOLDER));
  const items: Item[] = [];
  for (const [index, item] of names.entries()) {
    await pace();
    const own = varies
      ? toScopes(call.parent.workspace, writes, (path) => path.replaceAll(PLACEHOLDER, () => item))
      : undefined;
    items.push({ number: index + 1, item, writes: own });
  }
  return {
    items,
    areFiles: request.eachFile !== undefined,
    shell: call.sandbox.shell,
  };
}
