/** The project's own test commands, for when no setting names any. Only files are read. */

import { existsSync, lstatSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, posix } from 'node:path';
import { isRecord } from '../core/records.ts';
import { posixWord, type Shell } from '../core/text/item.ts';
import { slashedPath } from '../system/paths.ts';
import { isOnPath } from '../system/programs.ts';

const MOST = { depth: 2, folders: 200, commands: 20, bytes: 1_000_000 };
/** These hold output, data, somebody else's code, or nothing that the project's tests are about. */
const SKIPPED =
  /^([._].*|node_modules|vendor|third[-_]party|venv|env|target|dist|build|out|docs?|website|examples?|samples?|demos?|templates?|bench.*|fuzz|e2e|tests?|test-?data|.*fixtures?)$/i;
const IS_WINDOWS = process.platform === 'win32';

class Folder {
  readonly path: string;
  /** The repository's. A workspace's lock file and environment may lie anywhere up to it. */
  readonly root: string;

  constructor(path: string, root: string) {
    this.path = path;
    this.root = root;
  }

  get lineage(): Folder[] {
    const isTop = this.path === this.root || dirname(this.path) === this.path;
    return isTop ? [this] : [this, ...new Folder(dirname(this.path), this.root).lineage];
  }

  has(...names: string[]): boolean {
    return names.some((name) => existsSync(join(this.path, name)));
  }

  /** Empty if there is no such file. The decoder drops a BOM. */
  text(name: string): string {
    const entry = this.has(name) ? statSync(join(this.path, name)) : undefined;
    const isReadable = entry?.isFile() && entry.size <= MOST.bytes;
    return isReadable ? new TextDecoder().decode(readFileSync(join(this.path, name))) : '';
  }

  names(below = '.'): string[] {
    try {
      return readdirSync(join(this.path, below)).sort();
    } catch {
      // What is no folder, or cannot be read, holds no tests that a checkout could run.
      return [];
    }
  }
}

function manifestOf(folder: Folder): Record<string, unknown> {
  try {
    const manifest: unknown = JSON.parse(folder.text('package.json'));
    return isRecord(manifest) ? manifest : {};
  } catch {
    // A missing or broken package.json has no scripts to run.
    return {};
  }
}

const LOCKS = {
  pnpm: ['pnpm-lock.yaml', 'pnpm-workspace.yaml'],
  yarn: ['yarn.lock'],
  bun: ['bun.lock', 'bun.lockb'],
  npm: ['package-lock.json'],
};

function managerOf(folder: Folder): string {
  const named = (each: Folder): string | undefined =>
    /^(npm|pnpm|yarn|bun)@/.exec(String(manifestOf(each).packageManager))?.[1] ??
    Object.entries(LOCKS).find(([, locks]) => each.has(...locks))?.[0];
  return folder.lineage.map(named).find(Boolean) ?? 'npm';
}

function node(folder: Folder): string | undefined {
  const { scripts, workspaces } = manifestOf(folder);
  const { test, build, pretest } = isRecord(scripts) ? scripts : {};
  const hasScript = typeof test === 'string' && /\S/.test(test) && !/no test specified/i.test(test);
  if (!hasScript && !workspaces && !folder.has('pnpm-workspace.yaml')) return undefined;
  const manager = managerOf(folder);
  if (!hasScript) {
    if (manager === 'pnpm') return 'pnpm -r --no-bail test';
    // Yarn 1 stops at a package that has no such script, and npm can run the scripts of what it installed.
    return folder.has('.yarnrc.yml')
      ? 'yarn workspaces foreach -A run test'
      : 'npm test --workspaces --if-present';
  }
  const readsBuild = build && !pretest && /\b(dist|build|out)\//.test(test) && !test.includes('&&');
  // `bun test` is Bun's own runner, and not the script.
  const run = manager === 'bun' ? 'bun run test' : `${manager} test`;
  return readsBuild ? `${manager} run build && ${run}` : run;
}

const PYTHON_TEST = /^test_.*\.py$|_test\.py$|^tests\.py$/;
const PYTHON_PROJECT = ['pyproject.toml', 'setup.py', 'setup.cfg', 'requirements.txt', 'tox.ini'];

/** With no environment of the project's own, Python would import whichever copy of it the machine has. */
const hasPackageInSrc = (folder: Folder): boolean =>
  folder.names('src').some((name) => folder.has(`src/${name}/__init__.py`));

/** The folders within the packages below `root`, since a package may hold its own tests. */
function* inPackages(folder: Folder, root: string, depth = 0): Generator<string> {
  for (const name of folder.names(root).filter((each) => /^[a-z]\w*$/i.test(each))) {
    const path = posix.join(root, name);
    const isTests = /^tests?$/.test(name) && depth > 0;
    if (!isTests && (SKIPPED.test(name) || !folder.has(`${path}/__init__.py`))) continue;
    yield path;
    if (depth < MOST.depth) yield* inPackages(folder, path, depth + 1);
  }
}

function* placesOfPythonTests(folder: Folder): Generator<string> {
  yield* ['tests', 'test', '.'];
  for (const root of ['.', 'src']) yield* inPackages(folder, root);
}

function python(folder: Folder, isTop: boolean): string | undefined {
  const isProject = folder.has(...PYTHON_PROJECT);
  if (!isProject && !isTop) return undefined;
  const home = placesOfPythonTests(folder).find((name) =>
    folder.names(name).some((file) => PYTHON_TEST.test(file)),
  );
  const usesPytest =
    folder.has('pytest.ini', 'conftest.py', 'tests/conftest.py') ||
    [...PYTHON_PROJECT, 'requirements-dev.txt'].some((name) => /pytest/.test(folder.text(name)));
  if (
    home === undefined &&
    !usesPytest &&
    !folder.has('manage.py') &&
    !(isProject && folder.has('tests'))
  )
    return undefined;
  const programs = IS_WINDOWS ? 'Scripts' : 'bin';
  const venv = folder.lineage
    .flatMap(({ path }) => ['.venv', 'venv', 'env'].map((name) => join(path, name)))
    .find((path) => existsSync(join(path, 'pyvenv.cfg')));
  const isManaged = (tool: string): boolean =>
    folder.lineage.some((each) => each.has(`${tool}.lock`)) && isOnPath(tool);
  const manager = ['uv', 'poetry', 'pdm'].find(isManaged);
  const interpreter = venv
    ? `${slashedPath(folder.path, venv)}/${programs}/python`
    : manager
      ? `${manager} run python`
      : IS_WINDOWS
        ? 'python'
        : `${hasPackageInSrc(folder) ? 'PYTHONPATH=src:$PYTHONPATH ' : ''}python3`;
  const hasPytest =
    usesPytest || isOnPath('pytest', venv ? join(venv, programs) : process.env.PATH);
  if (!usesPytest && folder.has('manage.py')) return `${interpreter} manage.py test`;
  const first = folder.names(home).find((file) => PYTHON_TEST.test(file)) ?? '';
  if (hasPytest || !/\bunittest\b/.test(folder.text(join(home ?? '.', first))))
    return `${interpreter} -m pytest`;
  const isImported = home === '.' || folder.has(`${home}/__init__.py`);
  const start = isImported ? home?.startsWith('src/') && 'src' : home;
  return `${interpreter} -m unittest${start ? ` discover -s ${start}` : ''}`;
}

const wrapped = (folder: Folder, wrapper: string, program: string): string =>
  folder.has(wrapper) ? `./${wrapper}` : program;

type Finder = (folder: Folder, isTop: boolean) => string | false | undefined;

const FINDERS: readonly Finder[] = [
  node,
  python,
  (folder) =>
    folder.has('Cargo.toml') &&
    (folder.lineage.some((each) => /^\s*\[workspace[\].]/m.test(each.text('Cargo.toml')))
      ? 'cargo test --workspace'
      : 'cargo test'),
  (folder) => folder.has('go.mod') && 'go test ./...',
  (folder) => folder.has('pom.xml') && `${wrapped(folder, 'mvnw', 'mvn')} -B test`,
  (folder) =>
    folder.has('build.gradle', 'build.gradle.kts', 'settings.gradle', 'settings.gradle.kts') &&
    `${wrapped(folder, 'gradlew', 'gradle')} test`,
];

const hasMakeTest = (folder: Folder): boolean =>
  ['GNUmakefile', 'makefile', 'Makefile'].some((name) =>
    /^([\w-]+ +)*test( +[\w-]+)* *:(?!=)/m.test(folder.text(name)),
  );

type Found = readonly [folder: string, command: string];

/** A language's command covers what lies below its folder. `make test` may need anything, so it comes last. */
function foundAt(top: Folder, mayDescend: boolean): Found[] {
  const found: Found[] = [];
  let level = [{ folder: top, finders: FINDERS }];
  for (let depth = 0; level.length > 0; depth += 1) {
    const next: typeof level = [];
    for (const { folder, finders } of level.slice(0, MOST.folders)) {
      const commands = finders.map((find) => find(folder, depth === 0));
      if (!commands.some(Boolean) && depth === 0 && hasMakeTest(folder))
        return [[folder.path, 'make test']];
      for (const command of commands) if (command) found.push([folder.path, command]);
      const left = finders.filter((_, index) => !commands[index]);
      for (const name of mayDescend && depth < MOST.depth ? folder.names() : []) {
        const path = join(folder.path, name);
        const isOwn =
          !SKIPPED.test(name) &&
          lstatSync(path, { throwIfNoEntry: false })?.isDirectory() &&
          !existsSync(join(path, '.git'));
        if (isOwn) next.push({ folder: new Folder(path, top.root), finders: left });
      }
    }
    level = next;
  }
  return found;
}

/** For the workspace and the projects in it, or else for the nearest project above it. They run in the workspace. */
export function findTests(workspace: string, root: string, shell: Shell): string[] {
  const found = new Folder(workspace, root).lineage
    .values()
    .map((folder, height) => foundAt(folder, height === 0))
    .find(({ length }) => length > 0);
  return (found ?? []).slice(0, MOST.commands).map(([folder, command]) => {
    const way = posix.normalize(slashedPath(workspace, folder) || '.').replace(/^-/, './-');
    if (way === '.') return command;
    const isPlain = /^[\w./-]+$/.test(way);
    return shell === 'posix'
      ? `cd ${isPlain ? way : posixWord(way)} && ${command}`
      : `Set-Location -LiteralPath '${way.replace(/['‘’‚‛]/g, '$&$&')}' -ErrorAction Stop; ${command}`;
  });
}

export function scriptIn(path: string, name: string): string | undefined {
  const { scripts } = manifestOf(new Folder(path, path));
  const script = isRecord(scripts) ? scripts[name] : undefined;
  return typeof script === 'string' ? script : undefined;
}
