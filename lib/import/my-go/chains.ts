/** Writes what is left of an unfinished relay chain as a plan file. Nothing runs until the user says so. */

import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Document } from 'yaml';
import { quote } from '../../core/refusal.ts';
import { privateDirectory } from '../../store/files.ts';
import type { Chain } from './rows.ts';

const ENDED = ['done', 'failed', 'aborted'];

function planOf({ hops, cursor }: Chain, input: string | undefined): string {
  const idOf = (index: number): string => `hop-${index + 1}`;
  const document = new Document();
  const tasks = [...hops.entries()].slice(cursor).map(([index, { agent, prompt, gate }]) => {
    const before = index > cursor ? idOf(index - 1) : input;
    const task = document.createNode({
      id: idOf(index),
      agent,
      after: before ? [before] : undefined,
      // A `sync` hop gets its brief only when its turn comes, so the plan is invalid until it has one.
      prompt: gate === 'sync' ? undefined : prompt,
    });
    if (gate === 'sync' || !prompt) task.commentBefore = ' Write a prompt for this task.';
    else if (gate === 'review')
      task.commentBefore = ' dsh-my-go would have stopped for a review before this task.';
    return task;
  });
  document.contents = document.createNode({ tasks });
  return document.toString({ lineWidth: 0 });
}

/** `isDone` says whether a child of the chain's session was imported as done. Returns a remark. */
export function importChain(
  folder: string,
  parent: string,
  chain: Chain,
  isDone: (childId: string) => boolean,
): string | undefined {
  const { id, state, hops, cursor, prevHopChildId: previous } = chain;
  if (ENDED.includes(state) || cursor >= hops.length) return undefined;
  const path = join(privateDirectory(folder), `dsh-my-go-${id.replace(/[^\w-]/g, '_')}.yaml`);
  // The user may have edited it since an earlier import.
  if (!existsSync(path)) {
    const input = previous && isDone(previous) ? previous : undefined;
    writeFileSync(path, planOf(chain, input), { mode: 0o600 });
  }
  return (
    `The chain ${quote(id)} stopped at hop ${cursor + 1} of ${hops.length}. The rest is the plan ` +
    `${path}. Read it, then run it with /sisyphus run in the session ${quote(parent)}.`
  );
}
