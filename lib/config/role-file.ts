/** One role's Markdown file: the plugin's own, the user's, a project's, or one written for Claude Code. */

import { readFileSync, statSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { z } from 'zod';
import type { RoleBinding } from '../contract/settings.ts';
import { roleBindingSchema } from '../contract/settings.ts';
import type { Access } from '../contract/vocabulary.ts';
import { ACCESSES, keyOf } from '../contract/vocabulary.ts';
import { quote } from '../core/refusal.ts';
import { head } from '../core/text/excerpt.ts';
import { readDocument } from './frontmatter.ts';
import { hostTools } from './tool-names.ts';
import { isRecord, validate } from './validation.ts';

export interface Role {
  readonly name: string;
  readonly description: string;
  readonly access: Access;
  readonly prompt: string;
  /** From the role's file; the settings override it. */
  readonly binding: RoleBinding;
  readonly custom: boolean;
  readonly isOfProject?: true;
  /** The only tools of the host, and the only skills, that its children get. Absent means all. */
  readonly tools?: readonly string[];
  readonly skills?: readonly string[];
  /** What its file asks for that has no effect. */
  readonly ignored?: readonly string[];
}

const MOST_BYTES = 50_000;
const NAME = /^\p{L}[\p{L}\p{N}_-]{0,39}$/u;

const names = z.preprocess(
  (value) =>
    typeof value === 'string' ? value.split(/,(?![^(]*\))/).filter((name) => name.trim()) : value,
  z.array(z.string().trim().min(1)).max(100),
);

const fieldsSchema = z.strictObject({
  tools: names.optional(),
  skills: names.optional(),
  ...roleBindingSchema.shape,
  name: z.string().optional(),
  description: z.string().trim().min(1).max(300),
  access: z.string().trim().toLowerCase().pipe(z.enum(ACCESSES)),
});

const FIELD_NAMES = new Map(Object.keys(fieldsSchema.shape).map((key) => [keyOf(key), key]));

export const isMarkdown = (file: string): boolean =>
  extname(file).toLowerCase() === '.md' && !file.startsWith('.');

export const roleName = (file: string): string => keyOf(basename(file, extname(file)));

const SUBJECT = { code: 'bad_config', title: 'bad frontmatter', nextStep: 'Correct that' } as const;
const DESCRIPTION_CHARACTERS = 300;

function requireName(name: string): string {
  if (NAME.test(name) && name !== 'sisyphus') return name;
  throw new Error('its name must be one word of letters, digits, "-" or "_", and not "sisyphus"');
}

function contentsOf(
  path: string,
  plainKey?: string,
): { fields: Record<string, unknown>; body: string } {
  if (statSync(path).size > MOST_BYTES)
    throw new Error(`it is over ${MOST_BYTES} bytes; shorten it`);
  const { fields, body } = readDocument(readFileSync(path), plainKey);
  if (!isRecord(fields)) throw new Error('its frontmatter must be a list of "key: value" lines');
  const given = Object.entries(fields).map(([key, value]) => [
    FIELD_NAMES.get(keyOf(key)) ?? key,
    value,
  ]);
  return { fields: Object.fromEntries(given), body };
}

function roleOf(
  name: string,
  fields: Record<string, unknown>,
  prompt: string | undefined,
): Omit<Role, 'custom'> {
  const {
    description,
    access,
    name: _,
    tools: listed,
    skills,
    ...rest
  } = validate(fieldsSchema, fields, SUBJECT);
  if (!prompt) throw new Error('it has no prompt below the frontmatter');
  const { tools, unknown = [] } = listed ? hostTools(listed) : {};
  return {
    ...{ name, access, prompt, skills, description: description.replace(/\s+/g, ' ') },
    tools: tools && skills ? [...tools, 'skill'] : tools,
    binding: validate(roleBindingSchema, rest, SUBJECT),
    ignored: unknown.map((tool) => `the tool ${quote(tool)}`),
  };
}

/** A file that overrides a built-in role may leave out what it does not change. */
export function readRole(path: string, custom: boolean, builtIn?: Role): Role {
  const name = requireName(roleName(path));
  const { fields, body } = contentsOf(path);
  const stated = fields.name ?? name;
  if (typeof stated === 'string' && keyOf(stated) !== name)
    throw new Error(`its name ${quote(stated)} differs from the file's`);
  const { description, access, prompt } = builtIn ?? {};
  return { ...roleOf(name, { description, access, ...fields }, body || prompt), custom };
}

/** It comes with a clone, so it chooses no model. As in Claude Code, `name` counts and not the file's. */
export function readProjectRole(path: string): Role {
  const { fields, body } = contentsOf(path, 'description');
  const { name = roleName(path), description, access, tools: given, skills, ...others } = fields;
  const tools = given === '*' ? undefined : given;
  const listed = names.safeParse(tools).data;
  const writes =
    !listed || hostTools(listed).tools.some((tool) => tool === 'write' || tool === 'edit');
  const short =
    typeof description === 'string'
      ? head(description.split('\\n')[0]?.trim() ?? '', DESCRIPTION_CHARACTERS - 1)
      : description;
  const role = roleOf(
    requireName(keyOf(String(name))),
    { description: short, access: access ?? (writes ? 'write' : 'read'), tools, skills },
    body,
  );
  const keys = Object.entries(others).filter(
    ([key, value]) => !(key === 'model' && value === 'inherit'),
  );
  return {
    ...role,
    custom: true,
    isOfProject: true,
    ignored: [...keys.map(([key]) => `the key ${quote(key)}`), ...(role.ignored ?? [])],
  };
}
