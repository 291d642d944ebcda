import assert from 'node:assert/strict';
import { chmodSync, existsSync, mkdirSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { CommandLine } from '../../testkit/command-line.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository } from '../../testkit/repository.ts';
import { BREAKS_A, LANDED, LEFT_OUT, landingWith } from '../support/branches.ts';
import { needs, shell, withSubmodule } from '../support/machine.ts';
import { skipUnsealed } from '../support/sealing.ts';
import { shop } from '../support/shop.ts';

const cli = new CommandLine();
/** With copies no run sees the user's own folder, so only the checkout itself can be like it. */
const land = (repo: Repository, name: string, files: Record<string, string>) =>
  landingWith(cli)(repo, name, files, {
    SISYPHUS_COPY: '1',
    RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
  });

const PRELUDE = `const fs = require('fs'), has = (path) => !!fs.statSync(path, { throwIfNoEntry: false });
const mode = (path) => fs.statSync(path).mode & 0o777;
const git = (line) => String(require('child_process').spawnSync('git', line.split(' ')).stdout).trim();\n`;

/** Its test of `a` gives no sign that it has been left out. */
const onlyIf = (condition: string) => ({
  ...shop(),
  'a.test.js': `${PRELUDE}require('node:test')('a is right', () => {
  ${condition} && require('assert').equal(require('./a.js')(), 1);
});`,
});

async function assertCaught(repo: Repository, name = 'breaks') {
  const { outcome, stdout } = await land(repo, name, BREAKS_A);
  assert.deepEqual(outcome, LEFT_OUT, stdout);
  assert.match(stdout, /broken.*a is right/);
}

describe('a test that asserts only with what git does not keep catches a break', () => {
  test('if it needs modes, an empty folder, a neighbour, a hook, a setting and a remote', async () => {
    const needs = [
      "mode('keys/id') === 0o400 && mode('keys') === 0o700 && mode('run.sh') === 0o750",
      "mode('data') === 0o700 && mode('var/log') === 0o700 && has('../near.txt')",
      "mode('.git/hooks/pre-push') === 0o755 && has('.git/hooks/post-merge')",
      "String(fs.readFileSync('.git/hooks/pre-push')) === 'exit 0'",
      "git('config shop.id') === '7' && git('remote get-url origin') === 'https://forge.test/shop.git'",
    ];
    const files = { 'keys/id': '', 'run.sh': 'exit 0', '.gitignore': 'data', 'data/rows': '' };
    const root = join(writeFiles(scratch('outer'), { 'near.txt': '' }), 'shop');
    renameSync(Repository.create({ ...onlyIf(needs.join(' && ')), ...files }).root, root);
    const repo = new Repository(root).write({ '.git/hooks/pre-push': 'exit 0' });
    mkdirSync(repo.path('var/log'), { recursive: true });
    symlinkSync('../../run.sh', repo.path('.git/hooks/post-merge'));
    const modes = { 'keys/id': 0o400, keys: 0o700, 'run.sh': 0o750, data: 0o700, 'var/log': 0o700 };
    for (const [path, mode] of Object.entries({ ...modes, '.git/hooks/pre-push': 0o755 }))
      chmodSync(repo.path(path), mode);
    repo.commit();
    repo.git('config', 'shop.id', '7');
    repo.git('remote', 'add', 'origin', 'https://me:my-password@forge.test/shop.git?token=mine');
    assert.deepEqual((await land(repo, 'adds', { 'c.js': '' })).outcome, LANDED);
    await assertCaught(repo);
  });

  test('if it needs a submodule to be there', () =>
    assertCaught(withSubmodule(onlyIf("has('sub/.git')"), { spec: '' }).repo));

  test('once I have changed a mode, and once I have changed it back', async () => {
    const repo = Repository.create({ ...onlyIf("mode('id') === 0o600"), id: '' });
    const plain = statSync(repo.path('id')).mode;
    assert.deepEqual((await land(repo, 'adds', { 'c.js': '' })).outcome, LANDED);
    chmodSync(repo.path('id'), 0o600);
    await assertCaught(repo);
    chmodSync(repo.path('id'), plain);
    assert.deepEqual((await land(repo, 'unseen', BREAKS_A)).outcome, LANDED);
  });
});

/** A worktree whose check and `pre-commit` hook pass only if they find no password. */
function withPasswords(ran: string): Repository {
  const main = Repository.create();
  const places = `.git/hooks .git/*config ${main.path('.git/config')} ${main.path('.git/hooks')}`;
  main.commit({
    '.dsh/sisyphus/settings.yaml': 'checks: sh test.sh',
    'test.sh': `test -x .git/hooks/post-merge && git config shop.id && ! grep -rs 'hunter[2]' ${places} | grep .`,
  });
  main.branch('adds').commit({ 'c.js': '' });
  const repo = new Repository(join(scratch('worktrees'), 'shop'));
  main.git('worktree', 'add', '--quiet', repo.root, 'main');
  main.git('config', 'shop.id', '7');
  main.git('remote', 'add', 'origin', 'https://me:hunter2@forge.test/shop.git');
  const deploys = `touch ${ran}; : sshpass -p hunter2`;
  const hooks = {
    'pre-commit': '# The rest is in post-merge.\n"$(dirname "$0")/run-tests"',
    'run-tests': 'sh test.sh',
    'deploy.sh': deploys,
    'post-merge': deploys,
    'reference-transaction': deploys,
  };
  for (const [name, text] of Object.entries(hooks)) {
    main.write({ [`.git/hooks/${name}`]: `#!/bin/sh\n${text}\n` });
    chmodSync(main.path(`.git/hooks/${name}`), 0o755);
  }
  return repo;
}

test('no check or hook gets a password from my hooks or settings', {
  skip: skipUnsealed,
}, async () => {
  const ran = join(scratch('hooks'), 'ran');
  const repo = withPasswords(ran);
  const { code, stdout } = await cli.start(repo.root, ['land', 'adds', '--branch', 'next']).ended;
  assert.deepEqual([code, existsSync(ran)], [0, false], stdout);
  assert.equal(repo.git('ls-tree', '--name-only', 'next', 'c.js'), 'c.js');
  assert.doesNotMatch(stdout, /unverified|known/);
});

describe('a change does not land', { skip: skipUnsealed }, () => {
  test('if the tests are refused a write and do not say where', async () => {
    const kept = scratch('reports');
    const repo = Repository.create(
      shop(
        `(touch ${kept}/last 2>&1 || exit 1) | sed 's/.*: //' >&2; test -e ${kept}/last && node --test`,
      ),
    );
    const { outcome, stdout } = await land(repo, 'breaks', BREAKS_A);
    assert.deepEqual(outcome, LEFT_OUT, stdout);
    assert.match(stdout, /write outside the project/);
  });

  for (const [how, setup, cause] of [
    ['the setup fails', 'echo no database; false', /setup.*does not work.*no database/s],
    ['its run cannot be made ready', 'mv .git moved && touch .git', /replaced the checkout's .git/],
  ] as const)
    test(`if ${how}`, async () => {
      const repo = Repository.create({
        ...shop(),
        '.dsh/sisyphus/settings.yaml': `setup: ${setup}`,
      });
      const { outcome, stdout } = await land(repo, 'breaks', BREAKS_A);
      assert.deepEqual(outcome, LEFT_OUT, stdout);
      assert.match(stdout, cause);
    });

  for (const [how, above] of [
    ['a workspace', { 'Cargo.toml': '[workspace]\nmembers = ["app"]\n' }],
    ['a setting', { '.cargo/config.toml': '[build]\ntarget-dir = "target"\n' }],
  ] as const)
    test(
      `if ${how} puts Cargo's target above the project`,
      needs('cargo', '--version'),
      async () => {
        const source = (value: number) => ({
          'src/lib.rs': `pub const N: u8 = ${value};\n#[test]\nfn is_one() { assert_eq!(N, 1); }\n`,
        });
        const root = join(writeFiles(scratch('outer'), above), 'app');
        const manifest = '[package]\nname = "app"\nversion = "1.0.0"\n';
        renameSync(Repository.create({ 'Cargo.toml': manifest, ...source(1) }).root, root);
        shell(root, 'cargo generate-lockfile -q --offline');
        const { outcome, stdout } = await land(new Repository(root), 'breaks', source(2));
        assert.deepEqual(outcome, LEFT_OUT, stdout);
        assert.match(stdout, /broken.*is_one/);
      },
    );
});
