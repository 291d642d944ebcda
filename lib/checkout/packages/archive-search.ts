/** A thread of its own, which finds words in the code that jars and zips hold. One jar may take seconds to unpack. */

import { hash } from 'node:crypto';
import { appendFileSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { parentPort, workerData } from 'node:worker_threads';
import { unzipSync } from 'fflate';
import { signatureOf, unlessUnreadable } from '../../system/entries.ts';
import { literally } from '../../system/secrets.ts';
import { contentsOf } from '../../system/write-whole.ts';

export interface ArchiveSearch {
  /** Archives, and folders that hold jars at any depth. */
  readonly places: readonly string[];
  readonly words: readonly string[];
  /** Gains a line for each archive, so that none is unpacked twice for these words. */
  readonly notesPath: string;
}

const ARCHIVE = /\.(jar|zip)$/;
const CODE = /\.(class|[cm]?js)$/;

const { places, words, notesPath }: ArchiveSearch = workerData;
const anyWord = new RegExp(`(?<!\\w)(${words.map(literally).join('|')})(?!\\w)`, 'g');
const notes = new Map(
  contentsOf(notesPath)
    .matchAll(/^(\w{40}) ([01]*)\.$/gm)
    .map(([, key, marks]) => [key, marks]),
);

/** A build in a container leaves folders there that only root can read. */
const archivesAt = (path: string): string[] =>
  ARCHIVE.test(path) && statSync(path, { throwIfNoEntry: false })?.isFile()
    ? [path]
    : (unlessUnreadable(() => readdirSync(path, { withFileTypes: true })) ?? [])
        .filter((entry) => entry.isDirectory() || entry.name.endsWith('.jar'))
        .filter(({ name }) => name !== '.git' && name !== 'node_modules')
        .flatMap(({ name }) => archivesAt(join(path, name)));

function codeIn(archive: string): Uint8Array[] {
  try {
    return Object.values(
      unzipSync(readFileSync(archive), { filter: ({ name }) => CODE.test(name) }),
    );
  } catch {
    // A download that broke off holds nothing that a test could load.
    return [];
  }
}

/** A 1 for each of the words that the archive has, and a 0 for each other. */
function marksOf(archive: string): string {
  const entry = statSync(archive, { throwIfNoEntry: false });
  const key = hash('sha1', JSON.stringify([archive, entry && signatureOf(entry), words]));
  const noted = notes.get(key);
  if (noted) return noted;
  const found = new Set(
    codeIn(archive).flatMap((bytes) => Buffer.from(bytes).toString('latin1').match(anyWord) ?? []),
  );
  const marks = words.map((word) => Number(found.has(word))).join('');
  appendFileSync(notesPath, `${key} ${marks}.\n`);
  return marks;
}

const all = [...new Set(places.flatMap(archivesAt))].map(marksOf);
parentPort?.postMessage(words.filter((_, index) => all.some((marks) => marks[index] === '1')));
