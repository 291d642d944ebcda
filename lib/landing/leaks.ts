/** A branch is pushed sooner or later, so none of the user's secrets may enter it. */

import { Refusal } from '../core/refusal.ts';
import { listed } from '../core/text/excerpt.ts';
import type { Repository } from '../git/repository.ts';
import { type GitOptions, gitText } from '../git/run.ts';
import { filesMatching, matchesIn } from '../git/search.ts';
import { differences, withHistory } from '../git/trees.ts';
import { readable } from '../system/entries.ts';
import { unmistakableSecrets } from '../system/known-secrets.ts';
import { literally } from '../system/secrets.ts';

interface Blob {
  readonly id: string;
  readonly path: string;
}

const IS_BLOB = /^1[02]0/;
const A_SECRET = "a secret from the user's environment or ignored files";

/** Windows PowerShell writes UTF-16, which puts a zero between the characters. */
const patternFor = (secret: string): string => [...secret].map(literally).join('[^[:print:]]?');

/** The paths of those that have a secret which the tree `before` has nowhere. */
async function leaking(raw: GitOptions, before: string, blobs: readonly Blob[]): Promise<string[]> {
  const ids = blobs.map(({ id }) => id);
  const found = await matchesIn(raw, ['-aoE'], unmistakableSecrets().map(patternFor), ids);
  const fresh = new Set<string>();
  for (const match of new Set([...found.values()].flat())) {
    const pattern = patternFor(match.replaceAll('\0', ''));
    if ((await filesMatching(raw, ['-E'], [pattern], before)).length === 0) fresh.add(match);
  }
  const leaks = blobs.filter(({ id }) => found.get(id)?.some((match) => fresh.has(match)));
  return [...new Set(leaks.map(({ path }) => path))];
}

/** `merges` is a commit whose history joins that of `start`. */
export async function requireNoSecret(
  { raw, shadow }: Repository,
  [before, after]: readonly [string, string],
  { start, merges }: { start?: string; merges?: string } = {},
): Promise<void> {
  if (unmistakableSecrets().length === 0) return;
  const changed = (await differences(raw, before, after)).flatMap(
    ({ path, after: { id, mode } }) => (IS_BLOB.test(mode) ? { id, path: readable(path) } : []),
  );
  const files = await leaking(raw, before, changed);
  if (files.length > 0)
    throw new Refusal(
      'wrong_state',
      `${listed(files)} would commit ${A_SECRET}. Take it out, and have the code read it at run time.`,
    );
  if (!merges) return;
  const history = withHistory(raw, shadow);
  const range = [merges, ...(start ? [`^${start}`] : []), '--'];
  const objects = await gitText(
    ['rev-list', '--objects', '--filter=object:type=blob', ...range],
    history,
  );
  const earlier = [...objects.matchAll(/^(\w+) (.+)/gm)].map(([, id = '', path = '']) => ({
    id,
    path,
  }));
  const past = await leaking(history, before, earlier);
  if (past.length > 0)
    throw new Refusal(
      'wrong_state',
      `an earlier commit has ${A_SECRET} in ${listed(past)}, and a merge would bring it along. Squash those commits into one without it.`,
    );
}
