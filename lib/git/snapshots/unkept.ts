/** What git neither ignores nor keeps of the user's folder: modes, and folders that hold no file. */

import type { Stats } from 'node:fs';
import { entryAt, namesIn, type Raw, unlessUnreadable } from '../../system/entries.ts';
import { isPlainMode } from '../../system/modes.ts';
import { pace } from '../../system/pace.ts';
import { type Ignored, isCache, isPackageFolder } from './ignored.ts';

export interface Unkept {
  /** Of the files and folders that git would write with another. */
  readonly modes: ReadonlyMap<Raw, number>;
  /** The `.git` of a submodule counts as one, since tests tell by it that the submodule is there. */
  readonly emptyFolders: readonly Raw[];
}

async function walk({ root, within, tops, folderModes }: Ignored): Promise<Unkept> {
  const ignored = new Set(tops.map((path) => path.replace(/\/$/, '')));
  const [modes, emptyFolders] = [new Map(folderModes), [] as Raw[]];
  const pending = [within];
  for (let path = pending.pop(); path !== undefined; path = pending.pop()) {
    await pace();
    const here = path;
    if (path.endsWith('/.git')) emptyFolders.push(path);
    if (ignored.has(path) || isCache(path) || isPackageFolder(path)) continue;
    const entry: Stats | undefined = unlessUnreadable(() => entryAt(root, here));
    if (entry && path !== '' && !isPlainMode(entry)) modes.set(path, entry.mode & 0o777);
    const names = entry?.isDirectory() ? unlessUnreadable(() => namesIn(root, here)) : undefined;
    if (names?.length === 0) emptyFolders.push(path);
    for (const name of names ?? []) pending.push(path ? `${path}/${name}` : name);
  }
  return { modes, emptyFolders };
}

const underWay = new Map<string, Promise<Unkept>>();

/** A check and its proof ask at about the same time, and a walk takes a look at every file. */
export function listUnkept(user: Ignored): Promise<Unkept> {
  const key = `${user.root}/${user.within}`;
  const unkept = underWay.get(key) ?? walk(user).finally(() => underWay.delete(key));
  underWay.set(key, unkept);
  return unkept;
}
