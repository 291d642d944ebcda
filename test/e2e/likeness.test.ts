import assert from 'node:assert/strict';
import { chmodSync, existsSync, mkdirSync, renameSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { CommandLine } from '../../testkit/command-line.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository } from '../../testkit/repository.ts';
import { BREAKS_A, LANDED, LEFT_OUT, landingWith } from '../support/branches.ts';
import { withSubmodule } from '../support/machine.ts';
import { shop } from '../support/shop.ts';

const cli = new CommandLine();
/** With copies there is no run on the user's own folder, so only the checkout itself can be like it. */
const land = (repo: Repository, name: string, files: Record<string, string>) =>
  landingWith(cli)(repo, name, files, { SISYPHUS_COPY: '1' });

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
      "git('config shop.id') === '7' && git('remote get-url origin') === 'https://forge.test/shop.git'",
    ];
    const files = { 'keys/id': '', 'run.sh': '', '.gitignore': 'data', 'data/rows': '' };
    const root = join(writeFiles(scratch('outer'), { 'near.txt': '' }), 'shop');
    renameSync(Repository.create({ ...onlyIf(needs.join(' && ')), ...files }).root, root);
    const repo = new Repository(root).write({ '.git/hooks/pre-push': '#!/bin/sh\n' });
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

test('a check gets no secret from my hooks or settings, and no hook runs unasked', async () => {
  const secret = 'ghp_a1B2c3D4e5F6g7H8i9J0k1L2m3N4o5P6q7R8';
  const ran = join(scratch('hooks'), 'ran');
  const repo = Repository.create({
    '.dsh/sisyphus/settings.yaml': 'checks: sh test.sh',
    'test.sh':
      'test -x .git/hooks/post-commit && git config shop.id && ! grep -rq a1B2c3 .git/hooks .git/*config',
  });
  repo.branch('adds').commit({ 'c.js': '' });
  repo.git('switch', '--quiet', 'main');
  repo.git('config', 'shop.id', '7');
  repo.git('config', 'http.extraHeader', `Authorization: token ${secret}`);
  for (const hook of ['post-commit', 'post-index-change', 'reference-transaction']) {
    repo.write({ [`.git/hooks/${hook}`]: `#!/bin/sh\ntouch ${ran}\ndeploy --with ${secret}\n` });
    chmodSync(repo.path(`.git/hooks/${hook}`), 0o755);
  }
  const { code, stdout } = await cli.start(repo.root, ['land', 'adds']).ended;
  assert.deepEqual(
    [code, existsSync(repo.path('c.js')), existsSync(ran)],
    [0, true, false],
    stdout,
  );
  assert.doesNotMatch(stdout, /unverified|known/);
});
