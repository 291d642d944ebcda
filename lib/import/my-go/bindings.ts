/** Carries dsh-my-go's choice of models over, for each role that has none here. */

import { entryOf } from '../../config/layers.ts';
import { isRecord, validate } from '../../config/validation.ts';
import type { Binding } from '../../contract/settings.ts';
import { bindingSchema } from '../../contract/settings.ts';
import { keyOf } from '../../contract/vocabulary.ts';
import { messageOf, quote } from '../../core/refusal.ts';
import type { Importer, Report } from './importer.ts';

const FIELDS = Object.keys(bindingSchema.shape);

/** An empty field is one that was never set. */
function filled(value: unknown, fields: readonly string[]): unknown {
  if (!isRecord(value)) return value;
  const entries = fields.flatMap((field) => {
    const item = value[field];
    if (!Array.isArray(item)) return (item ?? '') === '' ? [] : [[field, item]];
    const items = item.map((each) => filled(each, ['provider', 'model']));
    return items.length > 0 ? [[field, items]] : [];
  });
  return Object.fromEntries(entries);
}

const isEmpty = (value: unknown): boolean => isRecord(value) && Object.keys(value).length === 0;

/** Later versions moved the roles under `roles`, and other settings lie beside them. */
function entriesOf(section: Record<string, unknown>): Map<string, unknown> {
  const { roles, ...top } = section;
  const all = [
    ...Object.entries(top).filter(([, value]) => isRecord(value)),
    ...Object.entries(isRecord(roles) ? roles : {}),
  ];
  return new Map(
    all
      .map(([name, value]) => [keyOf(name), filled(value ?? {}, FIELDS)] as const)
      .filter(([, value]) => !isEmpty(value)),
  );
}

function bindingFor({ roles, settings }: Importer, name: string, value: unknown): Binding {
  const title = `The role ${quote(name)} was skipped`;
  const role = roles.find(name);
  if (!role) {
    const next =
      name === 'sisyphus'
        ? "The orchestrator runs on the session's model."
        : `Define it in dsh-sisyphus/roles/${name}.md, with these fields: ${JSON.stringify(value)}`;
    throw new Error(`${title}: there is no such role here. ${next}`);
  }
  if (!isEmpty(role.binding) || entryOf(settings.config.roles, name))
    throw new Error(`${title}: your own setting for it stands.`);
  const nextStep = 'Set it in the Sisyphus settings.';
  return validate(bindingSchema, value, { code: 'bad_config', title, nextStep });
}

export async function importBindings(
  importer: Importer,
  section: Record<string, unknown>,
): Promise<Report> {
  const { settings } = importer;
  const problems: string[] = [];
  const bindings: Record<string, Binding> = {};
  for (const [name, value] of entriesOf(section)) {
    try {
      bindings[name] = bindingFor(importer, name, value);
    } catch (error) {
      problems.push(messageOf(error));
    }
  }
  const { length } = Object.keys(bindings);
  if (length > 0)
    await settings.save({ ...settings.user, roles: { ...bindings, ...settings.user.roles } });
  return { summary: `Imported the models of ${length} role(s) from dsh-my-go.`, problems };
}
