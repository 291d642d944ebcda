/** Serves tiny packages on loopback, as the registries of npm, Python, Cargo and Go do. */

import { execFileSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { strToU8, zipSync } from 'fflate';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';

type Files = Record<string, string>;
type Routes = Record<string, string | Buffer>;

/** Each is at version 1.0.0. */
const NAMES = ['oldpkg', 'newpkg', 'nextpkg'];
/** npm's and Cargo's routes answer only with it. */
export const TOKEN = 'made-up';

const within = (folder: string, files: Files): Files =>
  Object.fromEntries(Object.entries(files).map(([path, text]) => [`${folder}/${path}`, text]));

const tarOf = (folder: string, files: Files): Buffer =>
  execFileSync('tar', ['-czf', '-', folder], {
    cwd: writeFiles(scratch('tar'), within(folder, files)),
  });

const zipOf = (files: Files): Buffer =>
  Buffer.from(
    zipSync(Object.fromEntries(Object.entries(files).map(([path, text]) => [path, strToU8(text)]))),
  );

function npmRoutes(name: string, url: string): Routes {
  // With `exports`, Yarn's Plug'n'Play finds a package's other files by its real path.
  const manifest = { name, version: '1.0.0', exports: './index.js' };
  const tar = tarOf('package', {
    'package.json': JSON.stringify(manifest),
    'index.js': "module.exports = require('./part.js');",
    'part.js': "exports.isLive = process.env.SHOP_KEY?.startsWith('sk-4');",
  });
  const path = `/npm/${name}/-/${name}-1.0.0.tgz`;
  const integrity = `sha512-${hash('sha512', tar, 'base64')}`;
  const dist = { tarball: url + path, integrity, shasum: hash('sha1', tar) };
  const about = {
    name,
    'dist-tags': { latest: '1.0.0' },
    versions: { '1.0.0': { ...manifest, dist } },
    time: { '1.0.0': '2020-01-01T00:00:00Z' },
  };
  return { [path]: tar, [`/npm/${name}`]: JSON.stringify(about) };
}

function pythonRoutes(name: string): Routes {
  const file = `${name}-1.0.0-py3-none-any.whl`;
  const about = within(`${name}-1.0.0.dist-info`, {
    METADATA: `Metadata-Version: 2.1\nName: ${name}\nVersion: 1.0.0\n`,
    WHEEL: 'Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any\n',
  });
  const files = { [`${name}.py`]: '', ...about };
  const record = `${name}-1.0.0.dist-info/RECORD`;
  const listed = [...Object.keys(files), record].map((path) => `${path},,\n`).join('');
  return {
    [`/python/${name}/`]: `<!DOCTYPE html><a href="${file}">${file}</a>`,
    [`/python/${name}/${file}`]: zipOf({ ...files, [record]: listed }),
  };
}

function cargoRoutes(name: string, url: string): Routes {
  const crate = tarOf(`${name}-1.0.0`, {
    'Cargo.toml': `[package]\nname = "${name}"\nversion = "1.0.0"\nedition = "2021"\n`,
    'src/lib.rs': '',
  });
  const entry = { name, vers: '1.0.0', deps: [], features: {}, cksum: hash('sha256', crate) };
  return {
    '/cargo/config.json': JSON.stringify({ dl: `${url}/cargo/crates`, 'auth-required': true }),
    [`/cargo/${name.slice(0, 2)}/${name.slice(2, 4)}/${name}`]: JSON.stringify(entry),
    [`/cargo/crates/${name}/1.0.0/download`]: crate,
  };
}

/** The module's path has a capital letter, which Go spells differently on disk. */
function goRoutes(name: string): Routes {
  const module = `example.test/Own/${name}`;
  const files = { 'go.mod': `module ${module}\n`, 'lib.go': `package ${name}\n` };
  const base = `/go/example.test/!own/${name}/@v`;
  return {
    [`${base}/list`]: 'v1.0.0\n',
    [`${base}/v1.0.0.info`]: '{"Version":"v1.0.0"}',
    [`${base}/v1.0.0.mod`]: files['go.mod'],
    [`${base}/v1.0.0.zip`]: zipOf(within(`${module}@v1.0.0`, files)),
  };
}

export interface Registry {
  readonly url: string;
  close(): void;
}

export async function startRegistry(): Promise<Registry> {
  const routes: Routes = {};
  const server = createServer(({ url = '', headers }, response) => {
    const path = decodeURIComponent(url);
    const body = routes[path];
    if (/^\/(npm|cargo)\//.test(path) && !headers.authorization?.endsWith(TOKEN))
      return void response.writeHead(401).end();
    const type = path.endsWith('/') ? 'text/html' : 'application/json';
    response.writeHead(body ? 200 : 404, { 'content-type': type }).end(body);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  for (const name of NAMES)
    for (const routesOf of [npmRoutes, pythonRoutes, cargoRoutes, goRoutes])
      Object.assign(routes, routesOf(name, url));
  return { url, close: () => void server.close().closeAllConnections() };
}
