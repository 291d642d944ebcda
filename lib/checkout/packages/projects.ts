/** Finds the projects in a tree, and what each calls for. */

import { join, posix } from 'node:path';
import picomatch from 'picomatch';
import type { Repository } from '../../git/repository.ts';
import { git, gitText, splitZ } from '../../git/run.ts';
import { pace } from '../../system/pace.ts';
import type { Project, Reading } from './ecosystem.ts';
import { NO_PROJECT, PATTERNS, type PackageFile, packageFileAt } from './files.ts';

type Listed = PackageFile & { readonly id: string };
type Read = Listed & Reading;

const MOST_KEPT = 50;
const MOST_READ_MB = 512;

/** Ids name contents, so what is kept here holds for every repository. */
const listings = new Map<string, Promise<Listed[]>>();
const readings = new Map<string, Promise<Read[]>>();
const emptyTrees = new Map<string, Promise<string>>();

function kept<Value>(
  known: Map<string, Promise<Value>>,
  key: string,
  find: () => Promise<Value>,
): Promise<Value> {
  const value = known.get(key) ?? find();
  value.catch(() => known.delete(key));
  known.delete(key);
  known.set(key, value);
  for (const oldest of known.keys()) if (known.size > MOST_KEPT) known.delete(oldest);
  return value;
}

export const isInFolder = (folder: string, path: string): boolean =>
  folder === '' || `${path}/`.startsWith(`${folder}/`);

/** `git ls-tree` takes no globs, and would print every file of the project. */
async function list({ raw }: Repository, tree: string): Promise<Listed[]> {
  const empty = await kept(emptyTrees, String(tree.length), () =>
    gitText(['hash-object', '-t', 'tree', '--stdin'], raw),
  );
  const globs = PATTERNS.map(({ glob }) => `*${glob}`);
  const options = { ...raw, env: { ...raw.env, GIT_LITERAL_PATHSPECS: '0' } };
  const fields = splitZ(await git(['diff-tree', '-r', '-z', empty, tree, '--', ...globs], options));
  return fields.flatMap((path, index) => {
    const [, mode, , id = ''] = fields[index - 1]?.split(' ') ?? [];
    const found = index % 2 === 1 && mode?.startsWith('100') && packageFileAt(path);
    return found ? [{ ...found, id }] : [];
  });
}

function readingOf({ ecosystem, file, id }: Listed, bytes: Buffer): Reading {
  const whole = { needs: [{ text: id }] };
  // `pip freeze > requirements.txt` writes UTF-16 in Windows PowerShell. The decoder drops a BOM.
  const text = new TextDecoder(bytes[0] === 0xff ? 'utf-16le' : 'utf-8').decode(bytes);
  try {
    return ecosystem.read(file, text.replaceAll('\r\n', '\n')) ?? whole;
  } catch {
    // A broken file then calls for an install, and the manager says what is wrong with it.
    return whole;
  }
}

async function readAll({ raw }: Repository, listed: readonly Listed[]): Promise<Read[]> {
  if (listed.length === 0) return [];
  const input = Buffer.from(listed.map(({ id }) => `${id}\n`).join(''));
  const options = { ...raw, input, mostOutputMb: MOST_READ_MB };
  const output = await git(['cat-file', '--batch=%(objectsize)'], options);
  const read: Read[] = [];
  let at = 0;
  for (const each of listed) {
    await pace();
    const start = output.indexOf('\n', at) + 1;
    const size = Number(output.toString('latin1', at, start));
    if (Number.isNaN(size)) throw new Error(`git has lost ${posix.join(each.folder, each.file)}`);
    read.push({ ...each, ...readingOf(each, output.subarray(start, start + size)) });
    at = start + size + 1;
  }
  return read;
}

/** Adds the needs of the files that `each` includes, but for those that count by themselves. */
async function withIncluded(repository: Repository, tree: string, each: Read): Promise<Read> {
  const pathsFrom = (path: string, { includes = [] }: Reading): string[] =>
    includes
      .filter((name) => !posix.isAbsolute(name))
      .map((name) => posix.join(posix.dirname(path), name))
      .filter((inner) => !inner.startsWith('../') && !packageFileAt(inner));
  const paths = new Set(pathsFrom(posix.join(each.folder, each.file), each));
  const needs = [...each.needs];
  for (const path of paths) {
    const entry = await gitText(['ls-tree', '--full-tree', tree, '--', path], repository.raw);
    const id = /^100\d+ blob (\w+)/.exec(entry)?.[1];
    for (const included of await readAll(repository, id ? [{ ...each, id, file: path }] : [])) {
      needs.push(...included.needs);
      for (const inner of pathsFrom(path, included)) paths.add(inner);
    }
  }
  return { ...each, needs };
}

function isMember({ folder, members = [] }: Read, member: string): boolean {
  const path = member.slice(folder ? folder.length + 1 : 0);
  const matches = (glob: string): boolean =>
    picomatch.isMatch(path, posix.join(glob.replace(/^!/, ''), '.').replace(/(.)\/$/, '$1'));
  const matching = isInFolder(folder, member) && path ? members.filter(matches) : [];
  return matching.length > 0 && !matching.some((glob) => glob.startsWith('!'));
}

/** `workspace` is from the repository's root. It is a project, whatever its folders are called. */
export async function projectsIn(
  repository: Repository,
  tree: string,
  workspace: string,
): Promise<Project[]> {
  const listed = (await kept(listings, tree, () => list(repository, tree))).filter(({ folder }) =>
    folder
      .split('/')
      .every(
        (name, index, names) =>
          !NO_PROJECT.test(name) || isInFolder(names.slice(0, index + 1).join('/'), workspace),
      ),
  );
  const key = listed.map(({ folder, file, id }) => `${folder}/${file} ${id}`).join('\0');
  const own = await kept(readings, key, () => readAll(repository, listed));
  const read = own.some(({ includes }) => includes?.length)
    ? await kept(readings, `${tree}\0${key}`, () =>
        Promise.all(own.map((each) => withIncluded(repository, tree, each))),
      )
    : own;
  // The nearest comes first, so a workspace within another keeps its own members.
  const roots = read
    .filter(({ members }) => members)
    .sort((one, other) => other.folder.length - one.folder.length);
  const homeOf = ({ ecosystem, folder }: Read): string =>
    roots.find(
      (root) => root.ecosystem === ecosystem && (root.folder === folder || isMember(root, folder)),
    )?.folder ?? folder;
  const groups = new Map<string, { home: string; files: Read[] }>();
  for (const each of read) {
    await pace();
    const home = homeOf(each);
    const name = `${each.ecosystem.name} ${home}`;
    const file = posix.join(each.folder.slice(home ? home.length + 1 : 0), each.file);
    groups.set(name, { home, files: [...(groups.get(name)?.files ?? []), { ...each, file }] });
  }
  return [...groups.values()].flatMap(({ home, files }): Project[] => {
    const manifest = files.find(({ kind }) => kind === 'manifests');
    if (!manifest) return [];
    const project: Project = {
      ecosystem: manifest.ecosystem,
      folder: home,
      path: join(repository.root, home),
      files: files.map(({ file }) => file),
      needs: files.flatMap(({ file, folder, name, needs }) =>
        [...needs, ...(name && folder !== home ? [{ text: `member ${name}` }] : [])].map(
          (need) => ({ ...need, file }),
        ),
      ),
      manager: files.find(({ folder, manager }) => folder === home && manager)?.manager,
    };
    return [project];
  });
}
