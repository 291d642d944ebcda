/** The latest tree on which a project's commands have passed, and the failures that were excused there. */

import { hash } from 'node:crypto';
import { mkdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { z } from 'zod';
import type { Repository } from '../../git/repository.ts';
import { writeWhole } from '../../system/write-whole.ts';

/** A test may also rot for good, as with a certificate that expires. */
const KEPT_MS = 86_400_000;

const lastPassSchema = z.object({
  at: z.number(),
  tree: z.string(),
  excuses: z.array(z.string()),
  /** Digests of the failures and skips that have been looked into, and of the adjustments that were tried. */
  tried: z.array(z.string()),
});
export type LastPass = z.infer<typeof lastPassSchema>;

const folderIn = ({ shadow }: Repository): string => join(shadow.directory, 'passes');

const pathOf = (repository: Repository, key: string): string =>
  join(folderIn(repository), hash('sha1', key));

export function lastPassOf(repository: Repository, key: string, now: number): LastPass | undefined {
  const path = pathOf(repository, key);
  if (!statSync(path, { throwIfNoEntry: false })?.size) return undefined;
  // One that another version wrote must not keep changes out. Without it, every excuse is looked into anew.
  const { data: last } = lastPassSchema.safeParse(JSON.parse(readFileSync(path, 'utf8')));
  return last && now - last.at < KEPT_MS ? last : undefined;
}

export function rememberPass(repository: Repository, key: string, pass: LastPass): void {
  mkdirSync(folderIn(repository), { recursive: true, mode: 0o700 });
  writeWhole(pathOf(repository, key), JSON.stringify(pass));
}

export const forgetPasses = (repository: Repository): void =>
  rmSync(folderIn(repository), { recursive: true, force: true });
