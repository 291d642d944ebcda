/** The files of other projects' secrets that the tests have tried to read. Only the base counts, or a change could ask for any. */

import type { Ended } from '../../core/model/check.ts';
import type { JobContext } from '../../engine/job.ts';
import { filesMatching, matchesIn } from '../../git/search.ts';
import { readable, toRaw } from '../../system/entries.ts';
import { isHiddenWhole, secretsOfOthersBut } from '../../system/other-projects.ts';
import { slashedPath } from '../../system/paths.ts';
import { contentsOf, writeIfChanged } from '../../system/write-whole.ts';
import { type BlameRequest, evaluateAsBase } from '../blame.ts';
import { type Noted, noteOf } from './notes.ts';

export const lackedOfOthers = (
  { settings, dataDirectory }: JobContext,
  { repository }: Noted,
): Promise<string[]> =>
  secretsOfOthersBut(settings.config.checkSecrets, repository.root, dataDirectory);

export const missedBy = (context: JobContext, request: Noted): string[] =>
  JSON.parse(readable(contentsOf(noteOf('missed', context, request))) || '[]');

/** One such file may lead to another. A folder that is hidden whole tells of no read, so it counts if `mayBeIdle`. */
export async function mayHaveMissed(
  context: JobContext,
  request: Noted,
  mayBeIdle: boolean,
): Promise<string[]> {
  const hasMissed = missedBy(context, request).length > 0;
  const others = hasMissed || mayBeIdle ? await lackedOfOthers(context, request) : [];
  return hasMissed ? others : others.filter(isHiddenWhole);
}

export async function learnMissed(
  context: JobContext,
  request: BlameRequest,
  verdict: Ended,
): Promise<void> {
  if (!verdict.missed && !verdict.dropped && missedBy(context, request).length === 0) return;
  const base = await evaluateAsBase(context, request, request.base ?? request.onto);
  if ('error' in base) return;
  writeIfChanged(
    noteOf('missed', context, request),
    toRaw(JSON.stringify([...new Set(base.missed)])),
  );
}

/** For a sandbox that cannot tell what was read: those that the tree names by their way from its root. */
export async function namedIn(
  { repository: { root, raw } }: Noted,
  tree: string,
  others: readonly string[],
): Promise<string[]> {
  const ways = new Map(others.map((path) => [slashedPath(root, path), path]));
  const files = ways.size > 0 ? await filesMatching(raw, ['-IwF'], [...ways.keys()], tree) : [];
  const blobs = files.flatMap((file) => (file.endsWith('.md') ? [] : `${tree}:${file}`));
  const found = await matchesIn(raw, ['-owF'], [...ways.keys()], blobs);
  return [...new Set([...found.values()].flat())].flatMap((way) => ways.get(way) ?? []);
}
