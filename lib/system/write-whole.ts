/** Replaces a file in one rename, so that a reader or a crash meets the old text or the new, never a part. */

import { randomUUID } from 'node:crypto';
import { existsSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';

interface Options {
  readonly mode?: number;
  readonly flush?: boolean;
}

const draftOf = (path: string): string => `${path}.${randomUUID()}`;

export function writeWhole(
  path: string,
  data: string | Buffer,
  { mode = 0o600, flush }: Options = {},
): void {
  const draft = draftOf(path);
  writeFileSync(draft, data, { mode, flush });
  renameSync(draft, path);
}

/** For more than the thread should write in one go. */
export async function streamWhole(
  path: string,
  pieces: AsyncIterable<string | Buffer>,
): Promise<void> {
  const draft = draftOf(path);
  await writeFile(draft, pieces, { mode: 0o600 });
  await rename(draft, path);
}

/** Byte for byte, and empty if there is no such file. */
export const contentsOf = (path: string): string =>
  existsSync(path) ? readFileSync(path, 'latin1') : '';

/** `text` has one character for each byte, as `contentsOf` gives it. */
export function writeIfChanged(path: string, text: string): void {
  if (!existsSync(path) || contentsOf(path) !== text) writeWhole(path, Buffer.from(text, 'latin1'));
}
