import { isDeepStrictEqual } from 'node:util';
import { entryOf } from '../config/layers.ts';
import { Invalid, validate } from '../config/validation.ts';
import { coded } from '../contract/messages.ts';
import type { SettingsView } from '../contract/rpc.ts';
import type { Binding, RoleBinding } from '../contract/settings.ts';
import { layerSchema } from '../contract/settings.ts';
import { unknownProviders } from './admission/models.ts';
import type { App } from './app.ts';

export function loadSettings({ settings, roles }: App): SettingsView {
  settings.reload();
  const all = roles.all;
  const problems = [...(settings.problem ? [settings.problem] : []), ...roles.problems];
  return {
    settings: settings.user,
    defaults: settings.base,
    effective: settings.config,
    roles: all.map(({ name, description, access, custom, binding }) => ({
      name,
      description,
      access,
      custom,
      binding,
    })),
    rolesDirectory: roles.directory,
    sound: !settings.problem,
    problems,
    codedProblems: problems.map(coded),
  };
}

async function requireUsable({ models }: App, where: string, binding: Binding): Promise<void> {
  // A binding without a model runs on its parent's, and a save has no parent. So any listed model
  // that has the binding's effort stands in.
  const { models: all } = await models.catalogue.list();
  const usual =
    all.find(({ efforts }) => efforts.includes(binding.reasoningEffort ?? '')) ?? all[0];
  if (usual) await models.resolve(where, binding, { provider: usual.provider, model: usual.model });
}

/** Only changed bindings are judged: a role or provider that has gone must not block every save. */
export async function saveSettings(app: App, input: unknown): Promise<SettingsView> {
  const { settings, roles } = app;
  const layer = validate(layerSchema, input, {
    code: 'bad_config',
    title: 'Not saved',
    nextStep: 'Correct or clear that.',
  });
  settings.reload();
  roles.reload();
  for (const key of ['roles', 'reviewModels'] as const) {
    for (const [name, binding = {}] of Object.entries<RoleBinding | undefined>(layer[key] ?? {})) {
      if (isDeepStrictEqual(binding, entryOf(settings.user[key] ?? {}, name))) continue;
      if (key === 'roles') roles.get(name);
      await requireUsable(app, `${key}.${name}`, binding);
      if (binding.escalate) await requireUsable(app, `${key}.${name}.escalate`, binding.escalate);
    }
  }
  const added = Object.keys(layer.providerSlots ?? {}).filter(
    (name) => !entryOf(settings.user.providerSlots ?? {}, name),
  );
  const problem = unknownProviders(app, added);
  if (problem) throw new Invalid('bad_config', `Not saved: ${problem}`, ['providerSlots']);
  await settings.save(layer);
  return loadSettings(app);
}

export async function switchLessons({ settings }: App, enabled: boolean): Promise<string> {
  settings.reload();
  const { lessons: _, ...rest } = settings.user;
  await settings.save(enabled === settings.base.lessons ? rest : { ...rest, lessons: enabled });
  return `Lessons are ${enabled ? 'on' : 'off'}.`;
}
