/** One role's Markdown file: the plugin's own, the user's, a project's, or one written for Claude Code. */

import { readFileSync, statSync } from 'node:fs';
import { basename, extname } from 'node:path';
import { z } from 'zod';
import { type RoleBinding, roleBindingSchema } from '../contract/settings.ts';
import { ACCESSES, type Access, keyOf } from '../contract/vocabulary.ts';
import { quote } from '../core/refusal.ts';
import { head } from '../core/text/excerpt.ts';
import { type Document, readDocument } from './frontmatter.ts';
import { knownTools } from './tool-names.ts';
import { Faults } from './yaml/faults.ts';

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

const DESCRIPTION_CHARACTERS = 300;

const text = z.string().trim().min(1);
const sharedFields = {
  name: z.string().optional(),
  description: text.max(DESCRIPTION_CHARACTERS),
  access: z.string().trim().toLowerCase().pipe(z.enum(ACCESSES)),
  tools: names.optional(),
  skills: names.optional(),
};

const newRoleSchema = roleBindingSchema.safeExtend(sharedFields);
const overrideSchema = roleBindingSchema.safeExtend(z.object(sharedFields).partial().shape);
const projectRoleSchema = z.looseObject({
  ...sharedFields,
  description: text,
  access: sharedFields.access.optional(),
});

export const roleName = (file: string): string => keyOf(basename(file, extname(file)));

function requireName(name: string): string {
  if (NAME.test(name) && name !== 'sisyphus') return name;
  throw new Error('its name must be one word of letters, digits, "-" or "_", and not "sisyphus"');
}

function contentsOf(path: string, plainKey?: string): Document {
  if (statSync(path).size > MOST_BYTES)
    throw new Error(`it is over ${MOST_BYTES} bytes; shorten it`);
  return readDocument(readFileSync(path), plainKey);
}

type Given = Pick<Role, 'name' | 'description' | 'access' | 'tools' | 'skills' | 'binding'>;

function roleOf(given: Given, prompt: string | undefined): Omit<Role, 'custom'> {
  if (!prompt) throw new Error('it has no prompt below the frontmatter');
  const { tools, unknown = [] } = given.tools ? knownTools(given.tools) : {};
  return {
    ...given,
    prompt,
    description: given.description.replace(/\s+/g, ' '),
    tools: tools && given.skills ? [...tools, 'skill'] : tools,
    ignored: unknown.map((tool) => `the tool ${quote(tool)}`),
  };
}

/** A file that overrides a built-in role may leave out what it does not change. */
export function readRole(path: string, custom: boolean, builtIn?: Role): Role {
  const name = requireName(roleName(path));
  const { fields, body } = contentsOf(path);
  const refuse = (key: string, text: string): never => {
    throw new Faults([{ line: fields.lineOf([key]), text }]);
  };
  const {
    name: stated = name,
    description,
    access,
    tools,
    skills,
    ...binding
  } = builtIn
    ? { description: builtIn.description, access: builtIn.access, ...fields.read(overrideSchema) }
    : fields.read(newRoleSchema);
  if (keyOf(stated) !== name) refuse('name', `its name ${quote(stated)} differs from the file's`);
  const role = roleOf(
    { name, description, access, tools, skills, binding },
    body || builtIn?.prompt,
  );
  if (role.ignored?.length)
    refuse('tools', `${role.ignored.join(', ')} is not one that the host has`);
  return { ...role, custom };
}

/**
 * A project's role may come from an untrusted clone, so it cannot choose a model. As in Claude
 * Code, its `name` field wins over the file's name.
 */
export function readProjectRole(path: string): Role {
  const { fields, body } = contentsOf(path, 'description');
  const {
    name = roleName(path),
    description,
    access,
    tools: listed,
    skills,
    ...others
  } = fields.read(projectRoleSchema);
  const tools = listed?.join() === '*' ? undefined : listed;
  const writes =
    !tools || tools.some((tool) => /^(write|(multi)?edit|apply_patch)$/.test(keyOf(tool)));
  const role = roleOf(
    {
      name: requireName(keyOf(name)),
      tools,
      skills,
      binding: {},
      description: head(description.split('\\n')[0]?.trim() ?? '', DESCRIPTION_CHARACTERS - 1),
      access: access ?? (writes ? 'write' : 'read'),
    },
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
