/** Where dsh-my-go's settings are, which depends on the host that it last ran on. */

import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { decodeText } from '../../config/text.ts';
import { isRecord } from '../../core/records.ts';
import { messageOf } from '../../core/refusal.ts';

/** Its data folder, its settings namespace, its patch row and its preset all have this name. */
export const MY_GO = 'dsh-my-go';
const PATCH = 'cordis.patch.yml';

function contentsOf(path: string): unknown {
  if (!existsSync(path)) return undefined;
  const bytes = readFileSync(path);
  // A broken file that is not about dsh-my-go is no concern of the import.
  if (!bytes.includes(MY_GO)) return undefined;
  try {
    return parse(decodeText(bytes), { logLevel: 'error' });
  } catch (cause) {
    throw new Error(`${path} cannot be read: ${messageOf(cause).split(':\n')[0]}`, { cause });
  }
}

function sectionIn(path: string): unknown {
  const contents = contentsOf(path);
  return isRecord(contents) ? contents[MY_GO] : undefined;
}

const recordsIn = (list: unknown): Record<string, unknown>[] =>
  Array.isArray(list) ? list.filter(isRecord) : [];

/** As in the host, a later row's `config` replaces an earlier one's. */
const rowIn = (path: string): unknown =>
  recordsIn(contentsOf(path))
    .flatMap((row) => [row, ...recordsIn(row.insert)])
    .findLast(({ id, config }) => id === MY_GO && isRecord(config))?.config;

/** The settings page exists in `web`, so that is where most people set their models. */
function patchesIn(home: string): string[] {
  const folder = join(home, 'profiles');
  const profiles = new Set(['web', ...(existsSync(folder) ? readdirSync(folder).sort() : [])]);
  return [join(home, PATCH), ...[...profiles].map((profile) => join(folder, profile, PATCH))];
}

/**
 * Hosts before 0.1.7 keep them in `settings.yaml`. Later ones rename that file, move the section to
 * the profile's patch row, and save changes there, so the renamed file comes last.
 */
export function myGoSettingsIn(home: string): unknown {
  return (
    sectionIn(join(home, 'settings.yaml')) ??
    patchesIn(home).values().map(rowIn).find(isRecord) ??
    sectionIn(join(home, 'settings.yaml.imported'))
  );
}
