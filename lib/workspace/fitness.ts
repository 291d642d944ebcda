/** Whether a copy of the project can stand in for it. Where it cannot, writers work in place. */

import { existsSync, readlinkSync, statfsSync } from 'node:fs';
import { isAbsolute, resolve } from 'node:path';
import type { Raw } from './entries.ts';
import { entryAt, parentOf, readable, under } from './entries.ts';
import type { GitOptions } from './git.ts';
import { namesakesIn } from './letter-case.ts';
import { pace } from './pace.ts';
import { placeIn, staysInside } from './relocate.ts';
import { LINK, pathsFrom } from './trees.ts';

const MOST_CHECKOUT_GB = 10;

const GB = 2 ** 30;

/** The repository cannot have checkouts. The message says why. */
export class NoCheckout extends Error {}

/** `held` is what the folder has taken of the disk already. */
export function requireRoom(folder: string, bytes: number, held = 0): void {
  const size = `a copy of the project would take ${(bytes / GB).toFixed(1)} GB`;
  if (bytes > MOST_CHECKOUT_GB * GB)
    throw new NoCheckout(`${size}, over the limit of ${MOST_CHECKOUT_GB} GB`);
  const { bavail, bsize } = statfsSync(folder);
  if ((bytes - held) * 2 > bavail * bsize)
    throw new NoCheckout(`${size}, over half of the free disk space`);
}

/**
 * A link that git sees is part of the change, so it cannot be given another target as an ignored one
 * is. Through it a check would test the user's files, or find nothing where the user has something.
 */
export async function requireSoundLinks(root: string, links: readonly Raw[]): Promise<void> {
  for (const path of links) {
    await pace();
    if (!entryAt(root, path)?.isSymbolicLink()) continue;
    const target = readlinkSync(under(root, path), 'latin1');
    if (staysInside(path, target)) continue;
    const reached = resolve(root, readable(parentOf(path)), readable(target));
    if (isAbsolute(target) ? placeIn(root, reached) === undefined : !existsSync(reached)) continue;
    const fault = isAbsolute(target) ? "lead back to the user's files" : 'lead nowhere';
    throw new NoCheckout(
      `the link ${readable(path)} would ${fault} in a copy of the project (have git ignore it, or give it another target)`,
    );
  }
}

/** For a disk that ignores case. There one file would overwrite the other, and pass for an edit of it. */
export async function requireDistinctNames(raw: GitOptions, tree: string): Promise<void> {
  const pair = namesakesIn(await pathsFrom(['ls-tree', '-r', '-z', '--name-only', tree], raw));
  if (pair)
    throw new NoCheckout(
      `${pair.map(readable).join(' and ')} would be one file in a copy of the project, whose disk ignores letter case (rename one)`,
    );
}

/** The size of a tree's files, and their paths, with those of its links apart. */
export async function surveyOf(
  raw: GitOptions,
  tree: string,
): Promise<{ bytes: number; files: Raw[]; links: Raw[] }> {
  const [files, links]: [Raw[], Raw[]] = [[], []];
  let bytes = 0;
  for (const line of await pathsFrom(['ls-tree', '-r', '-z', '--long', tree], raw)) {
    await pace();
    const tab = line.indexOf('\t');
    bytes += Number(line.slice(line.lastIndexOf(' ', tab), tab)) || 0;
    (line.startsWith(LINK) ? links : files).push(line.slice(tab + 1));
  }
  return { bytes, files, links };
}
