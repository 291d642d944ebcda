import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import { test } from 'node:test';
import { strToU8, zipSync } from 'fflate';
import { mentionedByPackages } from '../../lib/checkout/packages/index.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { ROOT } from '../../testkit/hosts.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository } from '../../testkit/repository.ts';
import { Machine } from '../support/machine.ts';

const READS = 'getenv("SHOP_KEY"); join(home, ".aws"); OTHER_KEYS';
const [USED, WORDS] = [
  ['SHOP_KEY', '.aws'],
  ['SHOP_KEY', '.aws', 'OTHER_KEY'],
];
const IGNORES = { '.gitignore': 'node_modules\nmy env\n' };

async function mentions(repo: Repository, commands: string[] = [], machine = new Machine()) {
  const repository = await machine.open(repo.root);
  const about = {
    workspace: repo.root,
    commands,
    packageRoot: ROOT,
    signal: new AbortController().signal,
  };
  return [...(await mentionedByPackages(repository, await repository.usersTree(), about, WORDS))];
}

test("a package's code tells which secrets it reads, from the moment that it is installed", async () => {
  const [repo, machine] = [Repository.create({ ...IGNORES, 'app [1]/a': '' }), new Machine()];
  repo.write({ 'app [1]/node_modules/other/README.md': READS });
  assert.deepEqual(await mentions(repo, [], machine), []);
  repo.write({ 'app [1]/node_modules/sdk/lib/index.mjs': READS });
  assert.deepEqual(await mentions(repo, [], machine), USED);
  assert.deepEqual(await mentions(repo, [], machine), USED);
});

test('so it does behind a link, and in an environment of any name', async () => {
  const linked = Repository.create(IGNORES);
  symlinkSync(writeFiles(scratch('store'), { 'sdk/index.js': READS }), linked.path('node_modules'));
  assert.deepEqual(await mentions(linked), USED);
  const own = Repository.create(IGNORES).write({
    'my env/pyvenv.cfg': '',
    'my env/lib/python3/site-packages/sdk.py': READS,
  });
  assert.deepEqual(await mentions(own), USED);
});

for (const [variable, file, project, unused] of [
  ['VIRTUAL_ENV', 'lib/python3/site-packages/sdk.py', { 'requirements.txt': 'sdk' }, {}],
  [
    'GOMODCACHE',
    'shop.test/!sdk@v1.0.0/sdk.go',
    { 'go.mod': 'require shop.test/Sdk v1.0.0' },
    { 'go.mod': 'require shop.test/other v1.0.0' },
  ],
  [
    'CARGO_HOME',
    'registry/src/index/sdk-1.0.0/src/lib.rs',
    {
      'Cargo.toml': '',
      'Cargo.lock': 'name = "sdk"\nversion = "1.0.0"\nsource = "registry+index"',
    },
    { 'Cargo.toml': '' },
  ],
] as const)
  test(`so it does in ${variable}, for a project that uses it`, async (t) => {
    const { env } = process;
    t.after(() => Object.assign(process, { env }));
    process.env = { ...env, [variable]: writeFiles(scratch('packages'), { [file]: READS }) };
    assert.deepEqual(await mentions(Repository.create(project)), USED);
    assert.deepEqual(await mentions(Repository.create({ ...IGNORES, ...unused })), []);
  });

function pack(path: string, files: Record<string, string>) {
  const entries = Object.entries(files).map(([name, text]) => [name, strToU8(text)]);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, zipSync(Object.fromEntries(entries)));
}

const CLASS = { 'shop/Sdk.class': '\x01\0\x08SHOP_KEY\x01\0\x04.aws\x01\0\nOTHER_KEYS' };

for (const [tool, project, folder, settings] of [
  ['Maven', { 'pom.xml': '' }, '.m2/repository', {}],
  [
    'Maven, with a repository elsewhere',
    { 'shop/pom.xml': '' },
    'my jars',
    { '.m2/settings.xml': '<localRepository>\r\n  $' + '{user.home}/my jars</localRepository>' },
  ],
  ['Gradle', { 'build.gradle.kts': '' }, '.gradle/caches/modules-2/files-2.1', {}],
  ["Gradle, from Maven's repository", { 'build.gradle': '' }, '.m2/repository', {}],
] as const)
  test(`so does a jar of ${tool}, from the moment that it is there`, async (t) => {
    const [home, { HOME, GRADLE_USER_HOME = '' }] = [
      writeFiles(scratch('home'), settings),
      process.env,
    ];
    t.after(() => Object.assign(process.env, { HOME, GRADLE_USER_HOME }));
    Object.assign(process.env, { HOME: home, GRADLE_USER_HOME: '' });
    const [repo, machine] = [Repository.create(project), new Machine()];
    const jar = join(home, folder, 'shop/sdk/1/sdk-1.jar');
    pack(jar, { 'README.md': READS });
    writeFiles(join(home, folder), { 'cut/off.jar': 'PK' });
    assert.deepEqual(await mentions(repo, [], machine), []);
    pack(jar, CLASS);
    assert.deepEqual(await mentions(repo, [], machine), USED);
    assert.deepEqual(await mentions(repo, [], machine), USED);
    assert.deepEqual(await mentions(Repository.create(IGNORES)), []);
  });

test('so does a jar that a Maven or Gradle project keeps in its own folder', async () => {
  for (const manifest of ['pom.xml', 'build.gradle']) {
    const repo = Repository.create({ [manifest]: '' });
    const before = await mentions(repo);
    pack(repo.path('libs/sdk.jar'), CLASS);
    assert.deepEqual([before.includes('SHOP_KEY'), await mentions(repo)], [false, USED]);
  }
});

test("so does a zip that Yarn has installed for the project, and not another project's", async () => {
  const [repo, cache] = [Repository.create({ 'package.json': '{}' }), scratch('yarn')];
  pack(join(cache, 'sdk.zip'), { 'node_modules/sdk/index.cjs': READS });
  pack(join(cache, 'other.zip'), { 'node_modules/other/index.js': 'OTHER_KEY' });
  assert.deepEqual(await mentions(repo), []);
  repo.write({
    '.pnp.cjs': `"packageLocation": "${relative(repo.root, cache)}/sdk.zip/node_modules/sdk/",`,
  });
  assert.deepEqual(await mentions(repo), USED);
});
