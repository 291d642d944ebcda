/** What a change's packages do to its proof. A test may fail, or go idle, though no line of it or of its code has changed. */

import { droppedPackages } from '../../checkout/packages/index.ts';
import type { Suspicion } from '../../contract/records.ts';
import type { JobContext } from '../../engine/job.ts';
import { filesMatching } from '../../git/search.ts';
import { questionsIn } from '../excuses/questions.ts';
import { installsOf } from '../prepare.ts';
import type { TreeRequest } from '../request.ts';
import { isParsed } from '../syntax/source.ts';

export async function haveSamePackages(
  context: JobContext,
  { repository, terms, tree }: Pick<TreeRequest, 'repository' | 'terms' | 'tree'>,
  other: string,
): Promise<boolean> {
  const inputsOf = async (each: string): Promise<string> =>
    (await installsOf(context, repository, each, terms)).map(({ key }) => key).join();
  return (await inputsOf(tree)) === (await inputsOf(other));
}

/** For git. Python writes a package's `-` as `_`. */
function importOf(name: string): string {
  const word = name.replace(/[^\w@/]/g, '.');
  return `["']${word}["'/]|(import( +[a-z0-9_. ]+,)*|from) +${word}([^a-z0-9_]|$)`;
}

/** The manifests that have lost a package which the code may still load, if some test has a guard. No result would show that. */
export async function droppedForGuards(
  context: JobContext,
  request: Pick<TreeRequest, 'repository' | 'terms' | 'tree'>,
  onto: string,
): Promise<Suspicion[]> {
  const { repository, tree } = request;
  const dropped = await droppedPackages(repository, context.parent.workspace, [onto, tree]);
  if (dropped.size === 0 || (await questionsIn(context, request, tree)).guarded.length === 0)
    return [];
  const found: Suspicion[] = [];
  for (const [path, names] of dropped) {
    const mayBeLoaded =
      !names.every((name) => name !== undefined) ||
      (await filesMatching(repository.raw, ['-IiE'], names.map(importOf), tree)).some(isParsed);
    if (mayBeLoaded) found.push({ kind: 'loosened', path });
  }
  return found;
}
