import { isDeepStrictEqual } from 'node:util';
import { entryOf } from '../config/layers.ts';
import { listPrice } from '../config/prices.ts';
import { Invalid, validate } from '../config/validation.ts';
import { coded, inEnglish } from '../contract/messages.ts';
import type { Api, SettingsView } from '../contract/rpc.ts';
import { type Binding, HOST_RUNNER, layerSchema, type RoleBinding } from '../contract/settings.ts';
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
    problems: problems.map(inEnglish),
    codedProblems: problems.map((each) => coded(each)),
  };
}

async function requireUsable(
  { models, runners }: App,
  where: string,
  binding: Binding,
): Promise<void> {
  const outside = binding.runner?.filter((name) => name !== HOST_RUNNER) ?? [];
  for (const name of outside) await runners.require(name);
  if (outside.length > 0) return;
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
      if (binding.escalate)
        await requireUsable(app, `${key}.${name}.escalate`, {
          ...binding.escalate,
          runner: binding.runner,
        });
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

export async function listModels({ models, clock }: App): Promise<Api['listModels'][1]> {
  const { models: all, failures } = await models.catalogue.list();
  return {
    failures,
    models: all.map((entry) => ({
      ...entry,
      price: listPrice(entry.provider, entry.model, clock.now()),
    })),
  };
}
