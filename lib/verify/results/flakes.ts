/** The tests of a project that have lately both passed and failed on one tree. */

import { join } from 'node:path';
import { LIMITS } from '../../core/limits.ts';
import type { Repository } from '../../git/repository.ts';
import { readable, toRaw } from '../../system/entries.ts';
import { contentsOf, writeIfChanged } from '../../system/write-whole.ts';

const KEPT_MS = LIMITS.flakyDays * 86_400_000;
const MOST_KEPT = 1_000;

const pathIn = ({ shadow }: Repository): string => join(shadow.directory, 'flaky-tests');

/** Each line has a time, a space and a label. */
const linesSince = (repository: Repository, now: number): string[] =>
  readable(contentsOf(pathIn(repository)))
    .split('\n')
    .filter((line) => now - Number.parseInt(line, 10) < KEPT_MS);

const labelIn = (line: string): string => line.slice(line.indexOf(' ') + 1);

export const flakesOf = (repository: Repository, now: number): Set<string> =>
  new Set(linesSince(repository, now).map(labelIn));

export function rememberFlakes(
  repository: Repository,
  now: number,
  labels: readonly string[],
): void {
  if (labels.length === 0) return;
  const fresh = new Set(labels);
  const kept = linesSince(repository, now).filter((line) => !fresh.has(labelIn(line)));
  const all = [...kept, ...labels.map((label) => `${now} ${label}`)].slice(-MOST_KEPT);
  writeIfChanged(pathIn(repository), toRaw(all.join('\n')));
}
