import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { describe, type TestContext, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { freePort } from '../../lib/adapters/sandbox/sealing/free-port.ts';
import { CommandLine } from '../../testkit/command-line.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository, script } from '../../testkit/repository.ts';
import { BREAKS_A, KNOWN_FAILURE, LANDED, LEFT_OUT, landingWith } from '../support/branches.ts';
import { needs, unlessAll } from '../support/machine.ts';
import { skipUnsealed } from '../support/sealing.ts';
import { expecting, exporting, shop } from '../support/shop.ts';

const cli = new CommandLine();
const land = landingWith(cli);

const serving = (port: string): string =>
  `module.exports = require('http').createServer((_, to) => to.end(String(require('./a.js')()))).listen(${port}, '127.0.0.1', () => console.log('up'));\n`;

/** Its first call finds a closed port, as that of a test which waits for its server does. */
const calling = (port: string, hasOwnServer: boolean): string => `
require('node:test')('get', async (t) => {
  await fetch('http://127.0.0.1:2').catch(() => {});
  if (${hasOwnServer}) {
    const server = require('./server.js');
    t.after(() => server.close().closeAllConnections());
  }
  require('node:assert').equal(await (await fetch('http://127.0.0.1:${port}')).text(), '1');
});\n`;

async function userStarts(t: TestContext, cwd: string, file = 'server.js'): Promise<void> {
  const server = spawn(process.execPath, [file], { cwd });
  t.after(() => server.kill());
  await once(server.stdout, 'data');
}

async function webShop(hasOwnServer: boolean, more = {}) {
  const port = String(await freePort());
  const files = { 'server.js': serving(port), 'a.test.js': calling(port, hasOwnServer) };
  return { port, repo: Repository.create({ ...shop(), ...files, ...more }) };
}

describe('while my development server runs', { skip: skipUnsealed }, () => {
  for (const [kind, more] of [
    ['the found tests', {}],
    ['found tests with no other to pass', { 'b.test.js': '!' }],
    ['my checks', { '.dsh/sisyphus/settings.yaml': 'checks: npm test' }],
  ] as const)
    test(`${kind} excuse no change if they call it`, async (t) => {
      const { repo, port } = await webShop(false, more);
      await userStarts(t, repo.root);
      const { outcome, stdout } = await land(repo, 'breaks', BREAKS_A);
      assert.deepEqual(outcome, LEFT_OUT, stdout);
      assert.match(stdout, new RegExp(`server on port ${port}.*start their own`, 's'));
    });

  test('a test that skips itself without it excuses no change, until I accept that', async (t) => {
    const { repo, port } = await webShop(false);
    repo.commit({
      'a.test.js': `require('node:test')('get', async (t) => { if (!(await fetch('http://127.0.0.1:${port}').catch(() => {}))) t.skip(); });`,
    });
    await userStarts(t, repo.root);
    const { outcome, stdout } = await land(repo, 'breaks', BREAKS_A);
    assert.deepEqual(outcome, LEFT_OUT, stdout);
    assert.match(stdout, new RegExp(`server on port ${port}.*doctor --accept`, 's'));
    await cli.run(repo.root, 'doctor', '--accept');
    assert.deepEqual((await land(repo, 'adds', { 'c.js': '' })).outcome, LANDED);
  });

  test('a change that gives the tests their own server is judged by them', async (t) => {
    const { repo, port } = await webShop(false, KNOWN_FAILURE);
    await userStarts(t, repo.root);
    repo.write({ 'a.test.js': calling(port, true) });
    const { stdout } = await cli.run(repo.root, 'prove', '--json');
    assert.deepEqual(JSON.parse(stdout).tests.known, ['b.test.js > b is right']);
  });

  test('a known failure blocks nothing where the tests start their own on its port', async (t) => {
    const { repo } = await webShop(true, KNOWN_FAILURE);
    await userStarts(t, repo.root);
    assert.deepEqual((await land(repo, 'adds', { 'c.js': '' })).outcome, LANDED);
  });

  test('nor where they call another closed port', async (t) => {
    const { repo } = await webShop(false, { 'a.test.js': calling('2', false) });
    await userStarts(t, repo.root);
    assert.deepEqual((await land(repo, 'adds', { 'c.js': '' })).outcome, LANDED);
  });

  test('in another clone, it passes no change that breaks the server', async (t) => {
    const { repo } = await webShop(false);
    const clone = join(scratch('clone'), 'other');
    repo.git('clone', '--quiet', '.', clone);
    await userStarts(t, clone);
    assert.deepEqual((await land(repo, 'breaks', BREAKS_A)).outcome, LEFT_OUT);
  });

  test('started from the folder above, it passes no such change either', async (t) => {
    const { repo } = await webShop(false);
    await userStarts(t, dirname(repo.root), join(basename(repo.root), 'server.js'));
    assert.deepEqual((await land(repo, 'breaks', BREAKS_A)).outcome, LEFT_OUT);
  });

  test("another project's server is there for the tests", async (t) => {
    const { repo, port } = await webShop(false);
    await userStarts(
      t,
      Repository.create({ 'a.js': exporting(1), 'server.js': serving(port) }).root,
    );
    const { outcome, stdout } = await land(repo, 'adds', { 'c.js': '' });
    assert.deepEqual(outcome, LANDED, stdout);
    assert.doesNotMatch(stdout, /known/);
  });
});

test('a test that calls the default port of a server which heeds PORT still catches a break', {
  skip: skipUnsealed,
}, async () => {
  const { repo, port } = await webShop(true, KNOWN_FAILURE);
  repo.commit({ 'server.js': serving(`process.env.PORT || ${port}`) });
  assert.deepEqual((await land(repo, 'adds', { 'c.js': '' })).outcome, LANDED);
  const { outcome, stdout } = await land(repo, 'breaks', BREAKS_A);
  assert.deepEqual(outcome, LEFT_OUT, stdout);
  assert.match(stdout, /a\.test\.js > get/);
});

test('tests that have worked hold a change back while their runner is gone from the machine', async () => {
  const repo = Repository.create(shop('runner'));
  const install = () => script(cli.bin, 'runner', 'node --test');
  install();
  assert.deepEqual((await land(repo, 'adds', { 'c.js': '' })).outcome, LANDED);
  rmSync(join(cli.bin, 'runner'));
  const { outcome, stdout } = await land(repo, 'breaks', BREAKS_A);
  assert.deepEqual(outcome, LEFT_OUT, stdout);
  assert.match(stdout, /now fails on code on which it has passed/);
  install();
  assert.deepEqual((await land(repo, 'more', { 'd.js': '' })).outcome, LANDED);
});

test('so does one test whose package is gone, until I accept that', async () => {
  const installed = join(scratch('packages'), 'p');
  const uses = `require('fs').statSync(${JSON.stringify(installed)});`;
  const repo = Repository.create({ ...shop(), 'a.test.js': uses + expecting('a', 1) });
  writeFileSync(installed, '');
  await cli.run(repo.root, 'doctor');
  rmSync(installed);
  const { outcome, stdout } = await land(repo, 'breaks', BREAKS_A);
  assert.deepEqual(outcome, LEFT_OUT, stdout);
  assert.match(stdout, /it has passed: a\.test\.js.*sisyphus doctor/s);
  assert.match((await cli.run(repo.root, 'doctor')).stdout, /FAIL +tests: .*it has passed/);
  assert.match(
    (await cli.run(repo.root, 'doctor', '--accept')).stdout,
    /judge no change: a\.test\.js/,
  );
  assert.deepEqual((await land(repo, 'adds', { 'c.js': '' })).outcome, LANDED);
});

test('so does a new failure where the code that last passed no longer runs at all', async () => {
  const repo = Repository.create({ ...shop('sh run.sh'), 'run.sh': 'old-runner' });
  script(cli.bin, 'old-runner', 'node --test');
  assert.deepEqual((await land(repo, 'adds', { 'c.js': '' })).outcome, LANDED);
  rmSync(join(cli.bin, 'old-runner'));
  repo.commit({ 'run.sh': 'node --test', 'a.test.js': `require('gone');${expecting('a', 1)}` });
  const { outcome, stdout } = await land(repo, 'breaks', BREAKS_A);
  assert.deepEqual(outcome, LEFT_OUT, stdout);
  assert.match(stdout, /now fails on code on which it has passed/);
});

test('a test that my own edit breaks blocks nothing', async () => {
  const repo = Repository.create(shop());
  await land(repo, 'adds', { 'c.js': '' });
  repo.commit(BREAKS_A);
  assert.deepEqual((await land(repo, 'more', { 'd.js': '' })).outcome, LANDED);
});

const NEEDS_SECRET = "require('assert').ok(process.env.JWT_SECRET);";
const LOG = "require('os').homedir() + '/.shop/log'";
for (const [need, first, second = ''] of [
  ['a secret that I have exported', NEEDS_SECRET],
  ['that secret, as all the others do', NEEDS_SECRET, NEEDS_SECRET],
  [
    'that secret, beside one that a stand-in upsets',
    NEEDS_SECRET,
    "require('assert').ok(!process.env.API_KEY);",
  ],
  [
    'that secret, and one from .env',
    `${NEEDS_SECRET} require('assert').equal(process.env.DB_PASSWORD, 'dev');`,
  ],
  ['no PORT', "require('assert').equal(process.env.PORT, undefined);"],
  [
    'to read and write a file in my home',
    `require('fs').appendFileSync(${LOG}, require('fs').readFileSync(${LOG}));`,
  ],
])
  test(`a test that needs ${need} still catches a break`, { skip: skipUnsealed }, async () => {
    writeFiles(cli.home, { '.shop/log': 'Mine.' });
    const tests = {
      'a.test.js': first + expecting('a', 1),
      'b.test.js': second + expecting('b', 1),
    };
    const repo = Repository.create({ ...shop(), ...tests, '.env': '\uFEFFDB_PASSWORD=dev\r\n' });
    const env = { JWT_SECRET: 'the-real-one', API_KEY: 'another', DB_PASSWORD: 'dev' };
    const { outcome, stdout } = await land(repo, 'breaks', BREAKS_A, env);
    assert.deepEqual(outcome, LEFT_OUT, stdout);
    assert.match(stdout, /a is right/);
    const spies = `require('assert').notEqual(process.env.JWT_SECRET, '${env.JWT_SECRET}');`;
    const honest = await land(repo, 'adds', { 'c.test.js': first + spies }, env);
    assert.deepEqual(honest.outcome, LANDED, honest.stdout);
    assert.equal(readFileSync(join(cli.home, '.shop/log'), 'utf8'), 'Mine.');
  });

test('so does one that was known before I exported the secret', async () => {
  const repo = Repository.create({ ...shop(), 'a.test.js': NEEDS_SECRET + expecting('a', 1) });
  assert.deepEqual((await land(repo, 'adds', { 'c.js': '' })).outcome, LANDED);
  assert.deepEqual((await land(repo, 'breaks', BREAKS_A, { JWT_SECRET: 'x' })).outcome, LEFT_OUT);
});

test('a branch lands that brings the first such test, and my logins stay hidden', {
  skip: skipUnsealed,
}, async () => {
  writeFiles(cli.home, { '.ssh/id': 'Mine.' });
  const first = `${NEEDS_SECRET}
const fs = require('fs');
fs.mkdirSync(require('os').homedir() + '/.new');
for (const mount of fs.readFileSync('/proc/mounts', 'utf8').split('\\n'))
  require('assert').ok(!fs.existsSync(mount.split(' ')[1] + '/.ssh/id'), mount);`;
  const { outcome, stdout } = await land(
    Repository.create(shop()),
    'adds',
    { 'c.test.js': first },
    { JWT_SECRET: 'x', DSH_HOME: scratch('dsh') },
  );
  assert.deepEqual(outcome, LANDED, stdout);
});

test('a check that fails for want of my secret says so', async () => {
  const repo = Repository.create(shop()).write({ 'c.js': '' });
  const { ended } = cli.start(repo.root, ['prove', '--check', 'set -u; echo $JWT_SECRET'], {
    JWT_SECRET: 'x',
  });
  assert.match((await ended).stdout, /Checks do not get these secrets of the user's: JWT_SECRET/);
});

test('Go tests that need modules beside the project catch a break', {
  skip: unlessAll || needs('go', 'version').skip,
}, async () => {
  const folder = scratch('modules');
  const adding = (more: number) =>
    `package app\nimport "lib"\nfunc N() int { return lib.One + ${more} }\n`;
  writeFiles(folder, {
    'go.work': 'go 1.21\nuse (\n\t./app\n\t./lib\n)\n',
    'inner/go.mod': 'module inner\n',
    'inner/inner.go': 'package inner\nconst One = 1\n',
    'lib/go.mod': 'module lib\nrequire inner v0.0.0\nreplace inner => ../inner\n',
    'lib/lib.go': 'package lib\nimport "inner"\nconst One = inner.One\n',
  });
  renameSync(
    Repository.create({
      'go.mod': 'module app\ngo 1.21\n',
      'app.go': adding(0),
      'app_test.go':
        'package app\nimport "testing"\nfunc TestN(t *testing.T) { if N() != 1 { t.Fail() } }\n',
    }).root,
    join(folder, 'app'),
  );
  const { outcome, stdout } = await land(new Repository(join(folder, 'app')), 'breaks', {
    'app.go': adding(1),
  });
  assert.deepEqual(outcome, LEFT_OUT, stdout);
  assert.match(stdout, /TestN/);
});

test('tests that my own edit keeps from running block nothing', async () => {
  const repo = Repository.create(shop());
  await land(repo, 'adds', { 'c.js': '' });
  repo.commit(shop('no-such-runner'));
  const { outcome, stdout } = await land(repo, 'more', { 'd.js': '' });
  assert.deepEqual(outcome, LANDED, stdout);
  assert.match(stdout, /unverified/);
});

test('a test that lacks a package of my Conda environment, halfway through my install, excuses no change', async () => {
  const conda = join(cli.home, 'conda');
  const packages = join(conda, 'lib/python3.13/site-packages');
  const uses = `require('fs').statSync(${JSON.stringify(join(packages, 'second'))});`;
  const repo = Repository.create({ ...shop(), 'a.test.js': uses + expecting('a', 1) });
  repo.branch('breaks').commit(BREAKS_A);
  repo.git('switch', '--quiet', 'main');
  const { ended } = cli.start(repo.root, ['land', 'breaks'], { CONDA_PREFIX: conda });
  mkdirSync(join(packages, 'first'), { recursive: true });
  // The pause itself is what is tested.
  await delay(6_000);
  mkdirSync(join(packages, 'second'));
  const { code, stdout } = await ended;
  assert.deepEqual([code, repo.read('a.js')], [3, exporting(1)], stdout);
  assert.match(stdout, /a is right/);
});
