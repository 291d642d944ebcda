import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import { loginsToFetch } from '../../lib/checkout/packages/fetch-logins.ts';
import { Repositories } from '../../lib/git/repository.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository } from '../../testkit/repository.ts';
import { needs } from '../support/machine.ts';

const MINE = 'machine nexus.corp.test\r\n  login me password one\r\n';
const REWRITES = '[url "https://me:nine@mirror.test/"]\r\n\tinsteadOf = https://github.com/\r\n';
const KEY = '-----BEGIN OPENSSH PRIVATE KEY-----';
const home = writeFiles(scratch('home'), {
  '.netrc': `${MINE}machine api.other.test password two\r\nmachine bank.co.uk password three\r\nmachine upload.pypi.org password eleven\r\ndefault password four`,
  '.cargo/credentials.toml':
    '[registry]\ntoken = "five"\n[registries]\ncorp = { token = "six" }\n[registries.other]\ntoken = "ten"\n',
  '.config/gh/hosts.yml': '',
  '.gitconfig': `[credential]\nhelper = "!echo password=seven"\n${REWRITES}[http "https://other.test"]\nextraheader = eight\n`,
  '.ssh/config':
    'Host git.corp.test\n  IdentityFile ~/.ssh/work\nHost prod\n  IdentityFile ~/.ssh/prod\n',
  '.ssh/work': KEY,
  '.ssh/prod': KEY,
  '.ssh/id_rsa': KEY,
});
Object.assign(process.env, { HOME: home, GIT_CONFIG_GLOBAL: join(home, '.gitconfig') });

async function loginsOf(files) {
  const { root } = Repository.create(files);
  const repository = await new Repositories(scratch('data'), (_, work) =>
    Promise.resolve().then(work),
  ).open(root);
  return loginsToFetch(repository, root);
}

const ofSsh = (logins) =>
  [...logins.keys()].filter((path) => path.includes('.ssh')).map((path) => basename(path));

for (const [where, files] of Object.entries({
  requirements: { 'requirements.txt': '-i https://nexus.corp.test/repository/pypi/simple\na\n' },
  'requirements with a BOM': { 'requirements.txt': '\uFEFF-i https://nexus.corp.test/\r\na\r\n' },
  'included requirements': {
    'requirements.txt': '-r deps/base.in\n-r gone.txt\n-r ../outside.txt\n',
    'deps/base.in': '-r base.in\n--constraint=pins.txt\n',
    'deps/pins.txt': 'a @ https://nexus.corp.test/a-1-py3-none-any.whl\n',
  },
  "uv's table": { 'pyproject.toml': '[[tool.uv.index]]\nurl = "https://nexus.corp.test/simple"\n' },
}))
  test(`an install gets only the login for the index in my ${where}`, async () => {
    const logins = await loginsOf(files);
    assert.deepEqual([logins.get(join(home, '.netrc')), ofSsh(logins)], [MINE, []]);
  });

test(
  'an install gets only the key that ssh would offer to my source',
  needs('ssh', '-V'),
  async () => {
    const logins = await loginsOf({
      'requirements.txt': 'a @ git+ssh://git@git.corp.test/a.git\n',
    });
    assert.deepEqual(ofSsh(logins).sort(), ['config', 'work']);
  },
);

const OWN = 'git@github.com:me/a.git';
for (const [what, files] of Object.entries({
  'a package whose name ends in git': {
    'package.json': '{}',
    'pnpm-lock.yaml': 'packages:\n  simple-git@3.2.0:\n',
  },
  "the project's own address in package.json": {
    'package.json': JSON.stringify({
      homepage: 'https://github.com/me/a.git#readme',
      config: { deploy: `gh-pages -r ${OWN}` },
      scripts: { 'push-dependencies': `git push ${OWN}` },
    }),
  },
  "that in Python's manifests": {
    'pyproject.toml': '[project.urls]\nsource = "git+https://github.com/me/a.git"\n',
    'setup.py': 'setup(\n  url="git+https://github.com/me/a.git",\n)\n',
  },
  "that in Maven's": { 'pom.xml': `<scm><connection>scm:git:${OWN}</connection></scm>` },
  'a comment': {
    'requirements.txt': `a # from ${OWN}\n`,
    'Cargo.toml': '[dependencies]\n# a = { registry = "corp" }\n',
  },
}))
  test(`${what} opens no login`, async () => {
    assert.equal((await loginsOf(files)).size, 0);
  });

const SOURCE = 'https://nexus.corp.test/a.git';
for (const [where, files] of Object.entries({
  'package.json': {
    'package.json': `\uFEFF${JSON.stringify({ pnpm: { overrides: { a: `git+${SOURCE}` } } })}\r\n`,
  },
  "Poetry's group": {
    'pyproject.toml': `\uFEFF[tool.poetry.group.dev.dependencies]\r\na = { git = "${SOURCE}" }\r\n`,
  },
  'an extra': { 'pyproject.toml': `[project.optional-dependencies]\nb = ["a @ git+${SOURCE}"]` },
  'setup.py': { 'setup.py': `setup(install_requires=["a @ git+${SOURCE}"])` },
  "a crate's target": { 'Cargo.toml': `[target.'cfg(unix)'.dependencies.a]\ngit = '${SOURCE}'\n` },
}))
  test(`an install gets the login for a git source in ${where}`, async () => {
    assert.equal((await loginsOf(files)).get(join(home, '.netrc')), MINE);
  });

test("a comment or another language's settings open no host's login", async (t) => {
  const settings = {
    '.pip/pip.conf': '[global]\n; see https://api.other.test/issues\n',
    '.cargo/config.toml': '[registries.other]\nindex = "https://bank.co.uk/index.git"\n',
  };
  writeFiles(home, settings);
  t.after(() => {
    for (const path of Object.keys(settings)) rmSync(join(home, path));
  });
  const logins = await loginsOf({ 'requirements.txt': `a @ git+${SOURCE}`, 'Cargo.toml': '' });
  assert.equal(logins.get(join(home, '.netrc')), MINE);
});

test("an install gets the entry in my netrc for the host that git's settings lead to, whatever its comments", async (t) => {
  const netrc = join(scratch('netrc'), 'file');
  const entry = 'machine mirror.test\n  login default password #1\n';
  writeFileSync(
    netrc,
    `# machine mirror.test password old\n${entry.replace('\n', ' # the default one\n')}`,
  );
  process.env.NETRC = netrc;
  t.after(() => delete process.env.NETRC);
  const logins = await loginsOf({ 'requirements.txt': 'a @ git+https://github.com/a/a.git\n' });
  assert.deepEqual(logins.get(netrc).match(/\S+/g), entry.match(/\S+/g));
});

test("an install gets no login for PyPI, though uv's lock file names it", async () => {
  const lock = '[[package]]\nname = "a"\nsource = { registry = "https://pypi.org/simple" }\n';
  const logins = await loginsOf({ 'pyproject.toml': '', 'uv.lock': lock });
  assert.equal(logins.get(join(home, '.netrc')), '');
});

test("of git's settings, an install gets only the logins for its source", async () => {
  const logins = await loginsOf({ 'requirements.txt': 'a @ git+https://github.com/a/a.git\n' });
  assert.deepEqual(logins.get(join(home, '.gitconfig')).match(/seven|eight|nine/g), ['nine']);
  assert.equal(logins.has(join(home, '.config/gh')), false);
});

test("only a crate's install gets Cargo's logins, and not the one that publishes", async () => {
  const path = join(home, '.cargo/credentials.toml');
  const ofCrate = await loginsOf({ 'Cargo.toml': '[dependencies]\na = { registry = "corp" }\n' });
  assert.deepEqual(ofCrate.get(path).match(/five|six|ten/g), ['six']);
  assert.equal((await loginsOf({ 'requirements.txt': '-i https://a.test\n' })).has(path), false);
});

const INDEX = 'sparse+https://other.test/';
for (const [how, files] of Object.entries({
  'in place of crates.io': { '.cargo/config.toml': '[source.crates-io]\nreplace-with = "other"\n' },
  'for a dependency of a dependency': { 'Cargo.lock': `[[package]]\nsource = "${INDEX}"\n` },
}))
  test(`a crate's install gets the login of a registry that it uses ${how}`, async (t) => {
    writeFiles(home, { '.cargo/config.toml': `[registries.other]\r\nindex = "${INDEX}"\r\n` });
    t.after(() => rmSync(join(home, '.cargo/config.toml')));
    const logins = await loginsOf({ 'Cargo.toml': '[package]\n', ...files });
    const text = logins.get(join(home, '.cargo/credentials.toml'));
    assert.deepEqual(text.match(/five|six|ten/g), ['ten']);
  });

test("of a forge's own program, an install gets only the token for its source", async (t) => {
  writeFiles(home, {
    '.config/git/config':
      '[credential]\nhelper = !gh auth git-credential\nhelper = !glab auth git-credential\n',
    '.config/gh/hosts.yml':
      '\uFEFFgithub.com:\r\n  oauth_token: Zq1\r\ngit.corp.test:\r\n  oauth_token: Zq2\r\n',
    '.config/glab-cli/config.yml':
      'token: Zq3\nhosts:\n  gitlab.com:\n    token: Zq4\n  git.corp.test:8443:\n    token: Zq5\n',
  });
  t.after(() => rmSync(join(home, '.config'), { recursive: true }));
  const logins = await loginsOf({ 'requirements.txt': 'a @ git+https://git.corp.test/a.git\n' });
  const texts = ['gh/hosts.yml', 'glab-cli/config.yml'].map((file) =>
    logins.get(join(home, '.config', file)),
  );
  assert.deepEqual(texts.join().match(/Zq./g), ['Zq2', 'Zq5']);
});

test(
  'an install gets my agent only while that holds no other key',
  needs('ssh', '-V'),
  async (t) => {
    const socket = join(scratch('agent'), 'socket');
    const agent = spawn('ssh-agent', ['-D', '-a', socket]);
    t.after(() => agent.kill());
    await once(agent.stdout, 'data');
    process.env.SSH_AUTH_SOCK = socket;
    for (const name of ['id_ed25519', 'deploy']) {
      const key = join(home, '.ssh', name);
      execFileSync('ssh-keygen', ['-q', '-t', 'ed25519', '-N', '', '-f', key]);
      execFileSync('ssh-add', ['-q', key]);
      const logins = await loginsOf({ 'requirements.txt': 'a @ git+ssh://git@a.test/a.git\n' });
      assert.equal(logins.has(socket), name !== 'deploy');
    }
  },
);
