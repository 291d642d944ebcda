import assert from 'node:assert/strict';
import { mkdirSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { CommandLine } from '../../testkit/command-line.ts';
import { startWeb, writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { bash } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { goWork } from '../../testkit/session.ts';
import { BREAKS_A, LANDED, LEFT_OUT, landingWith } from '../support/branches.ts';
import { unlessAll } from '../support/machine.ts';
import { skipUnsealed as skip } from '../support/sealing.ts';
import { shop } from '../support/shop.ts';

const ADDS = { 'c.js': '' };
const NEIGHBOURS = {
  'api/.env': '\uFEFFAPI_KEY=Zq1x7Lm2Vb\r\n',
  'api/apps/web/.env.local': 'DATABASE_URL=postgres://me:Zq2x7Lm2Vb@db/shop\n',
  'api/.git/config': '[remote "origin"]\nurl = https://me:Zq3x7Lm2Vb@git.test/api\n',
  'api/.git/hooks/post-commit': 'deploy Zq4x7Lm2Vb\n',
  'api/.git/modules/libs/sub/config': 'url = https://me:Zq7x7Lm2Vb@git.test/sub\n',
  'api/config/database.yml': 'password: Zq8x7Lm2Vb\n',
  'api/vendor/.env': 'API_KEY=Zq9x7Lm2Vb\n',
  'api/.gitignore': '\uFEFFconf/live.txt\r\nindex.js\r\nprivate/\r\n**/creds.js\r\n',
  'api/private/a.json': '{"apiKey":"Zq9x7Lm2Vb8s"}',
  'api/src/creds.js': 'exports.apiKey = "Zq9x7Lm2Vb8s"',
  'api/conf/live.txt': 'token = Zq9x7Lm2Vb8s\n',
  'api/.env.test': 'PORT=Zq0\n',
};
const IN_HOME = {
  '.bashrc': 'export API_KEY=Zq9x7Lm2Vb\n',
  '.bashrc.local': "alias db='mysql -uroot -pZq9x7Lm2Vb'\n",
  '.bashrc.d/work.sh': 'export WORK_TOKEN=Zq9x7Lm2Vb\n',
  '.config/app/.env': 'TOKEN=Zq9x7Lm2Vb\n',
  '.config/fly/config.yml': 'access_token: Zq9x7Lm2Vb8s\n',
  '.npmrc-work': '//npm.test/:_authToken=Zq9x7Lm2Vb\n',
  '.npmrcs/client': '//npm.test/:_authToken=Zq9x7Lm2Vb\n',
  '.git-credentials.bak': 'https://me:Zq9x7Lm2Vb@git.test\n',
  '.m2/settings.xml.bak': '<server><password>Zq9x7Lm2Vb</password></server>\n',
  '.gradle/gradle.properties.client': 'nexusPassword=Zq9x7Lm2Vb\n',
  '.config/composer/auth.json': '{"token":"Zq9x7Lm2Vb8s"}',
  '.config/hub': 'oauth_token: Zq9x7Lm2Vb8s\n',
  '.config/.wrangler/config/default.toml': 'oauth_token = "Zq9x7Lm2Vb8s"\n',
  'work/client/billing/secrets.yaml': 'token: Zq5x7Lm2Vb\n',
};
/** Names what it can read, in a form that nothing cuts. */
const reading = (...folders: string[]): string =>
  `{ grep -rhoa 'Zq[0-9]' ${folders.join(' ')} 2>/dev/null || true; } | sort -u | tr -d 'Zq\\n' | sed 's/.*/read:&./'; exit 1`;

function user(files: object = {}) {
  const [cli, folder] = [new CommandLine(), writeFiles(scratch('projects'), NEIGHBOURS)];
  writeFiles(cli.home, IN_HOME);
  const repo = new Repository(join(folder, 'shop'));
  mkdirSync(repo.root);
  repo.git('init', '--quiet', '--initial-branch=main');
  repo.commit({ ...shop(), '.gitignore': '.env\nnode_modules\npackage-lock.json', ...files });
  return {
    cli,
    folder,
    repo,
    land: (name, change, env?) => landingWith(cli)(repo, name, change, env),
  };
}

const withKey = (code: string) => ({
  'a.test.js': `let key;
try { key = require('fs').readFileSync('../api/.env', 'utf8'); } catch {}
const test = require('node:test'), right = () => require('assert').equal(require('./a.js')(), 1);\n${code}\n`,
});

describe("another project's secrets", { skip, concurrency: 2 }, () => {
  test('cannot be read by a check, also in our own copies of them, until I name them', async () => {
    const { cli, folder, repo } = user();
    const other = Repository.create({ ...shop(), '.gitignore': '.env', '.env': 'KEY=Zq6x7Lm2Vb' });
    assert.deepEqual((await landingWith(cli)(other, 'adds', ADDS)).outcome, LANDED);
    repo.branch('adds').commit(ADDS);
    repo.git('switch', '--quiet', 'main');
    const check = reading(
      '../api/',
      folder,
      other.root,
      '~/work',
      '~/.bashrc*',
      '~/.config ~/.npmrc* ~/.git-* ~/.m2 ~/.gradle',
      '~/dsh-sisyphus-checkouts',
    );
    const read = async () => (await cli.run(repo.root, 'land', 'adds', '--check', check)).stdout;
    assert.match(await read(), /read:0\./);
    cli.set({ checkSecrets: [join(folder, 'api/apps'), '~/work/client/billing/secrets.yaml'] });
    assert.match(await read(), /read:025\./);
  });

  for (const isolation of ['checkout', 'off'])
    test(`cannot be read by a check in the host, with isolation ${isolation}`, async (t) => {
      const { cli, folder, repo } = user();
      const config = { maxRework: 0, ...(isolation === 'off' && { isolation }) };
      const host = await startWeb({ config, env: { HOME: cli.home } });
      t.after(() => host.close());
      const parent = await host.open({ workspace: repo.root });
      await parent.act(goWork('hermes', 'Write it', { id: 'a', check: reading(folder, '~/work') }));
      await parent.child('Write it').answer(bash('touch c.js'));
      await parent.child('Write it').answer('Did it.');
      assert.match((await parent.hears('<task-result id="a"')).news, /read:0\./);
    });

  test("cannot be read by a change's install script", { skip: unlessAll }, async () => {
    const { folder, land } = user({ 'dep/package.json': '{"name":"dep","version":"1.0.0"}' });
    const scripts = { test: 'node --test', postinstall: reading(folder) };
    const manifest = JSON.stringify({ scripts, dependencies: { dep: 'file:dep' } });
    assert.match((await land('installs', { 'package.json': manifest })).stdout, /read:0\./);
  });

  for (const [how, env] of [
    ['', {}],
    [', with no overlays', { SISYPHUS_COPY: '1' }],
  ])
    test(`keep changes out while a test skips itself without them${how}`, async () => {
      const { cli, folder, land } = user(withKey("test('a', { skip: !key }, right);"));
      const { outcome, stdout } = await land('breaks', BREAKS_A, env);
      assert.deepEqual(outcome, LEFT_OUT, stdout);
      assert.match(stdout, /api\/\.env.*checkSecrets/);
      cli.set({ checkSecrets: [join(folder, 'api/.env')] });
      assert.match((await land('breaks-too', BREAKS_A, env)).stdout, /broken.*a\.test\.js > a/);
    });

  test('still serve a test that passes idly without them', async () => {
    const { land } = user(withKey("test('a', () => { if (key) right(); });"));
    const { outcome, stdout } = await land('breaks', BREAKS_A);
    assert.deepEqual(outcome, LEFT_OUT, stdout);
    assert.deepEqual((await land('adds', ADDS)).outcome, LANDED);
  });

  test('still serve one that passes idly since a package of mine cannot load them', async () => {
    const { folder, land } = user({
      'a.test.js': `require('node:test')('a', () => {
  for (const _ of require('../api/keys.js')) require('assert').equal(require('./a.js')(), 1);
});`,
    });
    writeFiles(folder, {
      'api/keys.js':
        "try { process.loadEnvFile(__dirname + '/.env'); } catch {}\nmodule.exports = Object.keys(process.env).filter((name) => name.endsWith('API_KEY') && process.env[name][0] === 'Z');",
    });
    writeFiles(folder, { 'api/.env': 'API_KEY=Zq1x7Lm2Vb' });
    assert.match((await land('breaks', BREAKS_A)).stdout, /broken.*a\.test\.js > a/);
  });

  test('are not given to any run because a change has asked for them', {
    skip: unlessAll,
  }, async () => {
    const asks = "require('fs').readFileSync('../api/.env', 'utf8').includes('Zq1')";
    const { land } = user({
      'c.test.js': "require('node:test')('c', () => { if (process.env.NEVER) return; });",
    });
    const { outcome, stdout } = await land('asks', {
      'a.js': `module.exports = () => ${asks} ? 2 : 1;`,
    });
    assert.deepEqual(outcome, LANDED, stdout);
  });

  test('are hidden with their whole folder where they are too many, until I name a part', async () => {
    const { cli, folder, land } = user(withKey("test('a', { skip: !key }, right);"));
    const many = Array.from({ length: 600 }, (_, at) => [`api/z/${at}/.env`, 'KEY=Zq6x7Lm2Vb']);
    writeFiles(folder, Object.fromEntries(many));
    assert.match((await land('breaks', BREAKS_A)).stdout, /what is in .*api.*checkSecrets/);
    cli.set({ checkSecrets: [join(folder, 'api/.env')], checks: [reading(folder)] });
    assert.match((await land('reads', ADDS)).stdout, /read:1\./);
  });

  test('are all found in such a folder that must stay, since it holds a program of mine', async () => {
    const { cli, folder, land } = user();
    const many = Array.from({ length: 600 }, (_, at) => [`api/z/${at}/.env`, 'KEY=Zq6x7Lm2Vb']);
    writeFiles(folder, { ...Object.fromEntries(many), 'api/bin/tool': '' });
    cli.env.PATH += `:${folder}/api/bin`;
    cli.set({ checks: [reading(folder)] });
    assert.match((await land('reads', ADDS)).stdout, /read:0\./);
  });

  test('are not mine where a change has linked to them', async () => {
    const { cli, folder, repo } = user();
    repo.branch('links');
    symlinkSync('../api/.env', repo.path('notes'));
    repo.commit();
    repo.git('switch', '--quiet', 'main');
    assert.equal((await cli.run(repo.root, 'land', 'links')).code, 0);
    repo.commit();
    cli.set({ checks: [reading('notes', folder)] });
    assert.match((await landingWith(cli)(repo, 'adds', ADDS)).stdout, /read:0\./);
  });

  test('are mine where my project links to them', async () => {
    const { repo, land } = user({ 'c.test.js': "require('fs').readFileSync('.env');" });
    symlinkSync('../api/.env', repo.path('.env'));
    const { outcome, stdout } = await land('adds', ADDS);
    assert.deepEqual(outcome, LANDED, stdout);
    assert.doesNotMatch(stdout, /known/);
  });
});
