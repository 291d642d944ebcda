/** Carries dsh-my-go's roles over: the models of each that has none here, and the user's own roles. */

import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import { entryOf } from '../../config/layers.ts';
import { validate } from '../../config/validation.ts';
import { type Binding, bindingSchema } from '../../contract/settings.ts';
import { keyOf } from '../../contract/vocabulary.ts';
import { isRecord } from '../../core/records.ts';
import { messageOf, quote } from '../../core/refusal.ts';
import { head } from '../../core/text/excerpt.ts';
import type { Importer, Report } from './context.ts';

const FIELDS = Object.keys(bindingSchema.shape);
const ROLE_NAME = /^[a-z][a-z-]{0,39}$/;
const DESCRIPTION_CHARACTERS = 120;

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

/** The roles are at the top level, among other settings, or under `agents` or `roles`. */
function entriesOf(section: Record<string, unknown>): Map<string, Record<string, unknown>> {
  const { agents, roles, ...top } = section;
  const all = [top, agents, roles].filter(isRecord).flatMap((layout) => Object.entries(layout));
  return new Map(all.flatMap(([name, value]) => (isRecord(value) ? [[keyOf(name), value]] : [])));
}

/** Every custom role of dsh-my-go may write. */
function importPersona({ roles }: Importer, name: string, persona: string): void {
  const path = join(roles.directory, `${name}.md`);
  const title = `The persona of ${quote(name)} was skipped`;
  if (!ROLE_NAME.test(name) || name === 'sisyphus')
    throw new Error(`${title}: no role here can have that name.`);
  if (roles.find(name))
    throw new Error(`${title}: that role has a prompt here. To replace it, write ${path}.`);
  const description = head(persona.split('\n')[0] ?? '', DESCRIPTION_CHARACTERS);
  const text = `---\n${stringify({ description, access: 'write' })}---\n\n${persona}\n`;
  mkdirSync(roles.directory, { recursive: true, mode: 0o700 });
  writeFileSync(path, text, { flag: 'wx', mode: 0o600 });
  roles.reload();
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
  const noteErrorOf = (step: () => void): void => {
    try {
      step();
    } catch (error) {
      problems.push(messageOf(error));
    }
  };
  for (const [name, fields] of entriesOf(section)) {
    const persona = typeof fields.persona === 'string' && fields.persona.trim();
    if (persona) noteErrorOf(() => importPersona(importer, name, persona));
    const value = filled(fields, FIELDS);
    if (isEmpty(value)) continue;
    noteErrorOf(() => {
      bindings[name] = bindingFor(importer, name, value);
    });
  }
  if (isRecord(section.usagePrices) && !isEmpty(section.usagePrices))
    problems.push('Its usagePrices were skipped. Set them under Prices in the Sisyphus settings.');
  const { length } = Object.keys(bindings);
  if (length > 0)
    await settings.save({ ...settings.user, roles: { ...bindings, ...settings.user.roles } });
  return { summary: `Imported the models of ${length} role(s) from dsh-my-go.`, problems };
}
