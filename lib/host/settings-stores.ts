/** Where the user's layer of settings lives on each kind of host. */

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { SettingsNamespace } from '@deepseek-ai/dsh-settings';
import { dataDirectoryIn } from '../config/data-directory.ts';
import { misnamedSettings } from '../config/file-names.ts';
import type { SettingsStore } from '../config/settings.ts';
import { readSettingsFile, writeSettingsFile } from '../config/settings-file.ts';
import type { Layer } from '../contract/settings.ts';
import { privateDirectory } from '../store/files.ts';
import type { Context } from './host-types.ts';

const NAMESPACE = 'sisyphus';

/** The host's own `settings.yaml`. Its schema language only carries the section; zod judges it. */
export async function namespaceStore(ctx: Context, onChange: () => void): Promise<SettingsStore> {
  const { default: Schema } = await import('@deepseek-ai/schemastery');
  const scope = ctx.settings.register(NAMESPACE as SettingsNamespace, Schema.dict(Schema.any()));
  ctx.effect(() => scope.watch(onChange));
  const path = ctx.settings.documentPath;
  return {
    where: path ?? `the host's settings, section ${NAMESPACE}`,
    // The host garbles other encodings, passes over a broken file in silence, and knows no lines.
    read: () => (path ? readSettingsFile(path, NAMESPACE) : scope.get()),
    write: (layer) => scope.replace(layer),
  };
}

/** The `settings.yaml` that older hosts keep, and that newer ones rename. */
const legacySettingsIn = (home: string): string | undefined =>
  ['settings.yaml', 'settings.yaml.imported'].map((name) => join(home, name)).find(existsSync);

/**
 * These hosts save settings by rewriting the patch row, which reloads the plugin and loses the
 * row's own values. So the layer has a file of its own, shared by every profile as it was before.
 */
export async function fileStore(home: string): Promise<SettingsStore> {
  const directory = dataDirectoryIn(home);
  const path = join(directory, 'settings.yaml');
  function read(): Layer {
    if (existsSync(path)) return readSettingsFile(path);
    const misnamed = existsSync(directory) && misnamedSettings(readdirSync(directory));
    if (misnamed)
      throw new Error(`${join(directory, misnamed)} is not read. Rename it to settings.yaml.`);
    const legacy = legacySettingsIn(home);
    return legacy ? readSettingsFile(legacy, NAMESPACE) : {};
  }
  return {
    where: path,
    read,
    async write(layer) {
      privateDirectory(directory);
      writeSettingsFile(path, layer);
    },
  };
}
