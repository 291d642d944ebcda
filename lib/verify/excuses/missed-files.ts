/** The files of other projects' secrets that the tests have tried to read. Only the base counts, or a change could ask for any. */

import { hash } from 'node:crypto';
import { join } from 'node:path';
import type { Ended } from '../../core/model/check.ts';
import type { JobContext } from '../../engine/job.ts';
import { filesMatching, matchesIn } from '../../git/search.ts';
import { readable, toRaw } from '../../system/entries.ts';
import { secretsOfOthersBut } from '../../system/other-projects.ts';
import { slashedPath } from '../../system/paths.ts';
import { contentsOf, writeIfChanged } from '../../system/write-whole.ts';
import { type BlameRequest, evaluateAsBase } from '../blame.ts';

type Request = Pick<BlameRequest, 'repository' | 'commands'>;

export const lackedOfOthers = (
  { settings, dataDirectory }: JobContext,
  { repository }: Request,
): Promise<string[]> =>
  secretsOfOthersBut(settings.config.checkSecrets, repository.root, dataDirectory);

const pathOf = ({ parent }: JobContext, { repository, commands }: Request): string =>
  join(
    repository.shadow.directory,
    `missed-${hash('sha1', JSON.stringify([parent.workspace, commands]))}`,
  );

export const missedBy = (context: JobContext, request: Request): string[] =>
  JSON.parse(readable(contentsOf(pathOf(context, request))) || '[]');

export async function learnMissed(
  context: JobContext,
  request: BlameRequest,
  verdict: Ended,
): Promise<void> {
  if (!verdict.missed && !verdict.dropped && missedBy(context, request).length === 0) return;
  const base = await evaluateAsBase(context, request, request.base ?? request.onto);
  if ('error' in base) return;
  writeIfChanged(pathOf(context, request), toRaw(JSON.stringify([...new Set(base.missed)])));
}

/** For a sandbox that cannot tell what was read: those that the tree names by their way from its root. */
export async function namedIn(
  { repository: { root, raw } }: Request,
  tree: string,
  others: readonly string[],
): Promise<string[]> {
  const ways = new Map(others.map((path) => [slashedPath(root, path), path]));
  const files = ways.size > 0 ? await filesMatching(raw, ['-IwF'], [...ways.keys()], tree) : [];
  const blobs = files.flatMap((file) => (file.endsWith('.md') ? [] : `${tree}:${file}`));
  const found = await matchesIn(raw, ['-owF'], [...ways.keys()], blobs);
  return [...new Set([...found.values()].flat())].flatMap((way) => ways.get(way) ?? []);
}
