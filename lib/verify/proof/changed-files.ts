/** The texts of the files that a change touches, and the lines that it adds to each. */

import { LIMITS } from '../../core/limits.ts';
import { type GitOptions, git } from '../../git/run.ts';
import { textsOf } from '../../git/texts.ts';
import { type Difference, differences } from '../../git/trees.ts';
import { readable } from '../../system/entries.ts';
import { pace } from '../../system/pace.ts';
import { Source } from '../syntax/source.ts';

export interface ChangedFile {
  readonly path: string;
  readonly difference: Difference;
  readonly before: string;
  readonly after: string;
  /** In `after`, counted from 1. A line that only moved sideways is not among them. */
  readonly lines: ReadonlySet<number>;
  readonly old?: Source;
  readonly source?: Source;
}

export interface Change {
  readonly files: readonly ChangedFile[];
  /** Files of any other kind, and those that are over the limits. */
  readonly unread: readonly string[];
}

/** By the ids of the blob before and after. */
async function addedLines(
  raw: GitOptions,
  trees: readonly string[],
  paths: readonly string[],
): Promise<Map<string, Set<number>>> {
  const added = new Map<string, Set<number>>();
  const options = [
    '-r',
    '-p',
    '-U0',
    '-w',
    '--text',
    '--full-index',
    '--no-renames',
    '--no-ext-diff',
  ];
  const patch =
    paths.length === 0 ? '' : await git(['diff-tree', ...options, ...trees, '--', ...paths], raw);
  let lines = new Set<number>();
  for (const [, ids, start, count = 1] of patch
    .toString()
    .matchAll(/(?<=\n)(?:index (\w+\.\.\w+)|@@ \S+ \+(\d+)(?:,(\d+))?)/g)) {
    if (ids) {
      lines = new Set();
      added.set(ids, lines);
    } else
      for (let offset = 0; offset < Number(count); offset += 1) lines.add(Number(start) + offset);
  }
  return added;
}

const isFile = ({ mode }: Difference['before']): boolean => mode.startsWith('100');

export async function readChange(
  raw: GitOptions,
  trees: readonly [string, string],
  isWanted: (path: string) => boolean,
): Promise<Change> {
  const all = await differences(raw, ...trees);
  const wanted = all.filter(({ path }) => isWanted(readable(path))).slice(0, LIMITS.parsedFiles);
  const ids = wanted.flatMap(({ before, after }) =>
    [before, after].filter(isFile).map(({ id }) => id),
  );
  const texts = await textsOf(raw, [...new Set(ids)]);
  const textOf = (side: Difference['before']): string | undefined =>
    isFile(side) ? texts.get(side.id) : '';
  const read = new Set(
    wanted.filter(
      ({ before, after }) => textOf(before) !== undefined && textOf(after) !== undefined,
    ),
  );
  const added = await addedLines(
    raw,
    trees,
    [...read].map(({ path }) => readable(path)),
  );
  const files: ChangedFile[] = [];
  for (const difference of read) {
    await pace();
    const [path, before = '', after = ''] = [
      readable(difference.path),
      textOf(difference.before),
      textOf(difference.after),
    ];
    const lines = added.get(`${difference.before.id}..${difference.after.id}`) ?? new Set();
    const [old, source] = [await Source.parse(path, before), await Source.parse(path, after)];
    files.push({ path, difference, before, after, lines, old, source });
  }
  return { files, unread: all.filter((each) => !read.has(each)).map(({ path }) => readable(path)) };
}
