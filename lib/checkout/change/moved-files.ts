/** Finds the user's ignored files under other names in a checkout, as after `mv .env config/env`. */

import { readFileSync } from 'node:fs';
import { dependencyFolderOf } from '../../git/snapshots/ignored.ts';
import { type Folder, type Found, pathsFrom } from '../../git/trees.ts';
import { blobId, fileAt, type Raw, under } from '../../system/entries.ts';
import { pace } from '../../system/pace.ts';
import type { Original } from '../fill/mirror.ts';
import { isUsualOutput } from './built.ts';

/** Shorter files, such as `{}`, are the same by chance. */
const LEAST_BYTES = 8;
const MOST_COMPARED = { bytes: 65_536, files: 200 };

interface Sides {
  /** The user's tree. */
  readonly root: string;
  readonly checkout: Folder;
  readonly originals: readonly Original[];
}

/** Packages and build output are often copied on purpose, and hold nothing that only the user has. */
const isPersonal = (path: Raw): boolean => !dependencyFolderOf(path) && !isUsualOutput(path);

async function idOf(root: string, path: Raw, idLength?: number): Promise<string | undefined> {
  const entry = fileAt(root, path);
  return entry?.isFile() ? blobId(root, path, entry, idLength) : undefined;
}

function linesOf(root: string, path: Raw): string[] {
  const entry = fileAt(root, path);
  if (!entry?.isFile() || entry.size > MOST_COMPARED.bytes) return [];
  return readFileSync(under(root, path), 'latin1').match(/\S.*/g) ?? [];
}

/** Whether the file has gained lines of the ignored original. False if the copy went the other way, as in `cp .env.example .env`. A large file is not read to tell. */
function revealsOriginal({ root, checkout }: Sides, path: Raw, original: Raw): boolean {
  if ((fileAt(root, original)?.size ?? 0) > MOST_COMPARED.bytes) return true;
  const [before, now] = [new Set(linesOf(root, path)), new Set(linesOf(checkout.cwd, path))];
  const revealed = linesOf(root, original).filter((line) => now.has(line) && !before.has(line));
  return revealed.join('').length >= LEAST_BYTES;
}

async function exactCopies(sides: Sides, paths: readonly Raw[]): Promise<Raw[]> {
  const { root, checkout, originals } = sides;
  const bySize = Map.groupBy(originals, ({ size }) => size);
  const copies: Raw[] = [];
  for (const path of paths) {
    await pace();
    const size = fileAt(checkout.cwd, path)?.size ?? 0;
    const suspects = size < LEAST_BYTES ? [] : (bySize.get(size) ?? []);
    const id = suspects.length > 0 && (await idOf(checkout.cwd, path));
    // A folder that was moved keeps its files' names, so this finds them without reading all the others.
    const name = path.slice(path.lastIndexOf('/') + 1);
    const likely = suspects.toSorted((a, b) => +b.path.endsWith(name) - +a.path.endsWith(name));
    for (const original of id ? likely.slice(0, MOST_COMPARED.files) : []) {
      if (!isPersonal(original.path) && fileAt(checkout.cwd, original.path)) continue;
      const sameIn = async (folder: string): Promise<boolean> =>
        (await idOf(folder, original.path)) === id;
      if (!(await sameIn(root)) && !(await sameIn(checkout.cwd))) continue;
      if (!revealsOriginal(sides, path, original.path)) continue;
      copies.push(path);
      break;
    }
  }
  return copies;
}

/** As for git's renames: the original is gone, and the new file has at least half of it. */
async function editedMoves(
  { root, checkout, originals }: Sides,
  added: readonly Raw[],
): Promise<Raw[]> {
  const gone: string[][] = [];
  for (const { path, size } of added.length > 0 ? originals : []) {
    await pace();
    if (size < LEAST_BYTES || size > MOST_COMPARED.bytes) continue;
    if (!isPersonal(path) || fileAt(checkout.cwd, path)) continue;
    if (gone.push(linesOf(root, path)) === MOST_COMPARED.files) break;
  }
  const moves: Raw[] = [];
  for (const path of gone.length > 0 ? added : []) {
    await pace();
    const own = new Set(linesOf(checkout.cwd, path));
    const sharesHalf = (lines: string[]): boolean =>
      lines.filter((line) => own.has(line)).join('').length * 2 > lines.join('').length;
    if (gone.some(sharesHalf)) moves.push(path);
  }
  return moves;
}

/** What git holds already is no secret, as when `.env` is still the same as `.env.example`. */
export async function movedAmong(sides: Sides, { added, edited }: Found): Promise<Raw[]> {
  const { checkout } = sides;
  const suspects = new Set([
    ...(await exactCopies(sides, [...added, ...edited])),
    ...(await editedMoves(sides, added)),
  ]);
  if (suspects.size === 0) return [];
  const entries = await pathsFrom(['ls-files', '-z', '--stage'], checkout);
  const ids = entries.map((entry) => entry.split(' ', 2)[1] ?? '');
  const known = new Set<string | undefined>(ids);
  const moved: Raw[] = [];
  for (const path of suspects)
    if (!known.has(await idOf(checkout.cwd, path, ids[0]?.length))) moved.push(path);
  return moved;
}
