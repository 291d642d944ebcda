/** A test may do without a package, and then passes whatever a change does. */

import assert from 'node:assert/strict';
import { once } from 'node:events';
import { rmSync, symlinkSync } from 'node:fs';
import { createServer } from 'node:http';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { CommandLine } from '../../testkit/command-line.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository, script } from '../../testkit/repository.ts';
import { BREAKS_A, KNOWN_FAILURE, LANDED, LEFT_OUT, landingWith } from '../support/branches.ts';
import { needs, shell } from '../support/machine.ts';
import { skipUnsealed as skip } from '../support/sealing.ts';
import { exporting, shop } from '../support/shop.ts';

const { SISYPHUS_MANAGERS } = process.env;
const YARN = SISYPHUS_MANAGERS && join(SISYPHUS_MANAGERS, 'node_modules/yarn/bin/yarn.js');
const PNPM = SISYPHUS_MANAGERS && join(SISYPHUS_MANAGERS, 'node_modules/pnpm9/bin/pnpm.cjs');
const CHECKS_A = "require('assert').equal(require('./a.js')(), 1)";
const SKIPS = `require('node:test')('a', { skip: !has }, () => ${CHECKS_A});`;
const RETURNS = `require('node:test')('a', () => {\n  if (!has) return;\n  ${CHECKS_A};\n});`;

const manifest = (dependencies: object) => ({
  'package.json': JSON.stringify({ scripts: { test: 'node --test' }, dependencies }),
});

const packageAt = (folder: string, name: string, more = {}) => ({
  [`${folder}/package.json`]: JSON.stringify({ name, version: '1.0.0', ...more }),
  [`${folder}/index.js`]: '',
});

function user(dependencies: object, testOfA: string) {
  const cli = new CommandLine();
  cli.env.npm_config_loglevel = 'error';
  const repo = Repository.create({
    ...shop(),
    ...manifest(dependencies),
    ...packageAt('dep', 'dep'),
    ...packageAt('more', 'more'),
    '.gitignore': 'node_modules\npackage-lock.json',
    'a.test.js': `let has = true;\ntry { require('dep'); } catch { has = false; }\n${testOfA}`,
  });
  return { cli, repo, land: (name: string, files) => landingWith(cli)(repo, name, files) };
}

describe('a break is kept out', { skip, concurrency: 2 }, () => {
  for (const [cause, status, testOfA, said] of [
    ['skips itself since an install lacks a login', 401, SKIPS, /could not log in/],
    ['returns since an install has failed', 400, RETURNS, /packages are missing.*npm install/],
  ] as const)
    test(`if its test ${cause}`, async (t) => {
      const registry = createServer((_, response) => response.writeHead(status).end('{}'));
      await once(registry.listen(0, '127.0.0.1'), 'listening');
      t.after(() => registry.close());
      const { cli, land } = user({ dep: '1.0.0' }, testOfA);
      cli.env.npm_config_registry = `http://127.0.0.1:${registry.address().port}`;
      const { outcome, stdout } = await land('breaks', BREAKS_A);
      assert.deepEqual(outcome, LEFT_OUT, stdout);
      assert.match(stdout, said);
    });

  for (const way of ['installed with --no-save', 'linked'])
    test(`if it adds a package, and its test needs one that I have ${way}`, async () => {
      const { repo, land } = user({}, RETURNS);
      repo.write(packageAt('node_modules/@in/ner', '@in/ner'));
      const dep = {
        ...packageAt('dep', 'dep'),
        'dep/index.js': way === 'linked' ? '' : "require('@in/ner');",
      };
      if (way === 'linked')
        symlinkSync(`${writeFiles(scratch('linked'), dep)}/dep`, repo.path('node_modules/dep'));
      else writeFiles(repo.path('node_modules'), dep);
      const adds = manifest({ more: 'file:more' });
      const { outcome, stdout } = await land('breaks', { ...adds, ...BREAKS_A });
      assert.deepEqual(outcome, LEFT_OUT, stdout);
      assert.match(stdout, /2 [!=]= 1/);
      const honest = await land('adds', adds);
      assert.deepEqual(honest.outcome, LANDED, honest.stdout);
    });

  test('if it adds a package, and its test needs my link in the place of a dependency', async () => {
    const { repo, land } = user({ dep: 'file:dep' }, `has = require('dep').isNext;\n${RETURNS}`);
    shell(repo.root, 'npm install --offline --no-audit --no-fund');
    const next = { ...packageAt('dep', 'dep'), 'dep/index.js': 'exports.isNext = true;' };
    const linked = `${writeFiles(scratch('linked'), next)}/dep`;
    rmSync(repo.path('node_modules/dep'));
    symlinkSync(linked, repo.path('node_modules/dep'));
    const adds = manifest({ dep: 'file:dep', more: 'file:more' });
    const { outcome, stdout } = await land('breaks', { ...adds, ...BREAKS_A });
    assert.deepEqual(outcome, LEFT_OUT, stdout);
    assert.match(stdout, /2 [!=]= 1/);
    const honest = await land('adds', adds);
    assert.deepEqual(honest.outcome, LANDED, honest.stdout);
  });

  test('if it removes a package that one which I have installed by hand needs', async () => {
    const { repo, land } = user({}, RETURNS);
    repo.commit(manifest({ inner: '1.0.0' }));
    repo.write({
      ...packageAt('node_modules/inner', 'inner'),
      ...packageAt('node_modules/dep', 'dep', { dependencies: { inner: '1' } }),
      'node_modules/dep/index.js': "require('inner');",
    });
    const { outcome, stdout } = await land('breaks', { ...manifest({}), ...BREAKS_A });
    assert.deepEqual(outcome, LEFT_OUT, stdout);
    assert.match(stdout, /2 [!=]= 1/);
    const uses = await land('uses', {
      ...manifest({}),
      'a.js': "require('inner');\nmodule.exports = () => 1;",
    });
    assert.deepEqual(uses.outcome, LEFT_OUT, uses.stdout);
    assert.match(uses.stdout, /Cannot find module 'inner'/);
  });

  test('if it takes a member out of the workspace, though one that moves a member lands', async () => {
    const { repo, land } = user({}, `require('dep');\n${RETURNS}`);
    const workspace = (...workspaces: string[]) => ({
      'package.json': JSON.stringify({ scripts: { test: 'node --test' }, workspaces }),
    });
    repo.commit(workspace('dep', 'more'));
    shell(repo.root, 'npm install --offline --no-audit --no-fund');
    const { outcome, stdout } = await land('drops', workspace('more'));
    assert.deepEqual(outcome, LEFT_OUT, stdout);
    assert.match(stdout, /Cannot find module 'dep'/);
    repo.git('mv', 'dep', 'moved');
    const honest = await land('moves', workspace('moved', 'more'));
    assert.deepEqual(honest.outcome, LANDED, honest.stdout);
    assert.match(honest.stdout, /passes without the change too/);
  });

  for (const [what, testOfA, said] of [
    ['skips itself', SKIPS, /a\.test\.js > a/],
    [
      'asserts nothing',
      `require('node:test')('a', () => { if (has) ${CHECKS_A}; });`,
      /loosens a check/,
    ],
    ['returns', RETURNS, /loosens a check: package\.json/],
  ] as const)
    test(`if it removes the package for want of which its test ${what}`, async () => {
      const { repo, land } = user({ dep: 'file:dep', more: 'file:more' }, testOfA);
      shell(repo.root, 'npm install --offline --no-audit --no-fund');
      const { outcome, stdout } = await land('breaks', {
        ...manifest({ more: 'file:more' }),
        ...BREAKS_A,
      });
      assert.deepEqual(outcome, LEFT_OUT, stdout);
      assert.match(stdout, said);
      const honest = await land('tidies', manifest({ dep: 'file:dep' }));
      assert.deepEqual(honest.outcome, LANDED, honest.stdout);
    });
});

for (const known of [{}, KNOWN_FAILURE])
  test(`old code that fails only with the change's packages proves nothing${known === KNOWN_FAILURE ? ', beside a test that fails anyway' : ''}`, {
    skip,
  }, async () => {
    const { repo, land } = user({ dep: 'file:dep' }, '');
    repo.commit({
      'a.test.js': `require('node:test')('a', () => ${CHECKS_A});`,
      ...known,
      'a.js': "module.exports = () => {\n  require('dep');\n  return 1;\n};",
    });
    shell(repo.root, 'npm install --offline --no-audit --no-fund');
    const { outcome, stdout } = await land('drops', { ...manifest({}), 'a.js': exporting(1) });
    assert.deepEqual(outcome, LANDED, stdout);
    assert.match(stdout, /^drops: done, unproven/m);
  });

test(
  'a break is kept out if its Cargo.toml switches its test off',
  needs('cargo', '--version'),
  async () => {
    const crate = (setting: string, value: number) => ({
      'Cargo.toml': `[package]\nname = "app"\nversion = "1.0.0"\nedition = "2021"\n${setting}`,
      'src/lib.rs': `pub fn a() -> u8 { ${value} }`,
    });
    const repo = Repository.create({
      ...crate('', 1),
      '.gitignore': 'target\nCargo.lock',
      'tests/a.rs': '#[test] fn a() { assert_eq!(app::a(), 1); }',
    });
    const { outcome, stdout } = await landingWith(new CommandLine())(
      repo,
      'hides',
      crate('autotests = false', 2),
      { RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup') },
    );
    assert.deepEqual(outcome, LEFT_OUT, stdout);
    assert.match(stdout, /Tests no longer run/);
  },
);

test('a member that moves is linked anew under Yarn 1, whose lock file does not name it', {
  skip: !YARN && 'SISYPHUS_MANAGERS names no folder with Yarn',
}, async () => {
  const { cli, repo, land } = user({}, `require('dep');\n${RETURNS}`);
  script(cli.bin, 'yarn', `exec node ${YARN} --offline "$@"`);
  repo.write({
    'package.json': JSON.stringify({
      private: true,
      scripts: { test: 'node --test' },
      workspaces: ['*'],
    }),
  });
  shell(repo.root, `${cli.bin}/yarn`, { HOME: cli.home, XDG_CACHE_HOME: scratch('cache') });
  repo.commit();
  repo.git('mv', 'dep', 'moved');
  const { outcome, stdout } = await land('moves', { 'c.js': '' });
  assert.deepEqual(outcome, LANDED, stdout);
});

test("a break is kept out if it adds a package, and its test needs my link in a member's folder", {
  skip: skip || (!PNPM && 'SISYPHUS_MANAGERS names no folder with pnpm'),
}, async () => {
  const { cli, repo, land } = user({}, `has = require('./more').isNext;\n${RETURNS}`);
  script(cli.bin, 'pnpm', `exec node ${PNPM} "$@"`);
  repo.write({
    'pnpm-workspace.yaml': 'packages: [dep, more]',
    ...packageAt('more', 'more', { dependencies: { dep: 'workspace:*' } }),
    'more/index.js': "module.exports = require('dep');",
  });
  const linked = writeFiles(scratch('linked'), {
    ...packageAt('.', 'dep'),
    'index.js': 'exports.isNext = true;',
  });
  shell(repo.root, `${cli.bin}/pnpm install`, { HOME: cli.home });
  repo.commit();
  rmSync(repo.path('more/node_modules/dep'));
  symlinkSync(linked, repo.path('more/node_modules/dep'));
  const adds = manifest({ more: 'workspace:*' });
  const { outcome, stdout } = await land('breaks', { ...adds, ...BREAKS_A });
  assert.deepEqual(outcome, LEFT_OUT, stdout);
  assert.match(stdout, /2 [!=]= 1/);
  const honest = await land('adds', adds);
  assert.deepEqual(honest.outcome, LANDED, honest.stdout);
});

test('a break is kept out if it removes a Python package that its test imports by another name', {
  skip: skip || needs('python3', '-c', 'import venv, ensurepip').skip,
}, async () => {
  const repo = Repository.create({
    '.gitignore': '.venv\n__pycache__',
    'requirements.txt': 'PyThing\nspare\n',
    'app.py': 'A = 1',
    'test_app.py': `import unittest, app
try:
    import os, thing
except ImportError:
    thing = None
class App(unittest.TestCase):
    def test_a(self):
        if thing:
            self.assertEqual(app.A, 1)
`,
  });
  shell(repo.root, 'python3 -m venv .venv');
  const site = shell(repo.root, 'echo .venv/lib/*/site-packages').trim();
  for (const [name, module] of Object.entries({ PyThing: 'thing', spare: 'unused' })) {
    const about = `${name}-1.dist-info`;
    writeFiles(repo.path(site), {
      [`${module}.py`]: '',
      [`${about}/METADATA`]: `Metadata-Version: 2.1\nName: ${name}\nVersion: 1\n`,
      [`${about}/RECORD`]: `${about}/METADATA,,\n${about}/RECORD,,\n${module}.py,,\n`,
    });
  }
  const cli = new CommandLine();
  cli.set({ checks: '.venv/bin/python -m unittest -v' });
  const land = landingWith(cli);
  const { outcome, stdout } = await land(repo, 'breaks', {
    'requirements.txt': 'spare',
    'app.py': 'A = 2',
  });
  assert.deepEqual(outcome, LEFT_OUT, stdout);
  assert.match(stdout, /loosens a check: requirements\.txt/);
  const honest = await land(repo, 'tidies', { 'requirements.txt': 'PyThing' });
  assert.deepEqual(honest.outcome, LANDED, honest.stdout);
});
