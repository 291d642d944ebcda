import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { basename, extname, join } from 'node:path';
import { z } from 'zod';
import type { RoleBinding } from '../contract/settings.ts';
import { roleBindingSchema } from '../contract/settings.ts';
import { ACCESSES, type Access, keyOf } from '../contract/vocabulary.ts';
import { messageOf, quote, Refusal } from '../core/refusal.ts';
import { readDocument } from './frontmatter.ts';
import { isRecord, validate } from './validation.ts';

export interface Role {
  readonly name: string;
  readonly description: string;
  readonly access: Access;
  readonly prompt: string;
  /** From the role's file; the settings override it. */
  readonly binding: RoleBinding;
  readonly custom: boolean;
}

const MOST_BYTES = 50_000;
const NAME = /^\p{L}[\p{L}\p{N}_-]{0,39}$/u;

const fieldsSchema = z.strictObject({
  ...roleBindingSchema.shape,
  name: z.string().optional(),
  description: z.string().trim().min(1).max(300),
  access: z.string().trim().toLowerCase().pipe(z.enum(ACCESSES)),
});

const FIELD_NAMES = new Map(Object.keys(fieldsSchema.shape).map((key) => [keyOf(key), key]));

const isMarkdown = (file: string): boolean =>
  extname(file).toLowerCase() === '.md' && !file.startsWith('.');

const roleName = (file: string): string => keyOf(basename(file, extname(file)));

/** A file that overrides a built-in role may leave out what it does not change. */
function readRole(path: string, custom: boolean, builtIn?: Role): Role {
  const name = roleName(path);
  if (!NAME.test(name) || name === 'sisyphus') {
    throw new Error('its name must be one word of letters, digits, "-" or "_", and not "sisyphus"');
  }
  if (statSync(path).size > MOST_BYTES)
    throw new Error(`it is over ${MOST_BYTES} bytes; shorten it`);
  const { fields, body } = readDocument(readFileSync(path));
  if (!isRecord(fields)) throw new Error('its frontmatter must be a list of "key: value" lines');
  const given = Object.entries(fields).map(([key, value]) => [
    FIELD_NAMES.get(keyOf(key)) ?? key,
    value,
  ]);
  const subject = {
    code: 'bad_config',
    title: 'bad frontmatter',
    nextStep: 'Correct that',
  } as const;
  const {
    description,
    access,
    name: stated = name,
    ...rest
  } = validate(
    fieldsSchema,
    { description: builtIn?.description, access: builtIn?.access, ...Object.fromEntries(given) },
    subject,
  );
  if (keyOf(stated) !== name) throw new Error(`its name ${quote(stated)} differs from the file's`);
  const prompt = body || builtIn?.prompt;
  if (!prompt) throw new Error('it has no prompt below the frontmatter');
  const binding = validate(roleBindingSchema, rest, subject);
  return { name, description: description.replace(/\s+/g, ' '), access, prompt, binding, custom };
}

/** The built-in roles, and the user's Markdown files on top of them. */
export class Roles {
  readonly #builtIn: ReadonlyMap<string, Role>;
  readonly directory: string;
  readonly #warn: (message: string) => void;
  #roles: ReadonlyMap<string, Role>;
  /** Each file that could not be read, by name. */
  #problems: ReadonlyMap<string, string> = new Map();

  constructor(builtInDirectory: string, directory: string, warn: (message: string) => void) {
    const roles = readdirSync(builtInDirectory)
      .sort()
      .map((file) => readRole(join(builtInDirectory, file), false));
    this.#builtIn = new Map(roles.map((role) => [role.name, role]));
    this.#roles = this.#builtIn;
    this.directory = directory;
    this.#warn = warn;
    this.reload();
  }

  /** Read afresh: the host builds a prompt before it announces the step, too early for a reload. */
  get all(): Role[] {
    this.reload();
    return [...this.#roles.values()];
  }

  get problems(): string[] {
    return [...this.#problems.values()];
  }

  reload(): void {
    const roles = new Map(this.#builtIn);
    const problems = new Map<string, string>();
    const attempt = (name: string, path: string, read: () => void): void => {
      try {
        read();
      } catch (error) {
        const problem = `${path} was skipped: ${messageOf(error)}.`;
        problems.set(name, problem);
        if (this.#problems.get(name) !== problem) this.#warn(problem);
      }
    };
    attempt('', this.directory, () => {
      const files = existsSync(this.directory) ? readdirSync(this.directory) : [];
      for (const file of files.filter(isMarkdown).sort()) {
        const [name, path] = [roleName(file), join(this.directory, file)];
        attempt(name, path, () => {
          if (roles.get(name)?.custom)
            throw new Error('another file has the same name but for case');
          roles.set(name, readRole(path, true, this.#builtIn.get(name)));
        });
      }
    });
    this.#roles = roles;
    this.#problems = problems;
  }

  find(name: string): Role | undefined {
    return this.#roles.get(keyOf(name));
  }

  get(name: string): Role {
    const role = this.find(name);
    if (role) return role;
    const problem = this.#problems.get(keyOf(name));
    throw new Refusal(
      'unknown_role',
      `There is no role ${quote(name)}. ${problem ? `${problem} ` : ''}` +
        `Use one of: ${[...this.#roles.keys()].join(', ')}.`,
    );
  }
}
