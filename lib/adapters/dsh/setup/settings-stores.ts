/** The user's layer of settings on the hosts that keep it themselves. */

import type { SettingsNamespace } from '@deepseek-ai/dsh-settings';
import { NAMESPACE } from '../../../app/settings-store.ts';
import type { SettingsStore } from '../../../config/settings.ts';
import { readSettingsFile } from '../../../config/settings-file.ts';
import type { Context } from '../host-types.ts';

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
