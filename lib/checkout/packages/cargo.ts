/** Cargo. */

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, dirname, isAbsolute, join, sep } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { namesAt, textOfFile } from '../../system/entries.ts';
import { builtProfiles, lendProfile } from './cargo-target.ts';
import {
  type Ecosystem,
  fetchAhead,
  type Need,
  namesOf,
  type Reading,
  settingsOf,
  stringsOf,
  tableOf,
} from './ecosystem.ts';

const TABLES = ['dependencies', 'dev-dependencies', 'build-dependencies', 'target', 'patch'];
export const CONFIGS = ['config', 'config.toml'];
const TARGET_SETTING = /^\s*(?:build\.)?target-dir\s*=\s*["']([^"']+)/m;
const CREDENTIALS = ['credentials', 'credentials.toml'];
/** Cargo writes each package of a lock file in this form. One without a source is the project's own. */
const LOCKED = /^name = "([\w-]+)"\r?\nversion = "(\d[\w.+-]*)"\r?\nsource = "(.*)"/gm;

const usersHome = (): string => process.env.CARGO_HOME || join(homedir(), '.cargo');

const lockedIn = (text: string): { name: string; crate: string; source: string }[] =>
  [...text.matchAll(LOCKED)].map(([, name = '', version, source = '']) => ({
    name,
    crate: `${name}-${version}`,
    source,
  }));

function readManifest(text: string): Reading {
  const manifest = parseToml(text);
  const workspace = tableOf(manifest.workspace);
  const excluded = stringsOf(workspace.exclude).map((folder) => `!${folder}/**`);
  return {
    needs: [...settingsOf(manifest, TABLES), ...settingsOf(workspace, TABLES)],
    // A path dependency is a member without being listed.
    members: manifest.workspace ? ['**', ...excluded] : undefined,
  };
}

const readLock = (text: string): Need[] =>
  lockedIn(text).map(({ crate, source }) => ({
    text: `${crate} ${source}`,
    name: source.startsWith('git+') ? undefined : crate,
  }));

/** Where a registry's index has a crate. */
function indexPath(name: string): string {
  if (name.length < 3) return `${name.length}/${name}`;
  return name.length === 3
    ? `3/${name[0]}/${name}`
    : `${name.slice(0, 2)}/${name.slice(2, 4)}/${name}`;
}

/** Whether builds go to a folder outside the project, by a variable, a setting or a workspace just above it. */
function sharesTarget(root: string): boolean {
  const { CARGO_TARGET_DIR: given } = process.env;
  if (given) return isAbsolute(given);
  const above = dirname(root);
  const [own, ...others] = [join(root, '.cargo'), join(above, '.cargo'), usersHome()].map(
    (folder) =>
      TARGET_SETTING.exec(CONFIGS.map((name) => textOfFile(join(folder, name))).join('\n'))?.[1],
  );
  if (own) return isAbsolute(own) || own.startsWith('..');
  const isWorkspace = (folder: string): boolean =>
    /^\s*\[workspace[\].]/m.test(textOfFile(join(folder, 'Cargo.toml')));
  return others.some(Boolean) || (isWorkspace(above) && !isWorkspace(root));
}

export const cargo: Ecosystem = {
  name: 'cargo',
  manifests: ['Cargo.toml'],
  locks: ['Cargo.lock'],
  others: [],

  read: (file, text) => (file === 'Cargo.lock' ? { needs: readLock(text) } : readManifest(text)),

  installed({ needs }) {
    const crates = join(usersHome(), 'registry/cache');
    const registries = namesAt(crates);
    const has = ({ name }: Need): boolean =>
      !name || registries.some((each) => existsSync(join(crates, each, `${name}.crate`)));
    return needs.some((need) => need.name && has(need)) ? { has } : undefined;
  },

  sources(project) {
    const registries = join(usersHome(), 'registry/src');
    return namesAt(registries).map((each) => ({
      root: join(registries, each),
      folders: namesOf(project),
      extensions: ['rs'],
    }));
  },

  install: () => fetchAhead('cargo fetch'),

  update: () => 'cargo fetch',

  environment: (cache) => ({
    CARGO_HOME: join(cache, 'cargo'),
    // A folder that the user shares between projects is read-only, and holds their own programs.
    ...(sharesTarget(join(cache, '../..')) && {
      CARGO_TARGET_DIR: join(cache, '../cargo-target'),
    }),
  }),

  async seed(store, found) {
    const home = usersHome();
    const built = found('Cargo.lock').flatMap((lock) =>
      builtProfiles(store, lock).map((profile) => ({ lock, profile })),
    );
    if (built.length > 0 && (await store.lend({ source: home, variable: 'CARGO_HOME' }))) {
      for (const { lock, profile } of built) await lendProfile(store, lock, profile);
      return;
    }
    const { link, linkEach, copy, remove } = store.lender(home, 'cargo');
    // Cargo also reads each `.cargo` above a project, and would join a list in it to itself.
    const isAbove = basename(home) === '.cargo' && store.root.startsWith(dirname(home) + sep);
    for (const file of [...CONFIGS, ...CREDENTIALS]) {
      await remove(file);
      if (!isAbove || CREDENTIALS.includes(file)) await link(file);
    }
    await linkEach('bin');
    const registries = namesAt(join(home, 'registry/index'));
    const clones = namesAt(join(home, 'git/db'));
    for (const lock of found('Cargo.lock')) {
      const locked = lockedIn(await store.read(lock));
      for (const registry of registries) {
        await copy(`registry/index/${registry}/config.json`);
        for (const { name, crate } of locked) {
          await copy(`registry/index/${registry}/.cache/${indexPath(name.toLowerCase())}`);
          await link(`registry/cache/${registry}/${crate}.crate`);
          await link(`registry/src/${registry}/${crate}`);
        }
      }
      const urls = locked
        .map(({ source }) => source.toLowerCase())
        .filter((url) => /^git/.test(url));
      for (const clone of clones) {
        // Its folder is the last segment of its URL, and a hash.
        const segment = `/${clone.replace(/-\w+$/, '').toLowerCase()}`;
        if (!urls.some((url) => url.includes(segment))) continue;
        await copy(`git/db/${clone}`, /\/objects\/(pack|\w\w)\//);
        await linkEach(`git/checkouts/${clone}`);
      }
    }
  },
};
