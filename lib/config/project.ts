/**
 * A project's own settings, in `.dsh/sisyphus/`. They may come from an untrusted clone, so they can
 * name no model, provider, budget, denied command or trusted folder.
 */

import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { type ProjectSettings, projectSchema } from '../contract/settings.ts';
import { keyOf } from '../contract/vocabulary.ts';
import { messageOf, needsUser, quote, Refusal } from '../core/refusal.ts';
import { misnamedSettings } from './file-names.ts';
import { DEFAULTS } from './layers.ts';
import { decodeText } from './text.ts';
import { Yaml } from './yaml/read.ts';

export const PROJECT_FOLDER = '.dsh/sisyphus';

const MOST_BYTES = 100_000;
const ALL_KEYS = new Map(Object.keys(DEFAULTS).map((key) => [keyOf(key), key]));

/** In the workspace, or the nearest folder above it up to the repository's `root`. */
export function projectFolderOf(workspace: string, root = workspace): string | undefined {
  const folder = join(workspace, PROJECT_FOLDER);
  if (existsSync(folder)) return folder;
  return workspace === root || dirname(workspace) === workspace
    ? undefined
    : projectFolderOf(dirname(workspace), root);
}

function whyNot(key: string): string | undefined {
  const known = ALL_KEYS.get(keyOf(key));
  if (!known || known in projectSchema.shape) return undefined;
  return `it sets ${quote(known)}, which only the user can set, in their own settings`;
}

function settingsIn(path: string): ProjectSettings {
  const entry = statSync(path, { throwIfNoEntry: false });
  if (!entry?.isFile()) throw new Error('it is no file, or a link to none');
  if (entry.size > MOST_BYTES) throw new Error(`it is over ${MOST_BYTES} bytes`);
  return Yaml.parse(decodeText(readFileSync(path))).read(projectSchema, { whyNot });
}

/** Read afresh each time. A file that cannot be read is refused: it may hold what must not be skipped. */
export function readProject(workspace: string, root?: string): ProjectSettings {
  const folder = projectFolderOf(workspace, root);
  if (!folder) return {};
  const path = join(folder, 'settings.yaml');
  if (!statSync(folder).isDirectory())
    throw new Refusal('bad_config', `${folder} must be a folder that holds settings.yaml.`);
  const names = readdirSync(folder);
  if (!names.includes('settings.yaml')) {
    const misnamed = misnamedSettings(names);
    if (!misnamed) return {};
    throw new Refusal(
      'bad_config',
      `${join(folder, misnamed)} is not read. Rename it to settings.yaml.`,
    );
  }
  try {
    return settingsIn(path);
  } catch (cause) {
    throw needsUser(
      'bad_config',
      `Bad project settings in ${path}: ${messageOf(cause)}. Correct or remove that.`,
    );
  }
}
