/** What the plugin must know of one language's package managers. */

import { parse as parseToml } from 'smol-toml';
import { posixWord } from '../../core/text/item.ts';
import { textOfFile } from '../../system/entries.ts';
import type { Store } from './store.ts';

/** One thing that a manifest or a lock file calls for. */
export interface Need {
  readonly text: string;
  /** The package, if the text is about one that must be installed. */
  readonly name?: string;
  /** The manager's option without which it is left out, such as `--extra=plot`. */
  readonly option?: string;
}

/** `file` is from the project's folder. */
export type FileNeed = Need & { readonly file: string };

/** A folder in which a manager installs, for itself and for the members of its workspace. */
export interface Project {
  readonly ecosystem: Ecosystem;
  /** From the repository's root, which is ''. */
  readonly folder: string;
  /** The same folder in the user's tree, where it need not exist yet. */
  readonly path: string;
  readonly files: readonly string[];
  readonly needs: readonly FileNeed[];
  /** The manager that its manifest names. */
  readonly manager?: string;
}

export interface Reading {
  readonly needs: readonly Need[];
  /** Globs of the folders in its workspace, if it declares one. */
  readonly members?: readonly string[];
  /** Its package's, by which a workspace links it. */
  readonly name?: string;
  readonly manager?: string;
  /** Paths, from its own folder, of files of the same kind that count as part of it. */
  readonly includes?: readonly string[];
}

/** The packages that the user has for a project. */
export interface Installed {
  /** Changes when they install. Undefined if `has` alone must tell. */
  readonly signature?: string;
  has(need: FileNeed, earlierSignature?: string): boolean;
  /** The packages lie outside the project, and so may not be meant for it. */
  readonly isShared?: boolean;
  /** A copy of them works only once the manager has run on it. */
  readonly isTiedToPath?: boolean;
}

export interface Difference {
  readonly added: readonly FileNeed[];
  readonly removed: readonly FileNeed[];
  /** Nothing is installed yet. */
  readonly isFresh: boolean;
}

/** The files with these extensions, in these folders of `root`. */
export interface Sources {
  readonly root: string;
  readonly folders: readonly string[];
  readonly extensions: readonly string[];
}

export interface Ecosystem {
  readonly name: string;
  /** Globs, from a project's folder, of the files that mark it, its lock files, and its other inputs. */
  readonly manifests: readonly string[];
  readonly locks: readonly string[];
  readonly others: readonly string[];
  /** Throws if the file is broken. Undefined if any change to the file counts. */
  read(file: string, text: string): Reading | undefined;
  /** Undefined if they have none. `commands` are those that will use the packages. */
  installed(project: Project, commands: readonly string[]): Installed | undefined;
  /** Whether those that it shares with other projects lack one that its code needs, as for a fresh clone. */
  lacksPackages?(project: Project): Promise<boolean>;
  /** The code of its packages, if that lies outside the project. */
  sources?(project: Project): Sources[];
  /** The names by which code loads a package, if not by the package's own. Undefined if they are unknown. */
  modulesOf?(project: Project, name: string): string[] | undefined;
  /** Its packages that stay packed: archives, and folders of jars, which may hold other projects' too. */
  archives?(project: Project, commands: readonly string[]): string[];
  /** For a checkout. Undefined if there is nothing to run. */
  install(
    project: Project,
    difference: Difference,
    commands: readonly string[],
  ): string | undefined;
  /** What runs for `install`, if that would remove packages which the user has put there by hand. `project` is theirs. */
  keeping?(project: Project, difference: Difference, install: string): string;
  /** Installs the project's own code anew, if tests run a copy of it. */
  refresh?(project: Project): string | false;
  /** For the user to run. */
  update(project: Project, difference: Difference): string | undefined;
  /** The variables that put its stores in this folder. */
  environment(cache: string): Record<string, string>;
  /** Lends a checkout what the user has downloaded. `found` gives the paths of its files of a name. */
  seed?(store: Store, found: (name: string) => string[]): Promise<void>;
}

/** A table of a parsed manifest. Anything else counts as an empty one. */
export const tableOf = (value: unknown): Record<string, unknown> =>
  typeof value === 'object' && value !== null ? { ...value } : {};

/** A file of JSON or TOML. A broken one counts as empty, and its manager says what is wrong with it. */
export function dataIn(path: string): Record<string, unknown> {
  const text = textOfFile(path).trimStart();
  try {
    return tableOf(path.endsWith('.json') ? JSON.parse(text) : parseToml(text));
  } catch {
    return {};
  }
}

export const listOf = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);

export const stringsOf = (value: unknown): string[] =>
  listOf(value).filter((each) => typeof each === 'string');

/** One need for each of these keys that the table has. */
export const settingsOf = (table: Record<string, unknown>, keys: readonly string[]): Need[] =>
  keys.filter((key) => key in table).map((key) => ({ text: JSON.stringify([key, table[key]]) }));

export const word = (text: string): string => (/^[\w./=-]+$/.test(text) ? text : posixWord(text));

/** For a manager that also fetches as it builds. It fetches more here than a check may need. */
export const fetchAhead = (command: string): string =>
  `${command} || echo 'Not all was fetched. The build will fetch what it needs.'`;

export const namesOf = ({ needs }: Pick<Project, 'needs'>): string[] =>
  needs.flatMap(({ name }) => name ?? []);
