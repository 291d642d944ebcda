/** Where the user's layer of settings lives on each kind of host. */

import { existsSync, readFileSync } from 'node:fs';
import { rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import type { SettingsNamespace } from '@deepseek-ai/dsh-settings';
import { parse, stringify } from 'yaml';
import { dataDirectoryIn } from '../config/data-directory.ts';
import { parseLayer } from '../config/layers.ts';
import type { SettingsStore } from '../config/settings.ts';
import { privateDirectory } from '../store/database.ts';
import type { Context } from './host-types.ts';

const NAMESPACE = 'sisyphus';

/** The host's own `settings.yaml`. Its schema language only carries the section; zod judges it. */
export async function namespaceStore(ctx: Context, onChange: () => void): Promise<SettingsStore> {
  const { default: Schema } = await import('@deepseek-ai/schemastery');
  const where = `settings.yaml, section ${NAMESPACE}`;
  // A section that is refused at registration leaves no namespace in which to correct it.
  let isRegistered = false;
  const scope = ctx.settings.register(NAMESPACE as SettingsNamespace, Schema.dict(Schema.any()), {
    validate: (value) => void (isRegistered && parseLayer(value, where)),
  });
  isRegistered = true;
  ctx.effect(() => scope.watch(onChange));
  return { where, read: () => scope.get(), write: (layer) => scope.replace(layer) };
}

/** A section of the `settings.yaml` that older hosts keep, and that newer ones rename. */
export function legacySection(home: string, namespace: string): unknown {
  const path = ['settings.yaml', 'settings.yaml.imported']
    .map((name) => join(home, name))
    .find(existsSync);
  return path && parse(readFileSync(path, 'utf8'))?.[namespace];
}

/**
 * These hosts save settings by rewriting the patch row, which reloads the plugin and loses the
 * row's own values. So the layer has a file of its own, shared by every profile as it was before.
 */
export async function fileStore(home: string): Promise<SettingsStore> {
  const path = join(dataDirectoryIn(home), 'settings.yaml');
  return {
    where: path,
    read: () =>
      existsSync(path) ? parse(readFileSync(path, 'utf8')) : legacySection(home, NAMESPACE),
    async write(layer) {
      privateDirectory(dataDirectoryIn(home));
      const draft = `${path}.${crypto.randomUUID()}`;
      await writeFile(draft, stringify(layer), { mode: 0o600, flush: true });
      await rename(draft, path);
    },
  };
}
