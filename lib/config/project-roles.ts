/** The roles that a session can use: the built-in ones, the user's, and then its project's. */

import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { keyOf } from '../contract/vocabulary.ts';
import { messageOf, quote } from '../core/refusal.ts';
import type { Warnings } from '../core/warnings.ts';
import { isMarkdown, misnamedMarkdown } from './file-names.ts';
import { type Role, readProjectRole, roleName } from './role-file.ts';
import type { Roles } from './roles.ts';

const MOST_FILES = 100;

export interface RoleSet {
  readonly all: readonly Role[];
  find(name: string): Role | undefined;
  get(name: string): Role;
}

interface Found {
  readonly roles: Role[];
  /** By role name: files that were skipped, and what was ignored in the others. */
  readonly problems: Map<string, string>;
}

function readFolder(folder: string, taken: readonly Role[]): Found {
  const found: Found = { roles: [], problems: new Map() };
  const names = statSync(folder, { throwIfNoEntry: false })?.isDirectory()
    ? readdirSync(folder).sort()
    : [];
  const files = names.filter(isMarkdown);
  for (const { file, meant } of misnamedMarkdown(names).slice(0, MOST_FILES))
    found.problems.set(
      roleName(meant),
      `${join(folder, file)} was skipped: rename it to ${meant}.`,
    );
  if (files.length > MOST_FILES)
    found.problems.set(
      '',
      `${folder} holds over ${MOST_FILES} roles, so the later ones were skipped.`,
    );
  for (const file of files.slice(0, MOST_FILES).filter((name) => roleName(name) !== 'readme')) {
    const path = join(folder, file);
    try {
      const role = readProjectRole(path);
      if ([...taken, ...found.roles].some(({ name }) => name === role.name))
        throw new Error(
          `the role ${quote(role.name)} exists, and a project cannot replace one. Rename it`,
        );
      found.roles.push(role);
      if (role.ignored?.length)
        found.problems.set(
          role.name,
          `${path} is used without ${role.ignored.join(', ')}, which cannot be honoured.`,
        );
    } catch (error) {
      found.problems.set(roleName(file), `${path} was skipped: ${messageOf(error)}.`);
    }
  }
  return found;
}

/** Read afresh each time. Each problem is a warning for as long as it lasts. */
export function rolesFor(
  roles: Roles,
  projectFolder: string | undefined,
  warnings: Warnings,
): RoleSet {
  const usual = roles.all;
  const read = (): Found =>
    projectFolder
      ? readFolder(join(projectFolder, 'roles'), usual)
      : { roles: [], problems: new Map() };
  const { roles: own, problems } = read();
  const said = (found: Found['problems']): string => [...found.values()].join('\n');
  if (problems.size > 0)
    warnings.raise(
      `roles ${projectFolder}`,
      said(problems),
      () => said(read().problems) === said(problems),
    );
  const all = [...usual, ...own];
  const find = (name: string): Role | undefined => all.find((role) => role.name === keyOf(name));
  return {
    all,
    find,
    get(name) {
      roles.requireSound(name);
      return find(name) ?? roles.refuse(name, all, problems.get(keyOf(name)));
    },
  };
}
