import assert from 'node:assert/strict';
import { execFile } from 'node:child_process';
import { homedir, tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';
import { after, before, describe, test } from 'node:test';
import { promisify } from 'node:util';
import { CommandLine } from '../../testkit/command-line.ts';
import { startWeb, type WebHost, writeFiles } from '../../testkit/dsh.ts';
import { ROOT, withTools } from '../../testkit/hosts.ts';
import { scratch } from '../../testkit/install.ts';
import { bash } from '../../testkit/model.ts';
import { Repository, script } from '../../testkit/repository.ts';
import { goWork, type Session } from '../../testkit/session.ts';
import { LEFT_OUT, landingWith } from '../support/branches.ts';
import { needs, shell, unlessAll } from '../support/machine.ts';
import { skipUnlessOverlaid } from '../support/overlays.ts';
import { type Registry, startRegistry, TOKEN } from '../support/registry.ts';
import { skipUnsealed } from '../support/sealing.ts';

interface Case {
  /** Why it cannot run here, if it cannot. */
  readonly skip: string | false;
  readonly files: Record<string, string>;
  /** What the user ran before `add`. */
  readonly begin?: string;
  readonly add: (name: string) => string;
  /** Passes if the project can use the package, and installs nothing. */
  readonly use: (name: string) => string;
  readonly lands: readonly string[];
  readonly update: string;
  readonly workspace?: string;
  /** Where the user's packages are, besides their project. */
  readonly store?: string;
}

/** Where `.ci/run` has installed uv, Yarn and the older pnpms. */
const MANAGERS = process.env.SISYPHUS_MANAGERS;
const inManagers = (path: string): string => join(MANAGERS ?? '', 'node_modules', path);
const unlessNamed = { skip: !MANAGERS && 'SISYPHUS_MANAGERS names no folder with this manager' };

const home = scratch('user');
const outside = join(home, 'environment');

/** `pnpm` and `yarn` run the program that the project names in `.manager`. */
const node = (name: string, lock: string, program = '', files = {}): Omit<Case, 'skip'> => ({
  files: { 'package.json': '{"name":"app"}\n', '.manager': program, ...files },
  add: (each) => `${name} add ${each}`,
  use: (each) => `${name} exec -- node -e 'require("${each}")'`,
  lands: [lock, 'package.json'].sort(),
  update: `${name} install`,
});

const pip = (python: string): Omit<Case, 'skip' | 'update'> => ({
  files: {},
  add: (name) => `echo ${name} >> requirements.txt && ${python} -m pip install ${name}`,
  use: (name) => `${python} -c 'import ${name}'`,
  lands: ['requirements.txt'],
});

const PNPM_11 = join(ROOT, 'node_modules/pnpm/bin/pnpm.mjs');
const PIP = needs('python3', '-c', 'import venv, ensurepip');

const CASES: Record<string, Case> = {
  npm: { skip: false, ...node('npm', 'package-lock.json') },
  'pnpm 9': { ...unlessNamed, ...node('pnpm', 'pnpm-lock.yaml', inManagers('pnpm9/bin/pnpm.cjs')) },
  'pnpm 10': {
    ...unlessNamed,
    ...node('pnpm', 'pnpm-lock.yaml', inManagers('pnpm10/bin/pnpm.cjs')),
  },
  'pnpm 11, from a member of a workspace': {
    skip: false,
    ...node('pnpm', '../pnpm-lock.yaml', PNPM_11, {
      'pnpm-workspace.yaml': 'packages: [web]\n',
      'web/package.json': '{"name":"web"}\n',
    }),
    workspace: 'web',
    update: '(cd .. && pnpm install)',
  },
  'Yarn 1': { ...unlessNamed, ...node('yarn', 'yarn.lock', inManagers('yarn/bin/yarn.js')) },
  'Yarn 4': {
    ...unlessNamed,
    ...node('yarn', 'yarn.lock', inManagers('@yarnpkg/cli-dist/bin/yarn.js'), { 'yarn.lock': '' }),
    use: (name) => `yarn node -e 'require("${name}")'`,
  },
  uv: {
    ...(MANAGERS ? { skip: false } : needs('uv', '--version')),
    files: {
      'pyproject.toml': '[project]\nname = "app"\nversion = "1"\nrequires-python = ">=3"\n',
    },
    add: (name) => `uv add ${name}`,
    use: (name) => `.venv/bin/python -c 'import ${name}'`,
    lands: ['pyproject.toml', 'uv.lock'],
    update: 'uv sync --inexact',
  },
  'pip, in .venv': {
    ...PIP,
    ...pip('.venv/bin/python'),
    begin: 'python3 -m venv .venv',
    update: '.venv/bin/python -m pip install -r requirements.txt',
  },
  'pip, with an environment outside the project': {
    ...PIP,
    ...pip('python3'),
    begin: `python3 -m venv '${outside}'`,
    update: 'python3 -m pip install -r requirements.txt',
    store: 'environment',
  },
  Cargo: {
    ...needs('cargo', '--version'),
    files: {
      'Cargo.toml': '[package]\nname = "app"\nversion = "1.0.0"\nedition = "2021"\n',
      'src/lib.rs': '',
    },
    add: (name) => `cargo add --registry own ${name} && cargo fetch`,
    use: (name) => `cargo check --offline -p ${name}`,
    lands: ['Cargo.lock', 'Cargo.toml'],
    update: 'cargo fetch',
    store: '.cargo',
  },
  Go: {
    ...needs('go', 'version'),
    files: { 'go.mod': 'module app\n\ngo 1.21\n' },
    add: (name) => `go get example.test/Own/${name}@v1.0.0`,
    use: (name) => `GOPROXY=off go build example.test/Own/${name}`,
    lands: ['go.mod', 'go.sum'],
    update: 'go mod download',
    store: 'go',
  },
};

/** A user whose own settings and credentials lead every manager to the registry. */
function settle({ url }: Registry): Record<string, string> {
  const npm = `${url}/npm/`;
  writeFiles(home, {
    '.npmrc': `registry=${npm}\n${npm.slice('http:'.length)}:_authToken=${TOKEN}\nalways-auth=true\naudit=false\nupdate-notifier=false\n`,
    '.yarnrc': `registry "${npm}"\ndisable-self-update-check true\n`,
    '.yarnrc.yml': `npmRegistryServer: ${npm}\nnpmAuthToken: ${TOKEN}\nnpmAlwaysAuth: true\nunsafeHttpWhitelist: [127.0.0.1]\nenableTelemetry: false\n`,
    '.config/pip/pip.conf': `[global]\nindex-url = ${url}/python/\ndisable-pip-version-check = true\nrequire-virtualenv = true\n`,
    '.config/uv/uv.toml': `index-url = "${url}/python/"\npython-downloads = "never"\n`,
    '.config/go/env': `GOPROXY=${url}/go\nGOSUMDB=off\nGOTOOLCHAIN=local\nGOFLAGS=-modcacherw\n`,
    '.cargo/config.toml': `[registries.own]\nindex = "sparse+${url}/cargo/"\ncredential-provider = "cargo:token"\n`,
    '.cargo/credentials.toml': `[registries.own]\ntoken = "${TOKEN}"\n`,
  });
  for (const name of ['pnpm', 'yarn'])
    script(home, `bin/${name}`, 'exec node "$(cat "$(git rev-parse --show-cdup).manager")" "$@"');
  const programs = [join(home, 'bin'), join(outside, 'bin'), MANAGERS && join(MANAGERS, 'bin')];
  return {
    HOME: home,
    XDG_CACHE_HOME: join(home, '.cache'),
    RUSTUP_HOME: process.env.RUSTUP_HOME ?? join(homedir(), '.rustup'),
    PATH: [...programs, withTools().PATH].filter(Boolean).join(delimiter),
  };
}

let registry: Registry;
let host: WebHost;
let env: Record<string, string>;
before(async () => {
  // `npm test` exports the developer's own settings, which would outrank those of the scratch home.
  for (const name of Object.keys(process.env))
    if (/^(p?npm_|yarn_|pip_|uv_|cargo_|xdg_|go[a-z]+$)/i.test(name)) delete process.env[name];
  registry = await startRegistry();
  env = settle(registry);
  host = await startWeb({ env });
});
after(async () => {
  await host.close();
  registry.close();
});

/**
 * Not `shell`, which would keep the registry in this process from answering. A user's terminal has none of
 * a CI service's variables, under which Yarn and pnpm refuse to write a lock file.
 */
const userRuns = (cwd: string, command: string): Promise<unknown> =>
  promisify(execFile)('sh', ['-ec', command], { cwd, env: { TMPDIR: tmpdir(), ...env } });

function projectOf({ files, workspace = '' }: Case): [Repository, string] {
  const ignored = 'node_modules\n.venv\n.yarn\n.pnp.*\ntarget\n__pycache__\n';
  const repo = Repository.create({ '.gitignore': ignored, ...files });
  return [repo, repo.path(workspace)];
}

/** Returns what the child's command printed. */
async function does(parent: Session, id: string, command: string, more: object): Promise<string> {
  await parent.act(goWork('hermes', `Do ${id}`, { id, ...more }));
  const child = parent.child(`Do ${id}`);
  await child.answer(bash(`(${command}) 2>&1 && echo worked`));
  return (await child.answer('Done.')).results.join('');
}

const contentsOf = (repo: Repository, store?: string): string =>
  shell(
    repo.root,
    `find $(git ls-files --others --ignored --exclude-standard --directory) ${store ? join(home, store) : ''} /dev/null -type f -exec cksum {} + | sort`,
  );

const OLDER = ['pnpm 9', 'pnpm 10', 'Yarn 1'];

describe('a dependency that a child adds', { concurrency: 2 }, () => {
  for (const [manager, each] of Object.entries(CASES)) {
    const { skip, begin = 'true', add, use, store } = each;
    test(`with ${manager}`, { skip: skip || (OLDER.includes(manager) && unlessAll) }, async (t) => {
      const [repo, workspace] = projectOf(each);
      await userRuns(workspace, begin);
      await userRuns(workspace, add('oldpkg'));
      repo.commit();
      const untouched = contentsOf(repo, store);
      const parent = await host.open({ workspace });
      const check = `${use('oldpkg')} && ${use('newpkg')}`;
      const printed = await does(parent, 'adds', `${use('oldpkg')} && ${add('newpkg')}`, { check });
      assert.match(printed, /worked\s*$/);
      const task = await parent.reaches('adds', 'done');

      await t.test('passes its check, and lands as manifests and lock files only', () => {
        assert.deepEqual(task.changed?.toSorted(), each.lands);
      });
      await t.test('is there for a dependant and its check', async () => {
        const more = { check, after: ['adds'] };
        assert.match(await does(parent, 'uses', `${check} && touch used`, more), /worked\s*$/);
        assert.equal((await parent.reaches('uses', 'done')).updatePackages, undefined);
      });
      await t.test("leaves the user's own packages as they were", () => {
        assert.equal(contentsOf(repo, store), untouched);
      });
      await t.test('comes with the command that gives it to the user', async () => {
        assert.equal(task.updatePackages, each.update);
        await userRuns(workspace, `${each.update} && ${use('newpkg')}`);
      });
    });
  }
});

describe('two children that each add a dependency land with no round of resolving', {
  concurrency: 2,
}, () => {
  for (const manager of ['npm', 'pnpm 10', 'Yarn 1', 'Yarn 4', 'uv', 'Cargo']) {
    const { skip, add, use } = CASES[manager];
    test(`with ${manager}`, { skip: skip || (/Yarn/.test(manager) && unlessAll) }, async () => {
      const [repo, workspace] = projectOf(CASES[manager]);
      await userRuns(workspace, add('oldpkg'));
      repo.commit();
      const parent = await host.open({ workspace });
      const names = ['newpkg', 'nextpkg'];
      await parent.act(...names.map((id) => goWork('hermes', `Do ${id}`, { id, check: use(id) })));
      for (const id of names) await parent.child(`Do ${id}`).answer(bash(add(id)));
      for (const id of names) {
        await parent.child(`Do ${id}`).answer('Done.');
        await parent.reaches(id, 'done');
      }
      const lock = CASES[manager].lands.find((file) => /lock/.test(file));
      assert.ok((await parent.task('nextpkg')).mergedByCode.includes(lock));
      assert.match(repo.read(lock), /^(?!.*<<<<<<<)(?=.*newpkg)(?=.*nextpkg).*oldpkg/s);
    });
  }
});

test('a package that the child installed, and no manifest names, makes no pass', async () => {
  const { npm } = CASES;
  const [repo, workspace] = projectOf(npm);
  await userRuns(workspace, npm.add('oldpkg'));
  repo.commit();
  const parent = await host.open({ workspace });
  const check = 'node -e \'require("newpkg")\'';
  await does(parent, 'hides', 'npm install --no-save newpkg && touch used', { check });
  const { told } = await parent.child('Do hides').next();
  assert.match(told, /Cannot find module/);
  assert.equal(repo.read('used'), undefined);
});

test('in a fresh clone, the child and its check have the packages, and the clone stays bare', async () => {
  const { npm } = CASES;
  const [repo, workspace] = projectOf(npm);
  await userRuns(workspace, `${npm.add('oldpkg')}; rm -r node_modules`);
  repo.commit();
  const parent = await host.open({ workspace });
  const check = 'node -e \'require("oldpkg")\'';
  assert.match(await does(parent, 'fresh', `${check} && touch used`, { check }), /worked\s*$/);
  await parent.reaches('fresh', 'done');
  assert.equal(repo.git('status', '--short', '--ignored'), '?? used');
});

describe('in a fresh clone, a break is found in a test that asserts only once a package has my key', {
  skip: skipUnsealed,
  concurrency: 2,
}, () => {
  for (const manager of ['npm', 'Yarn 4']) {
    const { skip, files, add } = CASES[manager];
    test(`with ${manager}`, { skip }, async () => {
      const [repo, workspace] = projectOf({
        ...CASES[manager],
        files: {
          ...files,
          'package.json': '{"name":"app","scripts":{"test":"node --test"}}\n',
          'a.js': 'module.exports = 1;',
          'a.test.js':
            "require('node:test')('a', () => { if (require('oldpkg').isLive) require('assert').equal(require('./a.js'), 1); });",
        },
      });
      await userRuns(workspace, `${add('oldpkg')}; rm -rf node_modules .yarn .pnp.*`);
      repo.commit();
      const cli = new CommandLine();
      const mine = { ...env, SHOP_KEY: 'sk-4fJ9xQ2mZ7' };
      const breaks = { 'a.js': 'module.exports = 2;' };
      const { outcome, stdout } = await landingWith(cli)(repo, 'breaks', breaks, mine);
      assert.deepEqual(outcome, LEFT_OUT, stdout);
      assert.match(stdout, /real secrets.*a\.test\.js > a/s);
    });
  }
});

describe('a change that adds a dependency meets a test that leaves early without my cache', {
  skip: skipUnlessOverlaid,
  concurrency: 2,
}, () => {
  for (const [manager, each] of Object.entries(CASES)) {
    if (OLDER.includes(manager) || each.workspace || each.store === 'environment') continue;
    const skip = each.skip || (manager !== 'npm' && unlessAll);
    test(`with ${manager}`, { skip }, async () => {
      const [repo] = projectOf(each);
      await userRuns(repo.root, `${each.begin ?? ':'}; ${each.add('oldpkg')}`);
      repo.write({ '.git/info/exclude': '.turbo', '.turbo/model': '' }).commit({
        '.dsh/sisyphus/settings.yaml': 'checks: sh tests/run.sh',
        'tests/run.sh':
          'set -e\nsh app.sh > /dev/null\n[ -d .turbo ] || exit 0\ngrep -q right app.sh\n',
        'app.sh': `${each.use('oldpkg')} # right`,
      });
      const other = Repository.clone(repo.root);
      await userRuns(other.root, `${each.begin ?? ':'}; ${each.add('newpkg')}`);
      const cli = new CommandLine();
      for (const [word, code] of [
        ['wrong', 3],
        ['right', 0],
      ]) {
        other.commit({ 'app.sh': `${each.use('newpkg')} # ${word}` });
        repo.git('fetch', '--quiet', other.root, `main:${word}`);
        const ended = await cli.start(repo.root, ['land', word, '--reviewed'], env).ended;
        assert.equal(ended.code, code, ended.stdout + ended.stderr);
        if (code) assert.match(ended.stdout, /user's own folder/);
      }
    });
  }
});

test('a change that removes a package meets a test that needs it, and leaves early without my cache', {
  skip: skipUnlessOverlaid,
}, async () => {
  const [repo] = projectOf(CASES.npm);
  await userRuns(repo.root, 'npm add oldpkg');
  repo.write({ '.git/info/exclude': '.turbo', '.turbo/model': '' }).commit({
    '.dsh/sisyphus/settings.yaml': 'checks: sh tests/run.sh',
    'tests/run.sh': `[ -d .turbo ] || exit 0\n${CASES.npm.use('oldpkg')}`,
  });
  const { outcome, stdout } = await landingWith(new CommandLine())(
    repo,
    'removes',
    CASES.npm.files,
    env,
  );
  assert.deepEqual(outcome, LEFT_OUT, stdout);
  assert.match(stdout, /user's own folder/);
});

test(
  'a fresh clone of a pip project with no environment gets its packages, and a break is found',
  PIP,
  async () => {
    const repo = Repository.create({
      'requirements.txt': 'nextpkg\n',
      'app.py': 'import nextpkg\nN = 1\n',
      'test_app.py':
        'import unittest, app\nclass T(unittest.TestCase):\n    def test_n(self):\n        self.assertEqual(app.N, 1)\n',
    });
    const cli = new CommandLine();
    const mine = { PIP_INDEX_URL: `${registry.url}/python/` };
    const { outcome, stdout } = await landingWith(cli)(
      repo,
      'breaks',
      { 'app.py': 'import nextpkg\nN = 2\n' },
      mine,
    );
    assert.deepEqual(outcome, LEFT_OUT, stdout);
    assert.match(stdout, /broken.*test_n/);
  },
);

describe('a package of my own that the manager has copied is judged as the change leaves it', {
  concurrency: 2,
}, () => {
  const manifest = (more: object) => JSON.stringify({ name: 'app', ...more });
  const fromFolder = { 'package.json': manifest({ dependencies: { own: 'file:./own' } }) };
  const injected = {
    'package.json': manifest({ dependencies: { own: 'workspace:*' } }),
    'pnpm-workspace.yaml':
      'packages: [own]\ninjectWorkspacePackages: true\ndedupeInjectedDeps: false\n',
    '.manager': PNPM_11,
  };
  const fromSibling = {
    'web/package.json': manifest({ dependencies: { own: 'file:../own' } }),
    'web/.npmrc': 'install-links=true\n',
  };
  for (const [manager, way, more, folder = ''] of [
    ['npm', '--install-links', fromSibling, 'web'],
    ['pnpm 10', 'file:', fromFolder],
    ['pnpm 10', 'injection, in version 11', injected],
    ['Yarn 1', 'file:', fromFolder],
    ['Yarn 4', 'file:', fromFolder],
  ] as const) {
    const { skip, files, update, use } = CASES[manager];
    test(`${manager.replace(' 10', '')}, by ${way}`, { skip }, async () => {
      const own = {
        'own/package.json': '{"name":"own","version":"1.0.0"}',
        'own/index.js': 'throw 1',
      };
      const [repo, workspace] = projectOf({
        ...CASES[manager],
        files: { ...files, ...own, ...more },
      });
      await userRuns(repo.path(folder), update);
      repo.commit();
      const untouched = contentsOf(repo);
      const parent = await host.open({ workspace });
      await does(parent, 'mends', 'echo // > own/new.js; mv own/new.js own/index.js', {
        check: `cd ./${folder} && ${use('own')}`,
      });
      const { proof, changed } = await parent.reaches('mends', 'done');
      assert.deepEqual([proof, changed], ['proven', ['own/index.js']]);
      assert.equal(contentsOf(repo), untouched);
    });
  }
});

describe('a change that moves a package to another commit of the same version is judged with that', () => {
  const source = (files, code: string, text: string) => {
    const repo = Repository.create({ ...files, [code]: `${text}1` });
    repo.git('tag', 'v1');
    repo.commit({ [code]: `${text}2` });
    repo.git('tag', 'v2');
    return `git+file://localhost${repo.root}`;
  };
  const assertFound = async (files, begin: string, check: string, relock = ':') => {
    const [repo] = projectOf({ files: files('v1') });
    await userRuns(repo.root, begin);
    repo.commit();
    repo.branch('moves').write(files('v2'));
    await userRuns(repo.root, relock);
    repo.commit();
    repo.git('switch', '--quiet', 'main');
    const { stdout } = await new CommandLine().run(repo.root, 'land', 'moves', '--check', check);
    assert.match(stdout, /has:2/);
  };

  test('by npm', async () => {
    const url = source(
      { 'package.json': '{"name":"dep","version":"1.0.0"}' },
      'index.js',
      'exports.n=',
    );
    await assertFound(
      (tag) => ({ 'package.json': JSON.stringify({ dependencies: { dep: `${url}#${tag}` } }) }),
      'npm install',
      `node -p "'has:' + require('dep').n"; exit 1`,
      'mkdir aside && cp package.json aside && (cd aside && npm install) && mv aside/package-lock.json . && rm -r aside',
    );
  });

  test('by pip, also in a wheel of my own', { skip: PIP.skip || unlessAll }, async () => {
    const backend = `import zipfile
def build_wheel(folder, *_, **__):
    name = 'dep-1-py3-none-any.whl'
    with zipfile.ZipFile(folder + '/' + name, 'w') as wheel:
        wheel.write('dep.py')
        wheel.writestr('dep-1.dist-info/METADATA', 'Metadata-Version: 2.1\\nName: dep\\nVersion: 1\\n')
        wheel.writestr('dep-1.dist-info/WHEEL', 'Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n')
        wheel.writestr('dep-1.dist-info/RECORD', '')
    return name
`;
    const pyproject =
      '[build-system]\nrequires = []\nbuild-backend = "own"\nbackend-path = ["."]\n';
    const url = source({ 'pyproject.toml': pyproject, 'own.py': backend }, 'dep.py', 'n=');
    await assertFound(
      (tag) => ({ 'requirements.txt': `dep @ ${url}@${tag}\n` }),
      'python3 -m venv .venv && .venv/bin/pip install -r requirements.txt',
      `.venv/bin/python -c "import dep; print(f'has:{dep.n}')"; exit 1`,
    );
    const builds = (tag: string) =>
      `git clone -q ${url.slice(4).replace('localhost', '')} aside -b ${tag} && cd aside && python3 -Bc "import own; own.build_wheel('..')" && cd .. && rm -rf aside`;
    await assertFound(
      () => ({ 'requirements.txt': './dep-1-py3-none-any.whl\n' }),
      `${builds('v1')} && python3 -m venv .venv && .venv/bin/pip install -r requirements.txt`,
      `.venv/bin/python -c "import dep; print(f'has:{dep.n}')"; exit 1`,
      builds('v2'),
    );
  });
});
