/** Git searches files of any size, and off this process's thread. Patterns go in as input, since other users can read arguments. */

import { type GitOptions, git, NO_FILE, splitZ } from './run.ts';

/** Windows takes a command line of 32 kB. */
const NAMES_AT_ONCE = process.platform === 'win32' ? 100 : 2_000;

function* inBatches(names: readonly string[]): Generator<string[]> {
  for (let at = 0; at < names.length; at += NAMES_AT_ONCE)
    yield names.slice(at, at + NAMES_AT_ONCE);
}

const grep = (
  raw: GitOptions,
  flags: readonly string[],
  patterns: readonly string[],
  objects: readonly string[],
): Promise<Buffer> =>
  git(
    [
      'grep',
      '--no-color',
      '--no-column',
      '--no-line-number',
      '-z',
      ...flags,
      '-f',
      '-',
      ...objects,
    ],
    {
      ...raw,
      input: Buffer.from(patterns.join('\n')),
      tolerate: [1],
    },
  );

/** The paths of the tree's files that match any of `patterns`, of which there must be one. */
export const filesMatching = async (
  raw: GitOptions,
  flags: readonly string[],
  patterns: readonly string[],
  tree: string,
): Promise<string[]> =>
  splitZ(await grep(raw, ['--full-name', '-l', ...flags], patterns, [tree])).map((name) =>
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
  for (const some of inBatches(blobs)) {
    const output = await grep(raw, ['--full-name', ...flags], patterns, some);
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

/** Those of `words` that stand in files with these extensions, within these folders of `root`, be they ignored or not. */
export async function wordsOnDisk(
  root: string,
  folders: readonly string[],
  extensions: readonly string[],
  words: readonly string[],
): Promise<string[]> {
  const globs = folders.flatMap((folder) =>
    extensions.map((extension) => `./${folder.replace(/[*?[\\]/g, '\\$&')}/*.${extension}`),
  );
  // With no repository, git reads no settings that a check has left in its checkout.
  const options = { cwd: root, env: { GIT_LITERAL_PATHSPECS: '0', GIT_DIR: NO_FILE } };
  let printed = '';
  for (const some of inBatches(globs))
    printed += await grep(options, ['--no-index', '-IhowF'], words, ['--', ...some]);
  const found = new Set(printed.split('\n'));
  return words.filter((word) => found.has(word));
}
