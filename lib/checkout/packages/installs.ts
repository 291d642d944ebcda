/** The commands that bring packages in line with a tree: in a checkout, and for the user. */

import { hash } from 'node:crypto';
import { posix, resolve } from 'node:path';
import type { Repository } from '../../git/repository.ts';
import { slashedPath } from '../../system/paths.ts';
import { needsMet, without } from './baseline.ts';
import { type Difference, type FileNeed, type Installed, type Project, word } from './ecosystem.ts';
import { isLockFile } from './files.ts';
import { isInFolder, projectsIn } from './projects.ts';

export interface Install {
  /** From the repository's root, which is ''. */
  readonly folder: string;
  readonly command: string;
  /** What must run again when the checkout goes on to other code. */
  readonly refresh?: string;
  /** What really runs for either command. */
  readonly script?: (command: string) => string;
  /** The files that it reads, from the repository's root. */
  readonly manifests: readonly string[];
  /** Changes when its inputs do. */
  readonly key: string;
}

interface About {
  /** In the user's tree, as an absolute path. */
  readonly workspace: string;
  /** The task's checks, which will use the packages. */
  readonly commands: readonly string[];
  readonly hasSetup: boolean;
}

const NO_DIFFERENCE: Difference = { added: [], removed: [], isFresh: false };
const NOTHING: Installed = { signature: 'nothing', has: () => false };

/** Whatever may be a path: each bare word, also within quotes, and each quoted text as a whole. */
const pathsIn = (command: string): string[] => [
  ...(command.match(/[^\s'"=;&|()<>]+/g) ?? []),
  ...(command.match(/"[^"]+"|'[^']+'/g) ?? []).map((quoted) => quoted.slice(1, -1)),
];

const sameIn = (
  projects: readonly Project[],
  { ecosystem, folder }: Project,
): Project | undefined =>
  projects.find((each) => each.ecosystem === ecosystem && each.folder === folder);

/** Undefined if there is none. `before` is undefined where nothing is installed. */
function differenceOf({ needs }: Project, before?: readonly FileNeed[]): Difference | undefined {
  const [added, removed] = [without(needs, before ?? []), without(before ?? [], needs)];
  return added.length + removed.length > 0 ? { added, removed, isFresh: !before } : undefined;
}

/** What must run in a checkout of `tree`, so that the copy of the user's packages is what it calls for. */
export async function installsFor(
  repository: Repository,
  tree: string,
  { workspace, commands, hasSetup }: About,
): Promise<Install[]> {
  const fromRoot = (path: string): string => slashedPath(repository.root, resolve(workspace, path));
  const here = fromRoot('.');
  const projects = await projectsIn(repository, tree, here);
  if (projects.length === 0) return [];
  const usersTree = repository.lastTree ?? (await repository.usersTree());
  const users = await projectsIn(repository, usersTree, here);
  const named = [here, ...commands.flatMap(pathsIn).map(fromRoot)];
  const installs: Install[] = [];
  for (const project of projects) {
    const { ecosystem, folder, files, needs } = project;
    const known = sameIn(users, project);
    const own = known ?? { ...project, needs: [] };
    const installed = (await ecosystem.lacksPackages?.(own))
      ? undefined
      : ecosystem.installed(own, commands);
    const met = (known || installed) && (await needsMet(repository, own, installed ?? NOTHING));
    // A project that needed no package when it was first seen lacked none.
    const isFresh = !installed && met?.length !== 0;
    const isNamed = named.some((path) => isInFolder(folder, path));
    if (isFresh ? hasSetup || !isNamed : installed?.isShared && !isNamed) continue;
    const difference =
      differenceOf(project, isFresh ? undefined : met) ??
      (installed?.isTiedToPath && NO_DIFFERENCE);
    const command = difference && ecosystem.install(project, difference, commands);
    if (!command) continue;
    installs.push({
      folder,
      command,
      refresh: ecosystem.refresh?.(project) || undefined,
      script: (each) => ecosystem.keeping?.(own, difference, each) ?? each,
      manifests: files.map((file) => posix.join(folder, file)),
      key: hash('sha256', JSON.stringify([folder, command, needs, installed?.signature])),
    });
  }
  return installs;
}

/** By the path of each manifest, the modules that it called for and that its project no longer does. An unknown one is undefined. */
export async function droppedPackages(
  repository: Repository,
  workspace: string,
  [before, after]: readonly [string, string],
): Promise<Map<string, (string | undefined)[]>> {
  const here = slashedPath(repository.root, workspace);
  const later = await projectsIn(repository, after, here);
  // A lock file may keep a package for other systems.
  const keyOf = ({ file, name }: Omit<FileNeed, 'text'>): string => `${isLockFile(file)} ${name}`;
  const dropped = new Map<string, (string | undefined)[]>();
  for (const project of await projectsIn(repository, before, here)) {
    const kept = new Set((sameIn(later, project) ?? project).needs.map(keyOf));
    for (const { file, name } of project.needs) {
      const path = posix.join(project.folder, file);
      if (!name || kept.has(keyOf({ file, name }))) continue;
      const { modulesOf } = project.ecosystem;
      const modules = modulesOf ? modulesOf(project, name) : name;
      dropped.set(path, (dropped.get(path) ?? []).concat(modules));
    }
  }
  return dropped;
}

/** Call before the change between these trees lands. The command is for afterwards, in the workspace. */
export async function updateCommand(
  repository: Repository,
  workspace: string,
  [before, after]: readonly [string, string],
): Promise<string | undefined> {
  const here = slashedPath(repository.root, workspace);
  const earlier = await projectsIn(repository, before, here);
  // The user may have installed since the last task, and their manifests are about to forget what.
  for (const project of earlier) {
    const installed = project.ecosystem.installed(project, []);
    if (installed) await needsMet(repository, project, installed);
  }
  const commands = (await projectsIn(repository, after, here)).flatMap((project) => {
    const difference = differenceOf(project, sameIn(earlier, project)?.needs ?? []);
    const command = difference && project.ecosystem.update(project, difference);
    if (!command) return [];
    const way = posix.relative(`/${here}`, `/${project.folder}`).replace(/^-/, './-');
    return [way ? `(cd ${word(way)} && ${command})` : command];
  });
  return commands.join(' && ') || undefined;
}
