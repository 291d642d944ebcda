/** A branch is pushed sooner or later, so none of the user's secrets may enter it. */

import type { GitOptions } from '../git/run.ts';
import { filesMatching, matchesIn } from '../git/search.ts';
import { differences } from '../git/trees.ts';
import { readable } from '../system/entries.ts';
import { unmistakableSecrets } from '../system/known-secrets.ts';

const IS_BLOB = /^1[02]0/;

/** The files in which the second tree has a secret that the first has nowhere. */
export async function filesWithSecrets(
  raw: GitOptions,
  [before, after]: readonly [string, string],
): Promise<string[]> {
  const secrets = unmistakableSecrets();
  if (secrets.length === 0) return [];
  const changed = (await differences(raw, before, after)).filter((each) =>
    IS_BLOB.test(each.after.mode),
  );
  const blobs = changed.map((each) => each.after.id);
  const found = await matchesIn(raw, ['-aoF'], secrets, blobs);
  const fresh = new Set<string>();
  for (const secret of new Set([...found.values()].flat()))
    if ((await filesMatching(raw, ['-F'], [secret], before)).length === 0) fresh.add(secret);
  return changed
    .filter((each) => found.get(each.after.id)?.some((secret) => fresh.has(secret)))
    .map(({ path }) => readable(path));
}
