/** Git searches files of any size, and off this process's thread. Patterns go in as input, since other users can read arguments. */

import { type GitOptions, git, splitZ } from './run.ts';

/** Windows takes a command line of 32 kB. */
const NAMES_AT_ONCE = process.platform === 'win32' ? 100 : 2_000;

const grep = (
  raw: GitOptions,
  flags: readonly string[],
  patterns: readonly string[],
  objects: readonly string[],
): Promise<Buffer> =>
  git(['grep', '--full-name', '-z', ...flags, '-f', '-', ...objects], {
    ...raw,
    input: Buffer.from(patterns.join('\n')),
    tolerate: [1],
  });

/** The paths of the tree's files that match any of `patterns`, of which there must be one. */
export const filesMatching = async (
  raw: GitOptions,
  flags: readonly string[],
  patterns: readonly string[],
  tree: string,
): Promise<string[]> =>
  splitZ(await grep(raw, ['-l', ...flags], patterns, [tree])).map((name) =>
    name.slice(tree.length + 1),
  );

/** What git prints for each blob that matches. `blobs` are ids, or `tree:path`. */
export async function matchesIn(
  raw: GitOptions,
  flags: readonly string[],
  patterns: readonly string[],
  blobs: readonly string[],
): Promise<Map<string, string[]>> {
  const matches = new Map<string, string[]>();
  for (let at = 0; at < blobs.length; at += NAMES_AT_ONCE) {
    const output = await grep(raw, flags, patterns, blobs.slice(at, at + NAMES_AT_ONCE));
    for (const [, blob = '', line = ''] of String(output).matchAll(
      /(?:--\n)?([^\0]+)\0([^\n]*)\n/g,
    )) {
      const lines = matches.get(blob) ?? [];
      lines.push(line);
      matches.set(blob, lines);
    }
  }
  return matches;
}
