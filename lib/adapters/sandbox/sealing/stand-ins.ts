/**
 * A program may pass over an `.env` that it cannot read, and a test then pass idly. So a stand-in takes the place
 * of each file that is hidden, and its time of access tells whether a command has read it.
 */

import { mkdtempSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { signatureOf, unlessUnreadable } from '../../../system/entries.ts';
import { pace } from '../../../system/pace.ts';

const TEXT = '# Checks do not get this file, which holds a secret.\n';
const PREFIX = 'dsh-sisyphus-run-';

/** Changes when the file is read, or when its times are set back. */
function stampOf(file: string): string {
  const entry = statSync(file);
  return `${entry.atimeMs} ${signatureOf(entry)}`;
}

function put(file: string, text = TEXT): string {
  writeFileSync(file, text, { mode: 0o600 });
  utimesSync(file, 0, new Date());
  return stampOf(file);
}

/** A disk may be mounted with `noatime`. */
export function notesReads(place: string): boolean {
  let folder: string | undefined;
  try {
    folder = mkdtempSync(join(place, PREFIX));
    const file = join(folder, 'probe');
    const before = put(file);
    readFileSync(file);
    return stampOf(file) !== before;
  } catch {
    // Whatever the cause, the next place may serve.
    return false;
  } finally {
    if (folder) rmSync(folder, { recursive: true });
  }
}

/** `work` gets the stand-in of each path that is a file, with its text if one is given. `missed` are the paths whose stand-ins it has read. */
export async function withStandIns<Result>(
  place: string | undefined,
  texts: ReadonlyMap<string, string | undefined>,
  work: (standIns: ReadonlyMap<string, string>) => Promise<Result>,
): Promise<Result & { missed?: string[] }> {
  const [standIns, stamps] = [new Map<string, string>(), new Map<string, string>()];
  const folder = place && texts.size > 0 && mkdtempSync(join(place, PREFIX));
  if (!folder) return { ...(await work(standIns)), missed: undefined };
  try {
    for (const [path, text] of texts) {
      await pace();
      if (!unlessUnreadable(() => statSync(path).isFile())) continue;
      const file = join(folder, String(standIns.size));
      standIns.set(path, file);
      stamps.set(file, put(file, text));
    }
    const result = await work(standIns);
    const missed = [...standIns].filter(([, file]) => stampOf(file) !== stamps.get(file));
    return { ...result, missed: missed.length > 0 ? missed.map(([path]) => path) : undefined };
  } finally {
    rmSync(folder, { recursive: true, force: true });
  }
}
