import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { inEnglish, say, type Words } from '../contract/messages.ts';
import { keyOf } from '../contract/vocabulary.ts';
import { messageOf, needsUser, quote, Refusal } from '../core/refusal.ts';
import { isMarkdown, misnamedMarkdown } from './file-names.ts';
import { type Role, readRole, roleName } from './role-file.ts';

/** Stands for a role's name where the folder itself cannot be read. */
const EVERY_ROLE = '';

/** The built-in roles, and the user's Markdown files on top of them. */
export class Roles {
  readonly #builtIn: ReadonlyMap<string, Role>;
  readonly directory: string;
  readonly #warn: (message: string) => void;
  #roles: ReadonlyMap<string, Role>;
  /** Each file that could not be read, by name. */
  #problems: ReadonlyMap<string, Words> = new Map();

  constructor(builtInDirectory: string, directory: string, warn: (message: string) => void) {
    const roles = readdirSync(builtInDirectory)
      .filter(isMarkdown)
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

  get problems(): Words[] {
    return [...this.#problems.values()];
  }

  reload(): void {
    const roles = new Map(this.#builtIn);
    const problems = new Map<string, Words>();
    const skip = (name: string, path: string, cause: string): void => {
      problems.set(
        name,
        name === EVERY_ROLE
          ? `${path} was skipped: ${cause}. No task starts until it is mended.`
          : say('warn.role', { file: path, problem: cause, role: quote(name) }),
      );
    };
    const skipOnError = (name: string, path: string, read: () => void): void => {
      try {
        read();
      } catch (error) {
        skip(name, path, messageOf(error));
      }
    };
    skipOnError(EVERY_ROLE, this.directory, () => {
      const files = existsSync(this.directory) ? readdirSync(this.directory).sort() : [];
      for (const file of files.filter(isMarkdown)) {
        const [name, path] = [roleName(file), join(this.directory, file)];
        skipOnError(name, path, () => {
          if (roles.get(name)?.custom)
            throw new Error('another file has the same name but for case');
          roles.set(name, readRole(path, true, this.#builtIn.get(name)));
        });
      }
      for (const { file, meant } of misnamedMarkdown(files))
        skip(roleName(meant), join(this.directory, file), `rename it to ${meant}`);
    });
    // A child's prompt is built anew for each request, so one that is at work needs its last good role.
    for (const [name, role] of this.#roles)
      if (problems.has(name) || problems.has(EVERY_ROLE)) roles.set(name, role);
    for (const [name, problem] of problems)
      if (!isDeepStrictEqual(this.#problems.get(name), problem)) this.#warn(inEnglish(problem));
    this.#roles = roles;
    this.#problems = problems;
  }

  /** A broken file stops its role, even a built-in one: it may be what made that role read-only. */
  requireSound(name: string): void {
    this.reload();
    const problem = this.#problems.get(keyOf(name)) ?? this.#problems.get(EVERY_ROLE);
    if (problem) throw needsUser('bad_config', problem);
  }

  find(name: string): Role | undefined {
    return this.#roles.get(keyOf(name));
  }

  get(name: string): Role {
    return this.find(name) ?? this.refuse(name, [...this.#roles.values()]);
  }

  refuse(name: string, known: readonly Role[], problem = this.#problems.get(keyOf(name))): never {
    throw new Refusal(
      'unknown_role',
      `There is no role ${quote(name)}. ${problem ? `${inEnglish(problem)} ` : ''}` +
        `Use one of: ${known.map((role) => role.name).join(', ')}.`,
    );
  }
}
