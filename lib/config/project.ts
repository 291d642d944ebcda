/**
 * What a project sets for itself, in `.dsh/sisyphus/`. That comes with a clone, so it can name no
 * model, provider, budget, denied command or trusted folder.
 */

import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parseDocument, visit } from 'yaml';
import type { ProjectSettings } from '../contract/settings.ts';
import { projectSchema } from '../contract/settings.ts';
import { keyOf } from '../contract/vocabulary.ts';
import { messageOf, quote, Refusal } from '../core/refusal.ts';
import { DEFAULTS } from './layers.ts';
import { decodeText } from './text.ts';
import { isRecord, validate } from './validation.ts';

export const PROJECT_FOLDER = '.dsh/sisyphus';

const MOST_BYTES = 100_000;
const KEYS = Object.keys(projectSchema.shape);
const ALL_KEYS = new Map(Object.keys(DEFAULTS).map((key) => [keyOf(key), key]));

/** In the workspace, or the nearest folder above it up to the repository's `root`. */
export function projectFolderOf(workspace: string, root = workspace): string | undefined {
  const folder = join(workspace, PROJECT_FOLDER);
  if (existsSync(folder)) return folder;
  return workspace === root || dirname(workspace) === workspace
    ? undefined
    : projectFolderOf(dirname(workspace), root);
}

function fieldsIn(path: string): [string, unknown][] {
  const entry = statSync(path, { throwIfNoEntry: false });
  if (!entry?.isFile()) throw new Error('it is no file, or a link to none');
  if (entry.size > MOST_BYTES) throw new Error(`it is over ${MOST_BYTES} bytes`);
  const document = parseDocument(decodeText(readFileSync(path)));
  const [fault] = document.errors;
  if (fault) throw fault;
  // YAML drops a leading `!word`, and `! grep -q x file` would become the opposite command.
  visit(document, {
    Scalar(_, { tag }) {
      if (tag) throw new Error('a value begins with "!", which YAML drops; put it in quotes');
    },
  });
  const fields: unknown = document.toJS() ?? {};
  if (!isRecord(fields)) throw new Error('it must be a list of "key: value" lines');
  const named = Object.entries(fields).map(([key, value]): [string, unknown] => [
    ALL_KEYS.get(keyOf(key)) ?? key,
    value,
  ]);
  for (const [index, [key]] of named.entries()) {
    if (named.findIndex(([other]) => other === key) < index)
      throw new Error(`it sets ${key} twice`);
    if (KEYS.includes(key)) continue;
    const why = ALL_KEYS.has(keyOf(key))
      ? 'which only the user can set, in their own settings'
      : 'which is no setting';
    throw new Error(`it sets ${quote(key)}, ${why}`);
  }
  return named;
}

/** Read afresh each time. A file that cannot be read is refused: it may hold what must not be skipped. */
export function readProject(workspace: string, root?: string): ProjectSettings {
  const folder = projectFolderOf(workspace, root);
  if (!folder) return {};
  const path = join(folder, 'settings.yaml');
  const title = `Bad project settings in ${path}`;
  const nextStep = `Tell the user. A project may set ${KEYS.join(', ')}.`;
  if (!statSync(folder).isDirectory())
    throw new Refusal('bad_config', `${folder} must be a folder that holds settings.yaml.`);
  const names = readdirSync(folder);
  if (!names.includes('settings.yaml')) {
    const misnamed = names.find((name) => /^settings\.(ya?ml(\.txt)?|json)$/i.test(name));
    if (!misnamed) return {};
    throw new Refusal(
      'bad_config',
      `${join(folder, misnamed)} is not read. Rename it to settings.yaml.`,
    );
  }
  let fields: [string, unknown][];
  try {
    fields = fieldsIn(path);
  } catch (error) {
    const [cause] = messageOf(error).split(':\n');
    throw new Refusal('bad_config', `${title}: ${cause}. ${nextStep}`, { cause: error });
  }
  return validate(projectSchema, Object.fromEntries(fields), {
    code: 'bad_config',
    title,
    nextStep,
  });
}
