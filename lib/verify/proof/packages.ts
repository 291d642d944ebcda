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

const LOADS = '(require|resolve|import|from|import_module|find_spec|__import__|importorskip)[ (]+';

/** For git. Python writes a package's `-` as `_`. A guard may ask a helper of any name. */
function importOf(name: string, isGuarded: boolean): string {
  const word = name.replace(/[^\w@/]/g, '.');
  return `${isGuarded ? '' : LOADS}["']${word}["'/]|(^|[:;])[[:space:]]*(import( +[a-z0-9_. ]+,)*|from) +${word}( *[,;#]| +(as|import) |[.]|[[:space:]]*$)`;
}

/** The manifests that have lost a package which the code may still load. A test that does without it shows that in no result. */
export async function droppedInUse(
  context: JobContext,
  request: Pick<TreeRequest, 'repository' | 'terms' | 'tree'>,
  onto: string,
): Promise<Suspicion[]> {
  const { repository, tree } = request;
  const dropped = await droppedPackages(repository, context.parent.workspace, [onto, tree]);
  const isGuarded =
    dropped.size > 0 && (await questionsIn(context, request, tree)).guarded.length > 0;
  const found: Suspicion[] = [];
  for (const [path, names] of dropped) {
    const patterns = names.flatMap((name) => (name ? importOf(name, isGuarded) : []));
    const mayBeLoaded =
      names.includes(undefined) ||
      (await filesMatching(repository.raw, ['-IiE'], patterns, tree)).some(isParsed);
    if (mayBeLoaded) found.push({ kind: 'loosened', path });
  }
  return found;
}
