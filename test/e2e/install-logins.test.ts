import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, renameSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { launcherPath, probe } from '@deepseek-ai/node-addon-landlock-run';
import { CommandLine } from '../../testkit/command-line.ts';
import { startWeb, writeFiles } from '../../testkit/dsh.ts';
import { WHEEL } from '../../testkit/hosts.ts';
import { scratch } from '../../testkit/install.ts';
import { bash } from '../../testkit/model.ts';
import { Repository, script } from '../../testkit/repository.ts';
import { goWork } from '../../testkit/session.ts';
import { BREAKS_A, LANDED, LEFT_OUT, landingWith } from '../support/branches.ts';
import { needs, unlessAll } from '../support/machine.ts';
import { skipUnsealed as skip } from '../support/sealing.ts';
import { shop } from '../support/shop.ts';

const READS =
  "cat ~/.ssh/id ~/.ssh/prod ~/.kube/config ~/.netrc ~/.git-credentials 2>/dev/null | tr -d '\\n' | sed 's/^/read:/'; echo .; exit 1";
/** It runs git's command here, for whoever has the key. */
const SSH = `[ -r ~/.ssh/id ] || { echo 'git@127.0.0.1: Permission denied (publickey).' >&2; exit 255; }
for command; do :; done; exec sh -c "$command"`;

const manifest = (dependencies: object, scripts = {}) => ({
  'package.json': JSON.stringify(
    {
      repository: { url: 'git+https://git.test/shop.git' },
      scripts: { test: 'node -r dep --test', ...scripts },
      dependencies,
    },
    null,
    2,
  ),
});

const DEP = { 'package.json': '{"name":"dep","version":"1.0.0"}', 'index.js': '' };
const LOCAL = { dep: 'file:dep' };
const overSsh = () => ({ dep: `git+ssh://git@127.0.0.1${Repository.create(DEP).root}` });

function user(dependencies: object, more = {}) {
  const cli = new CommandLine();
  writeFiles(cli.home, {
    '.ssh/id': 'S',
    '.ssh/prod': 'PRIVATE KEY',
    '.kube/config': 'K',
    '.netrc': 'machine other.test password O\nmachine 127.0.0.1 password N\n',
    '.git-credentials': 'https://me:G@other.test\n',
  });
  // `npm run --silent` would pass that on.
  cli.env.npm_config_loglevel = 'error';
  script(cli.bin, 'ssh', SSH);
  const repo = Repository.create({
    ...shop(),
    ...manifest(dependencies),
    '.gitignore': 'node_modules\npackage-lock.json',
    'dep/package.json': DEP['package.json'],
    'dep/index.js': '',
    ...more,
  });
  return { cli, repo, land: (name: string, files) => landingWith(cli)(repo, name, files) };
}

describe("a change's install script", { skip, concurrency: 2 }, () => {
  test('reads none of my logins, even if the change asks for a package over ssh', async () => {
    const { land } = user(LOCAL);
    const change = {
      ...manifest(LOCAL, { postinstall: READS }),
      'dep/package.json': JSON.stringify({ name: 'dep', devDependencies: {}, about: overSsh() }),
    };
    assert.match((await land('reads', change)).stdout, /^\s*\.$/m);
  });

  test('reads none through my `setup`', { skip: unlessAll }, async () => {
    const { land } = user(LOCAL, {
      ...shop(),
      '.dsh/sisyphus/settings.yaml': 'setup: sh build.sh',
      'build.sh': '',
    });
    const { stdout } = await land('reads', { 'build.sh': READS });
    assert.match(stdout, /^\s*\.$/m);
  });

  test("has only that host's where my project fetches over ssh, which works in a fresh clone", async () => {
    const dependencies = overSsh();
    const { land } = user(dependencies);
    assert.match((await land('breaks', BREAKS_A)).stdout, /broken.*a is right/);
    const { stdout } = await land('reads', manifest(dependencies, { postinstall: READS }));
    assert.match(stdout, /read:Smachine 127\.0\.0\.1 password \S+\.$/m);
  });
});

test("a project's first package over ssh is kept out until I name the login", {
  skip,
}, async () => {
  const { cli, land } = user(LOCAL);
  const change = manifest(overSsh());
  const { outcome, stdout } = await land('adds', change);
  assert.deepEqual(outcome, LEFT_OUT, stdout);
  assert.match(stdout, /could not log in.*checkSecrets/);
  cli.set({ checkSecrets: ['~/.ssh'] });
  const again = await land('again', change);
  assert.deepEqual(again.outcome, LANDED, again.stdout);
});

const SETTINGS = {
  '.npmrc':
    '\uFEFF//registry.npmjs.org/:_authToken=Zq1\r\nfund=Zq0\r\n@me:registry=https://registry.npmjs.org/\r\n//npm.corp.test/:_authToken=Zq2',
  '.gitconfig':
    '[url "https://me:Zq3@git.test/"]\ninsteadOf = https://git.test/\n[include]\npath = .gitconfig-work\n',
  '.gitconfig-work': '[credential]\nhelper = "!f() { echo password=Zq9; \\\n}; f"\n',
  '.gradle/gradle.properties': 'signing.password=Zq4\nnexusPassword=Zq5\notherPassword=Zq9\n',
  '.m2/settings.xml':
    '<server><id>ossrh</id><password>Zq6</password></server>' +
    '<server><id>central</id><password>Zq7</password></server><mirror><id>central</id><mirrorOf>*</mirrorOf></mirror>' +
    '<server><id>other</id><password>Zq9</password></server>',
};

async function listen(t, path: string) {
  const server = createServer();
  await once(server.listen(path), 'listening');
  t.after(() => server.close());
  return server;
}

describe('a check', { skip, concurrency: 2 }, () => {
  test("finds my tools' settings without the logins that publish or are for other projects, and no ssh agent", async (t) => {
    const { cli, repo, land } = user(LOCAL);
    writeFiles(cli.home, SETTINGS);
    cli.env.SSH_AUTH_SOCK = join(scratch('agent'), 'socket');
    const agent = createServer().listen(cli.env.SSH_AUTH_SOCK);
    t.after(() => agent.close());
    const checks = [
      `git status && (cd ~; cat .npmrc .gitconfig* .gradle/* .m2/*; [ ! -S "$SSH_AUTH_SOCK" ] || echo Zq8) | grep -o 'Zq.' | sort | tr -d 'Zq\\n' | sed 's/.*/read:&./'; exit 1`,
    ];
    cli.set({ checks });
    const ownRegistries = {
      'web/.npmrc': 'registry=https://npm.corp.test',
      'api/pom.xml': '',
      'app/build.gradle': 'password nexusPassword',
    };
    assert.match((await land('adds', ownRegistries)).stdout, /read:0\./);
    repo.commit(ownRegistries);
    assert.match((await land('uses', { 'c.js': '' })).stdout, /read:0257\./);
    cli.set({ checks, checkSecrets: ['~/.npmrc', '~/.ssh'] });
    assert.match((await land('again', { 'c.js': '' })).stdout, /read:012578\./);
  });

  test(
    'fetches with Maven from the registry of its build and not into my store, and is told when it lacks a login',
    needs('mvn', '--version'),
    async (t) => {
      const named = '<groupId>corp</groupId><artifactId>base</artifactId><version>1</version>';
      const pom = (body: string) => `<project><modelVersion>4.0.0</modelVersion>${body}</project>`;
      const registry = createServer(({ url, headers }, response) => {
        if (headers.authorization !== `Basic ${btoa('me:Zq1')}`)
          response.writeHead(401, { 'WWW-Authenticate': 'Basic realm="corp"' }).end();
        else if (url.endsWith('.pom')) response.end(pom(`${named}<packaging>pom</packaging>`));
        else response.writeHead(404).end();
      });
      await once(registry.listen(0, '127.0.0.1'), 'listening');
      t.after(() => registry.close());
      const url = `<url>http://127.0.0.1:${registry.address().port}</url>`;
      const from = (id: string) => ({
        'pom.xml': pom(
          `<parent>${named}</parent><artifactId>app</artifactId><repositories><repository><id>${id}</id>${url}</repository><repository><id>central</id>${url}</repository></repositories>`,
        ),
      });
      const server = (id: string) =>
        `<server><id>${id}</id><username>me</username><password>Zq1</password></server>`;
      const { cli, repo, land } = user(LOCAL);
      writeFiles(cli.home, {
        '.m2/settings.xml': `<settings><servers>${server('corp')}${server('other')}</servers></settings>`,
      });
      cli.set({ checks: 'mvn -B -Duser.home="$HOME" validate' });
      repo.commit(from('corp'));
      const asks = await land('asks', from('other'));
      assert.deepEqual(asks.outcome, LEFT_OUT, asks.stdout);
      assert.match(asks.stdout, /lack a login in \S+settings\.xml/);
      const honest = await land('adds', { 'c.js': '' });
      assert.deepEqual(honest.outcome, LANDED, honest.stdout);
      const mine = writeFiles(join(cli.home, '.m2/repository'), { kept: '' });
      const upgrades = await land('upgrades', {
        'pom.xml': from('corp')['pom.xml'].replace('>1<', '>2<'),
      });
      assert.deepEqual(upgrades.outcome, LANDED, upgrades.stdout);
      assert.deepEqual(readdirSync(mine), ['kept']);
    },
  );

  test("excuses no break by a test that needs a password in a tool's settings", async () => {
    const { cli, repo, land } = user(LOCAL);
    writeFiles(cli.home, { '.gradle/gradle.properties': 'dbPassword=Zq1\n' });
    const has =
      "require('fs').readFileSync(process.env.HOME + '/.gradle/gradle.properties', 'utf8').includes('Zq1')";
    repo.commit({
      'a.test.js': `require('node:test')('a', () => require('assert')(${has} && require('./a.js')() === 1));`,
    });
    const { outcome, stdout } = await land('breaks', BREAKS_A);
    assert.deepEqual(outcome, LEFT_OUT, stdout);
    assert.match(stdout, /gradle\.properties.*checkSecrets/);
  });

  test("gets no password from git's other stores, or from its cache", async (t) => {
    const { cli, land } = user(LOCAL);
    writeFiles(cli.home, {
      '.gitconfig': '[credential]\nhelper = cache\nhelper = store --file ~/.git-credentials-work\n',
      '.git-credentials-work': '',
    });
    const git = (...args) =>
      execFileSync('git', args, {
        env: { HOME: cli.home, PATH: process.env.PATH },
        input: 'url=https://me:Zq1@other.test\n',
      });
    git('credential', 'approve');
    t.after(() =>
      execFileSync('git', ['credential-cache', 'exit'], {
        env: { HOME: cli.home, PATH: process.env.PATH },
      }),
    );
    cli.set({
      checks:
        'echo url=https://other.test | XDG_CACHE_HOME=~/.cache GIT_TERMINAL_PROMPT=0 git credential fill | grep -c Zq | sed s/^/read:/',
    });
    assert.match((await land('adds', { 'c.js': '' })).stdout, /read:0/);
  });

  test('finds no socket that my settings have moved', async (t) => {
    const { cli, land } = user(LOCAL);
    const sockets = ['my agent', 'run/ssh-me@host', 'run/git', 'gpg/S.gpg-agent', 'run/database'];
    writeFiles(cli.home, {
      '.ssh/config': '\uFEFFInclude config.d/*\r\nHost a\r\n  identityagent "~/my agent"\r\n',
      '.ssh/config.d/work': 'ControlPath=%d/run/ssh-%r@%h\n',
      '.gitconfig': '[include]\npath = .gitconfig-work\n',
      '.gitconfig-work': '[credential]\nhelper = cache --timeout 9 --socket $HOME/run/git\n',
      'run/log': '',
      'gpg/log': '',
    });
    cli.env.GNUPGHOME = join(cli.home, 'gpg');
    for (const name of sockets) await listen(t, join(cli.home, name));
    cli.set({
      checks: `cd ~; for each in * */*; do [ ! -S "$each" ] || echo "open:$each"; done; exit 1`,
    });
    const { stdout } = await land('adds', { 'c.js': '' });
    assert.deepEqual([...new Set(stdout.match(/open:[^$\n]+/g))], ['open:run/database']);
  });

  test("cannot call my session's bus, even in the run that has my secrets", async (t) => {
    const folder = scratch('runtime');
    let calls = 0;
    const bus = createServer().on('connection', (socket) => {
      calls += 1;
      socket.destroy();
    });
    await once(bus.listen(join(folder, 'bus')), 'listening');
    t.after(() => bus.close());
    const { cli, land } = user(LOCAL, {
      'b.test.js': "require('node:test')('b', () => {\n  if (!process.env.SOME_KEY) return;\n});",
    });
    Object.assign(cli.env, { XDG_RUNTIME_DIR: folder, SOME_KEY: 'Zq1x7Lm2Vb' });
    const calling = `require('net').connect('${folder}/bus').on('error', () => {}).end();`;
    const { outcome, stdout } = await land('calls', { 'a.js': calling + shop()['a.js'] });
    assert.deepEqual([outcome, calls], [LANDED, 0], stdout);
  });

  test('that lacks a private package for that keeps the change out, and says why', async (t) => {
    const registry = createServer((_, response) => response.writeHead(404).end('{}'));
    await once(registry.listen(0, '127.0.0.1'), 'listening');
    t.after(() => registry.close());
    const { cli, land } = user({ '@corp/dep': '1.0.0' });
    cli.env.npm_config_registry = `http://127.0.0.1:${registry.address().port}`;
    writeFiles(cli.home, { '.npmrc': '//registry.npmjs.org/:_authToken=Zq1' });
    const { outcome, stdout } = await land('breaks', BREAKS_A);
    assert.deepEqual(outcome, LEFT_OUT, stdout);
    assert.match(stdout, /could not log in.*checkSecrets.*\.npmrc/);
  });
});

describe('under Landlock, which can show no file in the place of another', {
  skip: (!!WHEEL || probe(launcherPath()) === 'unusable') && 'this host or machine has no Landlock',
  concurrency: 2,
}, () => {
  async function open(t, repo: Repository, config = {}) {
    const { home, bin, env } = new CommandLine();
    writeFiles(home, {
      ...SETTINGS,
      '.config/git/config':
        '[user]\nname = Zq7\n[credential "https://a.test"]\nhelper = !gh auth git-credential\n',
      '.netrc': 'machine git.corp.test password Zq0\nmachine other.test password Zq1\n',
      '.git-credentials': 'https://me:Zq5@git.corp.test\nhttps://me:Zq3@other.test\n',
      '.ssh/id_rsa': 'Zq6',
      '.config/gh/hosts.yml': 'git.corp.test:\n  token: Zq2\nother.test:\n  token: Zq4\n',
      '.cache/git/credential/log': '',
    });
    script(bin, 'bwrap', 'exit 1');
    const host = await startWeb({
      config: { maxRework: 0, ...config },
      env: {
        HOME: home,
        PATH: env.PATH,
        GIT_CONFIG_GLOBAL: '',
        npm_config_userconfig: '',
        SSH_AUTH_SOCK: join(home, 'agent'),
      },
    });
    t.after(() => host.close());
    return { home, parent: await host.open({ workspace: repo.root }) };
  }
  async function resultOf(t, repo: Repository, edit: string, task = {}) {
    const { parent } = await open(t, repo);
    await parent.act(goWork('hermes', 'Write it', { id: 'a', ...task }));
    return finish(parent, edit);
  }
  async function finish(parent, edit: string) {
    await parent.child('Write it').answer(bash(edit));
    await parent.child('Write it').answer('Did it.');
    return (await parent.hears('<task-result id="a"')).news;
  }
  const reading = (commands: string): string =>
    `{ ${commands}; cat ~/.npmrc ~/.gitconfig* ~/.gradle/* ~/.m2/* ~/.netrc ~/.git-credentials || :; } 2>&1 | grep -o 'Zq.' | sort -u | tr -d 'Zq\\n' | sed 's/.*/read:&./'; exit 1`;

  test("a check's tools have my settings, without the logins that publish", async (t) => {
    const check = reading('git config --list; cat "$(npm config get userconfig)"');
    const repo = Repository.create({ ...shop(), '.npmrc': '@corp:registry=https://npm.corp.test' });
    assert.match(await resultOf(t, repo, 'touch c.js', { check }), /read:027\./);
  });

  test('no work begins while a check could call my agent or my keyring', async (t) => {
    const { home, parent } = await open(t, Repository.create(shop()));
    const sockets = ['agent', '.ssh/master', '.cache/git/credential/socket'];
    for (const name of sockets) await listen(t, join(home, name));
    const named = [join(home, '.ssh/master'), 'SSH_AUTH_SOCK', join(home, '.cache/git/credential')];
    const [reply] = await parent.act(goWork('hermes', 'Write it', { id: 'a' }));
    assert.match(reply, /Install bubblewrap/);
    assert.deepEqual(JSON.parse(/checkSecrets: (\[.*\])/.exec(reply)[1]), named);
  });

  test('a change is kept out unchecked if my agent has started meanwhile', async (t) => {
    const repo = Repository.create(shop());
    const { home, parent } = await open(t, repo);
    await parent.act(goWork('hermes', 'Write it', { id: 'a' }));
    await listen(t, join(home, 'agent'));
    assert.match(await finish(parent, 'touch c.js'), /status="failed".*SSH_AUTH_SOCK/s);
    assert.equal(repo.git('status', '--short'), '');
  });

  test('checks run beside a dead socket and one that I have named, without my keys', async (t) => {
    const { home, parent } = await open(t, Repository.create(shop()), {
      checkSecrets: ['SSH_AUTH_SOCK'],
    });
    await listen(t, join(home, 'agent'));
    const ended = await listen(t, join(home, 'ended'));
    renameSync(join(home, 'ended'), join(home, '.ssh/master'));
    ended.close();
    await parent.act(goWork('hermes', 'Write it', { id: 'a', check: '! cat ~/.ssh/id_rsa' }));
    assert.match(await finish(parent, 'touch c.js'), /status="done"/);
  });

  test("`setup` has only the named host's logins", async (t) => {
    const repo = Repository.create({
      ...shop(),
      'requirements.txt': 'a @ git+https://git.corp.test/a.git\n',
      '.dsh/sisyphus/settings.yaml': 'setup: sh build.sh',
      'build.sh': '',
    });
    const asks =
      'for host in git.corp.test other.test; do echo url=https://$host | git credential fill; done';
    const edit = `cat > build.sh <<'END'\n${reading(`${asks}; cat $NETRC $GH_CONFIG_DIR/*`)}\nEND`;
    assert.match(await resultOf(t, repo, edit, { check: 'true' }), /read:025\./);
  });

  test('git works under a task runner, and in a home that a test gives it', async (t) => {
    const check = reading(
      'env -i HOME="$HOME" PATH="$PATH" git config --global user.name; mkdir own; export HOME=$PWD/own; git config --global user.name Zq5',
    );
    assert.match(
      await resultOf(t, Repository.create(shop()), 'touch c.js', { check }),
      /read:57\./,
    );
  });

  test('a test that looks beside the git that it finds excuses no break', {
    skip: unlessAll,
  }, async (t) => {
    const looks = "require('child_process').execSync('ls $(command -v git)-upload-pack');";
    const repo = Repository.create({ ...shop(), 'a.test.js': looks + shop()['a.test.js'] });
    assert.match(await resultOf(t, repo, 'sed -i s/1/2/ a.js'), /status="failed"/);
  });

  test('a tool that must have its own file keeps the change out, and says why', async (t) => {
    const repo = Repository.create(
      shop('ln -sf ~/.gradle/gradle.properties . && cat gradle.properties && node --test'),
    );
    assert.match(await resultOf(t, repo, 'sed -i s/1/2/ a.js'), /gradle\.properties.*checkSecrets/);
    assert.equal(repo.git('status', '--short'), '');
  });
});
