/** The user's layer of settings in a file of our own, which the command line and newer hosts share. */

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { dataDirectoryIn } from '../config/data-directory.ts';
import { misnamedSettings } from '../config/file-names.ts';
import type { SettingsStore } from '../config/settings.ts';
import { readSettingsFile, writeSettingsFile } from '../config/settings-file.ts';
import type { Layer } from '../contract/settings.ts';
import { privateDirectory } from '../store/files.ts';

/** The plugin's section in an older host's `settings.yaml`. */
export const NAMESPACE = 'sisyphus';

/** The `settings.yaml` that older hosts keep, and that newer ones rename. */
const legacySettingsIn = (home: string): string | undefined =>
  ['settings.yaml', 'settings.yaml.imported'].map((name) => join(home, name)).find(existsSync);

/**
 * Newer hosts save settings by rewriting the patch row, which reloads the plugin and loses the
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
