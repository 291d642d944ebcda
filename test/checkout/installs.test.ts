import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { type TestContext, test } from 'node:test';
import {
  installsFor,
  isLockFile,
  isManifest,
  updateCommand,
} from '../../lib/checkout/packages/index.ts';
import { treeOf } from '../../lib/git/marks.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository, script } from '../../testkit/repository.ts';
import { Machine, shell } from '../support/machine.ts';

type Files = Record<string, string>;

const NPM = 'npm install --no-save --no-audit --no-fund';
const PIP = '.venv/bin/python -m pip install';

const manifest = (dependencies: Files, more: object = {}): string =>
  JSON.stringify({ dependencies, ...more });

const pyproject = (dependencies: string[], more = ''): string =>
  `[project]\nname = "app"\ndependencies = ${JSON.stringify(dependencies)}\n${more}`;

const uvLock = (...names: string[]): string =>
  names.map((name) => `[[package]]\nname = "${name}"\nversion = "1"\n`).join('');

const nodeModules = (...names: string[]): Files => ({
  'node_modules/.package-lock.json': names.join(),
  ...Object.fromEntries(names.map((name) => [`node_modules/${name}/index.js`, ''])),
});

const venv = (...distributions: string[]): Files => ({
  '.venv/pyvenv.cfg': '',
  ...Object.fromEntries(
    distributions.map((each) => [
      `.venv/lib/python3.12/site-packages/${each}.dist-info/RECORD`,
      '',
    ]),
  ),
});

class Project {
  readonly repo: Repository;
  #machine = new Machine();

  constructor(files: Files) {
    this.repo = Repository.create({ '.gitignore': 'node_modules\n.venv\n', ...files });
  }

  restart(): void {
    this.#machine = new Machine(this.#machine.data);
  }

  /** The user's tree, and that tree with these files. */
  async #trees(files: Files): Promise<[string, string]> {
    this.repo.commit();
    this.repo.write(files);
    const changed = await this.#machine.mark(this.repo.root);
    shell(this.repo.root, 'git checkout -q . && git clean -fdq');
    return [treeOf(await this.#machine.mark(this.repo.root)), treeOf(changed)];
  }

  async installsFor(files: Files, { within = '', check = 'true', hasSetup = false } = {}) {
    const [, tree] = await this.#trees(files);
    const about = { workspace: this.repo.path(within), commands: [check], hasSetup };
    return installsFor(await this.#machine.open(this.repo.root), tree, about);
  }

  /** What runs before the check of a change to these files. */
  async installs(files: Files = {}, about = {}): Promise<string[]> {
    const found = await this.installsFor(files, about);
    return found.map(({ folder, command }) => (folder ? `${folder}: ${command}` : command));
  }

  async update(files: Files, within = ''): Promise<string | undefined> {
    const trees = await this.#trees(files);
    return updateCommand(await this.#machine.open(this.repo.root), this.repo.path(within), trees);
  }
}

test('an edit that changes no dependency installs nothing, and asks nothing of the user', async () => {
  const project = new Project({
    'package.json': manifest({ a: '1' }),
    'pyproject.toml': pyproject(['b']),
    'requirements.txt': 'b\n',
    ...nodeModules('a'),
    ...venv('b-1'),
  });
  const edit = {
    'package.json': `\uFEFF${manifest({ a: '1' }, { scripts: { test: 'x' } })}\r\n`,
    'pyproject.toml': `\uFEFF${pyproject(['b'], '[tool.ruff]\r\nline-length = 9\r\n')}`,
    'requirements.txt': '# Needed\r\nb  # by all\r\n',
  };
  assert.deepEqual([await project.installs(edit), await project.update(edit)], [[], undefined]);
});

test('a package that has landed is installed, after a restart too, until the user has it', async () => {
  const project = new Project({ 'package.json': manifest({ a: '1' }), ...nodeModules('a') });
  const change = { 'package.json': manifest({ a: '1', b: '1' }) };
  assert.deepEqual(await project.installs(change), [NPM]);
  project.repo.write(change);
  project.restart();
  assert.deepEqual(await project.installs(), [NPM]);
  project.repo.write(nodeModules('a', 'b'));
  assert.deepEqual(await project.installs(), []);
});

test('an upgrade that has landed is still installed after the user installs something else', async () => {
  const project = new Project({ 'requirements.txt': 'My.Lib==1\n', ...venv('pip-9', 'my_lib-1') });
  await project.installs();
  project.repo.write({ 'requirements.txt': 'My.Lib==2\n', ...venv('ipython-8') });
  assert.deepEqual(await project.installs(), [`${PIP} -r requirements.txt`]);
  shell(
    project.repo.path('.venv/lib/python3.12/site-packages'),
    'mv my_lib-1.* my_lib-2.dist-info',
  );
  assert.deepEqual(await project.installs(), []);
});

test('an upgrade in a file that my requirements include is installed', async () => {
  const project = new Project({
    'requirements.txt': '-r base.txt\n',
    'base.txt': '-c constraints.txt\na\n',
    'constraints.txt': 'a==1\nunused==1\n',
    ...venv('pip-9', 'a-1'),
  });
  assert.deepEqual(await project.installs({ 'app.py': '' }), []);
  for (const change of [
    { 'base.txt': '-c constraints.txt\na\nb\n' },
    { 'constraints.txt': 'a==2\n' },
  ])
    assert.deepEqual(await project.installs(change), [`${PIP} -r requirements.txt`]);
});

test('a broken manifest is left to the manager to complain of', async () => {
  const project = new Project({ 'package.json': manifest({ a: '1' }), ...nodeModules('a') });
  assert.deepEqual(await project.installs({ 'package.json': '{' }), [NPM]);
});

test("a member's dependency is installed at the root of its workspace", async () => {
  const project = new Project({
    'package.json': manifest({}, { workspaces: ['./packages/*/', '!packages/apart'] }),
    'packages/one/package.json': '{}',
    'packages/apart/package.json': '{}',
    ...nodeModules('one'),
  });
  const changeIn = (name: string): Files => ({
    [`packages/${name}/package.json`]: manifest({ a: '1' }),
  });
  assert.deepEqual(await project.installs(changeIn('one')), [NPM]);
  assert.equal(await project.update(changeIn('one'), 'packages/one'), '(cd ../.. && npm install)');
  assert.equal(await project.update(changeIn('apart')), '(cd packages/apart && npm install)');
});

const CLONE = Object.fromEntries(
  ['.', 'api', 'my web', 'docs', 'test/fixtures/app'].map((folder) => [
    `${folder}/package.json`,
    manifest({ a: '1' }),
  ]),
);

test('a fresh clone installs for the workspace, the folders above it and those that a check names', async () => {
  const about = { within: 'api', check: 'cd "../my web" && node ../test/fixtures/app/a.js' };
  const installs = await new Project(CLONE).installs({}, about);
  assert.deepEqual(installs.sort(), [`api: ${NPM}`, `my web: ${NPM}`, NPM]);
});

test('a fresh clone with a setup command is left to that', async () => {
  assert.deepEqual(await new Project(CLONE).installs({}, { hasSetup: true }), []);
});

test("a project's first dependency is installed, wherever it lies and whatever `setup` does", async () => {
  const project = new Project({ 'web/package.json': '{}' });
  const change = { 'web/package.json': manifest({ a: '1' }) };
  assert.deepEqual(await project.installs(change, { hasSetup: true }), [`web: ${NPM}`]);
  project.repo.write(change);
  assert.deepEqual(await project.installs({}, { hasSetup: true }), [`web: ${NPM}`]);
});

test("a fixture's manifest asks nothing of the user", async () => {
  const change = { 'test/fixtures/app/package.json': manifest({ b: '1' }) };
  assert.equal(await new Project(CLONE).update(change), undefined);
});

test('a .venv that the check names is made, with what the tests need', async () => {
  const files = ['requirements.txt', 'requirements-dev.txt', 'requirements-gpu.txt'];
  const project = new Project(Object.fromEntries(files.map((file) => [file, 'a\n'])));
  assert.deepEqual(await project.installs({}, { check: '.venv/bin/pytest' }), [
    `python3 -m venv .venv && ${PIP} -r requirements-dev.txt -r requirements.txt`,
  ]);
});

/** Puts a uv on the PATH, or takes each off it. */
function havingUv(t: TestContext, hasIt: boolean): void {
  const { PATH = '' } = process.env;
  t.after(() => Object.assign(process.env, { PATH }));
  const own = scratch('bin');
  if (hasIt) script(own, 'uv', '');
  const others = PATH.split(delimiter).filter((folder) => !existsSync(join(folder, 'uv')));
  process.env.PATH = [own, ...others].join(delimiter);
}

test("a uv project with no lock file is left to uv, which knows its workspace's members", async (t) => {
  havingUv(t, true);
  const workspace = pyproject(['m'], '[tool.uv.sources]\nm = { workspace = true }\n');
  const sync = ['uv sync --inexact'];
  assert.deepEqual(await new Project({ 'pyproject.toml': workspace }).installs({}), sync);
  const plain = new Project({ 'pyproject.toml': pyproject(['a']) });
  assert.deepEqual(await plain.installs({}, { check: 'uv run pytest' }), sync);
});

test("without uv, a project with uv's lock file gets what it lacks from pip", async (t) => {
  havingUv(t, false);
  const filesWith = (...names: string[]): Files => ({
    'pyproject.toml': pyproject(names),
    'uv.lock': uvLock(...names),
  });
  assert.deepEqual(await new Project(filesWith('a')).installs({}), ['python3 -m pip install a']);
  const project = new Project({ ...filesWith('a'), ...venv('a-1', 'pip-1') });
  assert.deepEqual(await project.installs(filesWith('a', 'b')), [`${PIP} b`]);
});

test('uv installs the extra that changed, and takes out a package that was removed', async (t) => {
  havingUv(t, true);
  const project = new Project({
    'pyproject.toml': pyproject(['a']),
    'uv.lock': uvLock('a'),
    ...venv('a-1'),
  });
  const change = {
    'pyproject.toml': pyproject([], '[project.optional-dependencies]\nplot = ["b"]\n'),
    'uv.lock': uvLock('b'),
  };
  assert.deepEqual(await project.installs(change), [
    'uv pip uninstall --python .venv -- a && uv sync --inexact --extra=plot',
  ]);
});

test('uv takes out a removed package that the lock file keeps, unless one of mine needs it here', async (t) => {
  havingUv(t, true);
  const site = '.venv/lib/python3.12/site-packages';
  const project = new Project({
    'pyproject.toml': pyproject(['a', 'b', 'c']),
    'uv.lock': uvLock('a', 'b', 'c'),
    ...venv('a-1', 'b-1', 'c-1', 'app-1'),
    [`${site}/c-1.dist-info/METADATA`]:
      'Requires-Dist: a; sys_platform == "win32"\r\nRequires-Dist: B>=1\r\n',
    [`${site}/app-1.dist-info/METADATA`]: 'Requires-Dist: a\n',
    [`${site}/app-1.dist-info/direct_url.json`]: '{}',
  });
  assert.deepEqual(await project.installs({ 'pyproject.toml': pyproject(['c']) }), [
    'uv pip uninstall --python .venv -- a && uv sync --inexact',
  ]);
});

test('pip takes out a package that was removed, and installs entry points that have changed', async () => {
  const project = new Project({
    'pyproject.toml': pyproject(['a']),
    'requirements-dev.txt': 'b\nc\n',
    ...venv('a-1', 'b-1', 'c-1', 'pip-25'),
  });
  assert.deepEqual(await project.installs({ 'requirements-dev.txt': 'b\n' }), [
    `.venv/bin/python -m pip uninstall -y c && ${PIP} a -r requirements-dev.txt`,
  ]);
  const scripts = pyproject(['a'], '[project.scripts]\napp = "app:main"\n');
  assert.deepEqual(await project.installs({ 'pyproject.toml': scripts }), [`${PIP} -e .`]);
});

test('a project that I installed as a copy is installed again for each check', async () => {
  const project = new Project({ 'pyproject.toml': pyproject([]), ...venv('app-1', 'pip-25') });
  const installsWith = (dir_info: object) => {
    const origin = JSON.stringify({ dir_info, url: `file://${project.repo.root}` });
    project.repo.write({
      '.venv/lib/python3.12/site-packages/app-1.dist-info/direct_url.json': origin,
    });
    return project.installs({ 'app.py': '' });
  };
  assert.deepEqual(await installsWith({ editable: true }), []);
  assert.deepEqual(await installsWith({}), [
    `rm -rf build/lib && ${PIP} --no-deps --force-reinstall .`,
  ]);
});

test('a build backend that `uv run` would download is fetched before the check', async (t) => {
  havingUv(t, true);
  const installsWith = (backend: string): Promise<string[]> =>
    new Project({
      'pyproject.toml': pyproject(['a'], `[build-system]\nbuild-backend = "${backend}"\n`),
      'uv.lock': uvLock('a'),
      ...venv('a-1'),
    }).installs({}, { check: 'uv run pytest' });
  assert.deepEqual(await installsWith('hatchling.build'), ['uv sync --inexact']);
  assert.deepEqual(await installsWith('uv_build'), []);
});

test("a child's text in the user's command stays text", async () => {
  const project = new Project({ 'a.txt': '' });
  const [folder, requirement] = ["-it's $(touch x)", "b; extra == '$(touch x)'"];
  const command = await project.update({ [`${folder}/pyproject.toml`]: pyproject([requirement]) });
  project.repo.write({ [`${folder}/here`]: '' });
  const printed = shell(project.repo.root, `python3() { ls; echo "$4"; }; ${command}`);
  assert.equal(printed, `here\n${requirement}`);
});

test('a change to several projects gives one command', async () => {
  const command = await new Project({ 'web/pnpm-lock.yaml': '' }).update({
    'Cargo.toml': '[dependencies]\na = "1"\n',
    'web/package.json': manifest({ a: '1' }),
  });
  assert.equal(command, 'cargo fetch && (cd web && pnpm install)');
});

test('manifests and lock files are told from other files', () => {
  const paths = ['a/go.mod', 'requirements/dev.txt', 'a/uv.lock', 'go.sum', 'my-package.json'];
  assert.deepEqual(paths.filter(isManifest), ['a/go.mod', 'requirements/dev.txt']);
  assert.deepEqual(paths.filter(isLockFile), ['a/uv.lock', 'go.sum']);
});

test('an install keeps the packages that no manifest called for, and only those', async () => {
  const installed = (name: string, more = {}) => ({
    [`node_modules/${name}/package.json`]: JSON.stringify(more),
  });
  const project = new Project({
    'package.json': manifest({ a: '1' }, { workspaces: ['web'], optionalDependencies: { b: '1' } }),
    'web/package.json': manifest({ c: '1' }, { name: 'web' }),
    ...installed('a', { peerDependencies: { '@d/d': '1' } }),
    ...installed('a/node_modules/nested', { dependencies: { e: '1' } }),
    ...Object.assign({}, ...['b', 'c', '@d/d', 'e', 'web'].map((name) => installed(name))),
    ...installed('@by/hand', { bin: 'cli.js' }),
  });
  const [install] = await project.installsFor({
    'package.json': manifest({ z: '1' }, { workspaces: ['web'] }),
  });
  assert.match(
    install.script(NPM),
    /by-hand\/node_modules\/ '@by\/hand' \.bin\/hand && npm install/,
  );
});

test("a workspace's member that has moved, or has another name, is linked anew", async () => {
  const project = new Project({
    'package.json': manifest({}, { workspaces: ['*'] }),
    'a/package.json': '{"name":"a"}',
    ...nodeModules('a'),
  });
  assert.deepEqual(await project.installs({ 'a/package.json': '{"name":"a","version":"2"}' }), []);
  assert.deepEqual(await project.installs({ 'a/package.json': '{"name":"b"}' }), [NPM]);
  assert.deepEqual(await project.installs({ 'b/package.json': '{"name":"b"}' }), [NPM]);
});

test('uv installs for every member of a workspace, since the root need not depend on them', async (t) => {
  havingUv(t, true);
  const project = new Project({
    'pyproject.toml': pyproject([], '[tool.uv.workspace]\nmembers = ["m"]\n'),
    'm/pyproject.toml': pyproject([]),
    'uv.lock': uvLock(),
    ...venv(),
  });
  assert.deepEqual(await project.installs({ 'm/pyproject.toml': pyproject(['a']) }), [
    'uv sync --inexact --all-packages',
  ]);
});
