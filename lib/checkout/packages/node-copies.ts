/** Packages of the project itself that a manager has copied into `node_modules`, where no edit reaches them. */

import { existsSync, realpathSync } from 'node:fs';
import { join, posix } from 'node:path';
import { namesAt } from '../../system/entries.ts';
import type { Project } from './ecosystem.ts';

const TARBALL = /\.t(gz|ar)\b/;

/** From the project's folder, those of its `file:` dependencies that are no link to their source. */
export function copiedPackages({ folder, path, needs }: Project): string[] {
  return needs.flatMap(({ file, name, text }) => {
    const range = / file:(.*)/.exec(text)?.[1];
    if (!name || name.includes('..') || !range || TARBALL.test(range)) return [];
    const source = posix.join(posix.dirname(file), range);
    if (posix.isAbsolute(range) || posix.join(folder, source).startsWith('..')) return [];
    const real = (each: string): string | false =>
      existsSync(join(path, each)) && realpathSync(join(path, each));
    const places = [posix.dirname(file), ''].map((each) => posix.join(each, 'node_modules', name));
    const place = places.find(real);
    return place && real(place) === real(source) ? [] : [...new Set(places)];
  });
}

/** pnpm can inject a member of the workspace, which copies it too. */
export const holdsCopies = (project: Project): boolean =>
  copiedPackages(project).length > 0 ||
  namesAt(join(project.path, 'node_modules/.pnpm')).some(
    (name) => /(^|@)file\+(?!\.\.)/.test(name) && !TARBALL.test(name),
  );
