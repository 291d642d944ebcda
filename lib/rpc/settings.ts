import { type Binding, parseLayer } from '../config/schema.ts';
import type { Runtime } from '../runtime/plugin.ts';
import type { SettingsView } from './contract.ts';

export function loadSettings({ settings, roles }: Runtime): SettingsView {
  settings.reload();
  roles.reload();
  return {
    settings: settings.user,
    defaults: settings.base,
    effective: settings.config,
    roles: roles.all.map(({ name, description, access, custom, binding }) => ({
      ...{ name, description, access, custom },
      model: binding.model,
    })),
    problems: [...(settings.problem ? [settings.problem] : []), ...roles.problems],
  };
}

export async function saveSettings(runtime: Runtime, input: unknown): Promise<SettingsView> {
  const layer = parseLayer(input, 'this save');
  runtime.roles.reload();
  for (const name of Object.keys(layer.roles ?? {})) runtime.roles.get(name);
  const bindings = (['roles', 'reviewModels'] as const).flatMap((key) =>
    Object.entries<Binding | undefined>(layer[key] ?? {}).map(([name, binding = {}]) => ({
      where: `${key}.${name}`,
      binding,
    })),
  );
  // No parent is at hand, so the catalogue's first model stands in for the one that it would lend.
  const [usual] = (await runtime.models.catalogue.list()).models;
  for (const { where, binding } of bindings) {
    if (usual)
      await runtime.models.resolve(where, binding, {
        provider: usual.provider,
        model: usual.model,
      });
  }
  await runtime.settings.save(layer);
  return loadSettings(runtime);
}
