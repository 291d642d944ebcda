/** Go modules. */

import { existsSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { contentsOf } from '../../system/write-whole.ts';
import { type Ecosystem, fetchAhead, type Need, namesOf } from './ecosystem.ts';
import { CACHE } from './store.ts';

/** A line of go.sum, or a requirement in go.mod. No segment of a module's path begins with a dot. */
const MODULE = /^(?:require)?\s*([\w-]+\.[\w.-]+(?:\/[\w~-][\w.~-]*)*) (v\d[\w.+-]+)(\/go\.mod)?/gm;
const TOOLCHAIN = 'golang.org/toolchain';

/** As `go env` would answer. */
function usersFolders(): { path: string; modules: string; builds: string } {
  const { GOENV, XDG_CACHE_HOME, XDG_CONFIG_HOME, APPDATA } = process.env;
  const config =
    process.platform === 'darwin'
      ? join(homedir(), 'Library/Application Support')
      : APPDATA || XDG_CONFIG_HOME || join(homedir(), '.config');
  const saved = Buffer.from(contentsOf(GOENV || join(config, 'go/env')), 'latin1').toString();
  const setting = (name: string): string | undefined =>
    process.env[name] || new RegExp(`^${name}=(.*)`, 'm').exec(saved)?.[1];
  const path = setting('GOPATH')?.split(delimiter)[0] || join(homedir(), 'go');
  const builds =
    setting('GOCACHE') || join(XDG_CACHE_HOME || join(homedir(), '.cache'), 'go-build');
  return { path, builds, modules: setting('GOMODCACHE') || join(path, 'pkg/mod') };
}

/** Each as `path@version`, spelt as in the cache, which has no capital letters. */
const modulesIn = (text: string): { module: string; hasSource: boolean }[] =>
  [...text.matchAll(MODULE)].map(([, path, version, goMod]) => ({
    module: `${path}@${version}`.replace(/[A-Z]/g, (letter) => `!${letter.toLowerCase()}`),
    hasSource: !goMod,
  }));

const downloadOf = (module: string): string => `cache/download/${module.replace('@', '/@v/')}`;

export const go: Ecosystem = {
  name: 'go',
  manifests: ['go.mod'],
  locks: ['go.sum', 'go.work.sum'],
  others: [],

  read(file, text) {
    if (file !== 'go.mod') return { needs: [] };
    const required = modulesIn(text).map(({ module }) => ({ name: module, text: module }));
    const others = text.match(/^toolchain .*|=>.*/gm) ?? [];
    return { needs: [...required, ...others.map((line) => ({ text: line }))] };
  },

  installed({ needs }) {
    const { modules } = usersFolders();
    const has = ({ name }: Need): boolean => !name || existsSync(join(modules, name));
    return needs.some((need) => need.name && has(need)) ? { has } : undefined;
  },

  sources: (project) => [
    { root: usersFolders().modules, folders: namesOf(project), extensions: ['go'] },
  ],

  install: () => fetchAhead('go mod download'),

  update: () => 'go mod download',

  // The checksum database keeps its state in GOPATH.
  environment: (cache) => ({ GOPATH: join(cache, 'go'), GOMODCACHE: join(cache, 'go/pkg/mod') }),

  async seed(store, found) {
    const { path, modules, builds } = usersFolders();
    const [inPath, { link, linkEach, copy }] = [
      store.lender(path, 'go'),
      store.lender(modules, 'go/pkg/mod'),
    ];
    await inPath.linkEach('bin');
    // Go's cache goes by contents, and by the folder of each package.
    if (
      found('go.mod').length > 0 &&
      (await store.lend({ source: builds, path: `${CACHE}/go-build` }))
    )
      if (await store.lend({ source: modules, variable: 'GOMODCACHE' }))
        return inPath.copy('pkg/sumdb');
    for (const lock of go.locks.flatMap(found)) {
      for (const { module, hasSource } of modulesIn(await store.read(lock))) {
        if (hasSource) await link(module);
        for (const extension of hasSource ? ['zip', 'ziphash', 'info'] : ['mod'])
          await link(`${downloadOf(module)}.${extension}`);
      }
    }
    if (found('go.mod').length === 0 || !existsSync(join(modules, 'cache/download', TOOLCHAIN)))
      return;
    await linkEach('golang.org', 'toolchain@');
    await copy(`cache/download/${TOOLCHAIN}`, /\.(zip|ziphash|mod|info)$/);
    // No go.sum has a toolchain, so each run looks it up in the checksum database.
    await copy('cache/download/sumdb', /./);
    await inPath.copy('pkg/sumdb');
  },
};
