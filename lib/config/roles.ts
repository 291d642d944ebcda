import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { keyOf } from '../contract/vocabulary.ts';
import { messageOf, quote, Refusal } from '../core/refusal.ts';
import type { Role } from './role-file.ts';
import { isMarkdown, readRole, roleName } from './role-file.ts';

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
          const role = readRole(path, true, this.#builtIn.get(name));
          if (role.ignored?.length)
            throw new Error(`${role.ignored.join(', ')} is not one that the host has`);
          roles.set(name, role);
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
    return this.find(name) ?? this.refuse(name, [...this.#roles.values()]);
  }

  refuse(name: string, known: readonly Role[], problem = this.#problems.get(keyOf(name))): never {
    throw new Refusal(
      'unknown_role',
      `There is no role ${quote(name)}. ${problem ? `${problem} ` : ''}` +
        `Use one of: ${known.map((role) => role.name).join(', ')}.`,
    );
  }
}
