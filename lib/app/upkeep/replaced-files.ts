/** Tells the user, once, which of their ignored files an earlier version overwrote. */

import { existsSync, writeFileSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { quote } from '../../core/refusal.ts';
import type { Services } from '../../engine/job.ts';
import { namesOrNone } from '../../git/snapshots/prune.ts';
import { REPLACED } from '../../landing/journal/settle.ts';
import { entryAt, namesIn, type Raw, readable, toRaw } from '../../system/entries.ts';
import { pace } from '../../system/pace.ts';

const MOST_NAMED = 10;

async function* filesIn(root: string, folder: Raw = ''): AsyncGenerator<Raw> {
  for (const name of namesIn(root, folder).sort()) {
    await pace();
    const path = folder ? `${folder}/${name}` : name;
    if (entryAt(root, path)?.isDirectory()) yield* filesIn(root, path);
    else if (name !== '.DS_Store') yield path;
  }
}

export async function tellOfReplacedFiles(services: Services): Promise<void> {
  const { dataDirectory, treeLocks, warnings } = services;
  const folder = join(dataDirectory, REPLACED);
  const [list, told] = [`${folder}.txt`, `${folder}.told`];
  if (existsSync(told)) return;
  // A journal that the earlier version left may hold more of them. Another chore reports its failure.
  await treeLocks.settleAll().catch(() => {});
  const paths = new Set<string>();
  const rows: string[] = [];
  for (const receipt of await namesOrNone(folder)) {
    const landing = entryAt(folder, toRaw(receipt));
    if (!landing?.isDirectory()) continue;
    for await (const path of filesIn(join(folder, receipt))) {
      paths.add(readable(path));
      rows.push(
        `${landing.mtime.toISOString()}\t${readable(path)}\t${join(folder, receipt, readable(path))}\n`,
      );
    }
  }
  if (rows.length === 0) return;
  await writeFile(list, rows.sort().join(''), { mode: 0o600 });
  // A host that started at the same time may have been quicker.
  if (existsSync(told)) return;
  const named = [...paths].slice(0, MOST_NAMED).map(quote).join(', ');
  const more = paths.size > MOST_NAMED ? ` and ${paths.size - MOST_NAMED} more` : '';
  warnings.raise(
    folder,
    `An earlier version of dsh-sisyphus let tasks overwrite files of yours that git ignores: ${named}${more}. ` +
      `Your versions are kept in ${folder}, and ${list} lists each with its time and its copy. ` +
      'Copy back any that you need. This is said only once.',
  );
  writeFileSync(told, '', { mode: 0o600 });
}
