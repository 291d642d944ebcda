/**
 * Remembers which needs the user's own packages meet. Their manifests cannot tell: a change may have
 * landed, or a branch been checked out, since they last installed.
 */

import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, readFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Repository } from '../../git/repository.ts';
import { toRaw } from '../../system/entries.ts';
import { writeIfChanged } from '../../system/write-whole.ts';
import type { FileNeed, Installed, Project } from './ecosystem.ts';

const baselineSchema = z.object({
  signature: z.string().optional(),
  needs: z.array(
    z.object({
      file: z.string(),
      text: z.string(),
      name: z.string().optional(),
      option: z.string().optional(),
    }),
  ),
});
type Baseline = z.infer<typeof baselineSchema>;

const idOf = ({ file, option, text }: FileNeed): string => `${file}\0${option}\0${text}`;

export function without(needs: readonly FileNeed[], others: readonly FileNeed[]): FileNeed[] {
  const ids = new Set(others.map(idOf));
  return needs.filter((need) => !ids.has(idOf(need)));
}

async function load(file: string): Promise<Baseline | undefined> {
  if (!existsSync(file)) return undefined;
  const text = await readFile(file, 'utf8');
  try {
    return baselineSchema.parse(JSON.parse(text));
  } catch {
    // A power cut may have emptied the file. With no need known to be met, the manager is asked.
    return { needs: [] };
  }
}

/** `project` is the user's own. When it is first seen, its packages are taken to be up to date. */
export async function needsMet(
  { shadow }: Repository,
  { ecosystem, folder, needs }: Project,
  { signature, has }: Installed,
): Promise<readonly FileNeed[]> {
  const file = join(shadow.directory, 'packages', `${ecosystem.name}-${hash('sha1', folder)}.json`);
  const earlier = await load(file);
  if (signature !== undefined && signature === earlier?.signature) return earlier.needs;
  // They may have installed something else, and still lack what has landed.
  const unmet = without(needs, earlier?.needs ?? needs).filter(
    (each) => !has(each, earlier?.signature),
  );
  const met = without(needs, unmet);
  await mkdir(dirname(file), { recursive: true, mode: 0o700 });
  writeIfChanged(file, toRaw(JSON.stringify({ signature, needs: met })));
  return met;
}
