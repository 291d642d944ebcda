/** Imports what users of dsh-my-go bring along. Its files are only read. */

import { existsSync } from 'node:fs';
import { writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { isRecord } from '../../core/records.ts';
import { privateDirectory } from '../../store/files.ts';
import { hasCode } from '../../system/entries.ts';
import { importBindings } from './bindings.ts';
import type { Importer, Report } from './context.ts';
import { importTasks } from './tasks.ts';

/** The report is also the record that an import is complete. One that was cut off runs again. */
async function once(
  { dataDirectory, warnings }: Importer,
  name: string,
  run: () => Promise<Report> | undefined,
): Promise<void> {
  const path = join(dataDirectory, 'imports', `dsh-my-go-${name}.txt`);
  const report = !existsSync(path) && (await run());
  if (!report) return;
  const { summary, problems } = report;
  privateDirectory(dirname(path));
  try {
    await writeFile(path, [summary, ...problems, ''].join('\n'), { flag: 'wx', mode: 0o600 });
  } catch (error) {
    // Another host was quicker, and has told the user.
    if (hasCode(error, 'EEXIST')) return;
    throw error;
  }
  const [first] = problems;
  warnings.raise(
    path,
    first ? `${summary} ${problems.length} remark(s) are in ${path}. The first: ${first}` : summary,
  );
}

export function importLedger(importer: Importer): Promise<void> {
  const { ledgerPath } = importer.predecessor;
  return once(importer, 'ledger', () =>
    existsSync(ledgerPath) ? importTasks(importer, ledgerPath) : undefined,
  );
}

export function importSettings(importer: Importer): Promise<void> {
  return once(importer, 'settings', () => {
    // Saving replaces the user's layer, so one that cannot be read has to be mended first.
    const section = !importer.settings.problem && importer.predecessor.settings();
    return isRecord(section) ? importBindings(importer, section) : undefined;
  });
}
