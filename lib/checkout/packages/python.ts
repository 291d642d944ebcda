/** uv and pip. */

import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { parse as parseToml } from 'smol-toml';
import { namesAt } from '../../system/entries.ts';
import { withHome } from '../../system/paths.ts';
import { isOnPath } from '../../system/programs.ts';
import { contentsOf } from '../../system/write-whole.ts';
import {
  type Difference,
  type Ecosystem,
  type FileNeed,
  listOf,
  type Need,
  namesOf,
  type Project,
  type Reading,
  settingsOf,
  stringsOf,
  tableOf,
  word,
} from './ecosystem.ts';

import { activeEnvironment, SYSTEM_PYTHON, sharedSites, sitePackagesOf } from './python-sites.ts';

const PYPROJECT = 'pyproject.toml';
const UV_LOCK = 'uv.lock';
/** Their managers keep environments of their own, which pip must leave alone. */
const FOREIGN_LOCKS = ['poetry.lock', 'pdm.lock', 'Pipfile.lock'];
const MANAGERS_ENVIRONMENTS = [
  '~/.cache/pypoetry/virtualenvs',
  '~/Library/Caches/pypoetry/virtualenvs',
  '~/.local/share/virtualenvs',
  '~/.local/share/pdm/venvs',
];
export const VENVS = ['.venv', 'venv', 'env'];
const VENV_IN_COMMAND = /(?<![\w.-])(\.?venv)[\\/](bin|Scripts)[\\/]/;
const FROM_ADDRESS = /^(\w.*?:\/\/.*?)( --hash.*)?$/;
const FROM_OWN_PATH = /^(\.\/\w[^\s[]*|\w[^\s:]*\.(whl|tar\.gz|zip))(?=$|\[| --hash)/;
const INCLUDE = /^(?:-[rc]|--requirement|--constraint)[ =]*["']?([^"']+)/;
const REQUIRES = /(?<=^Requires-Dist: )[^;\r\n]+$/gm;
/** In a distribution's list of its files. */
const TOP_MODULE = /^(?!__pycache__)\w+(?=[/.])/gm;
const RUNS_UV = /\buv run\b/;
const IS_WINDOWS = process.platform === 'win32';
/** The files, extras and groups that a new environment gets. */
const FOR_TESTS = /^requirements\.txt$|(?<![a-z])(base|dev(elopment)?|test(s|ing)?)(?![a-z])/;

const normalised = (name: string): string => name.toLowerCase().replace(/[-_.]+/g, '-');

function requirement(text: string, option?: string): Need {
  const name = /^[a-z\d][\w.-]*(?=\s*($|[[(<>=!~;@]))/i.exec(text)?.[0];
  return { text, option, name: name && normalised(name) };
}

function readPyproject(text: string): Reading {
  const all = parseToml(text);
  const [project, uv] = [tableOf(all.project), tableOf(tableOf(all.tool).uv)];
  const listed = (list: unknown, option?: string): Need[] =>
    stringsOf(list).map((each) => requirement(each.trim(), option));
  const grouped = (table: unknown, option: string): Need[] =>
    Object.entries(tableOf(table)).flatMap(([name, list]) => listed(list, `${option}=${name}`));
  return {
    needs: [
      ...listed(project.dependencies),
      ...listed(uv['dev-dependencies']),
      ...grouped(project['optional-dependencies'], '--extra'),
      ...grouped(all['dependency-groups'], '--group'),
      ...settingsOf(project, ['scripts', 'gui-scripts', 'entry-points']),
      ...settingsOf(uv, ['sources', 'workspace', 'override-dependencies']),
    ],
    members: uv.workspace ? membersOf(tableOf(uv.workspace)) : undefined,
  };
}

const membersOf = ({ members, exclude }: Record<string, unknown>): string[] => [
  ...stringsOf(members),
  ...stringsOf(exclude).map((glob) => `!${glob}`),
];

const readUvLock = (text: string): Need[] =>
  listOf(parseToml(text).package)
    .map(tableOf)
    .map(({ name, version, source }) => ({
      name: normalised(String(name)),
      text: `${name}==${version} ; ${JSON.stringify(source)}`,
    }));

function readRequirements(file: string, content: string): Reading {
  const lines = content
    .replace(/(^|\s)#.*/gm, '')
    .replace(/\\\n/g, ' ')
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean);
  return {
    // A constraint may be on a package that nothing asks for.
    needs: lines.map((text) => (file.includes('constraint') ? { text } : requirement(text))),
    includes: lines.flatMap((line) => INCLUDE.exec(line)?.[1] ?? []),
  };
}

const hasFile = ({ files, path }: Project, name: string): boolean =>
  files.includes(name) || existsSync(join(path, name));

const ownVenv = ({ path }: Project): string | undefined =>
  VENVS.find((name) => existsSync(join(path, name, 'pyvenv.cfg')));

const namedVenv = (commands: readonly string[]): string | undefined =>
  VENV_IN_COMMAND.exec(commands.join('\n'))?.[1];

const distributionPaths = (environment: string): string[] =>
  sitePackagesOf(environment)
    .flatMap((folder) => namesAt(folder).map((name) => join(folder, name)))
    .filter((path) => path.endsWith('.dist-info'));

/** Such as `six-1.17.0.dist-info`. */
const distributionsIn = (environment: string): string[] =>
  distributionPaths(environment).map((path) => basename(path));

const nameOf = (distribution: string): string => normalised(distribution.split('-')[0] ?? '');

function environmentOf(project: Project): string | undefined {
  const own = ownVenv(project);
  return own ? join(project.path, own) : activeEnvironment();
}

/** PyYAML is imported as `yaml`. */
function modulesOf(project: Project, name: string): string[] | undefined {
  const environment = environmentOf(project);
  if (!environment) return undefined;
  const modules = distributionPaths(environment)
    .filter((path) => nameOf(basename(path)) === name)
    .flatMap((path) => contentsOf(join(path, 'RECORD')).match(TOP_MODULE) ?? []);
  return unique([name, ...modules]);
}

/** As after `pip install .`: tests then import a copy of the user's code. */
function isInstalledAsCopy(project: Project): boolean {
  const environment = environmentOf(project);
  const url = JSON.stringify(pathToFileURL(project.path).href);
  return (environment ? distributionPaths(environment) : [])
    .map((path) => contentsOf(join(path, 'direct_url.json')))
    .some((origin) => origin.includes(url) && !/"editable":\s*true/.test(origin));
}

function isMet({ name, text }: Need, distributions: readonly string[], earlier = ''): boolean {
  const found = distributions.find((each) => nameOf(each) === name);
  // What follows a semicolon may rule the package out on this system.
  if (!found) return !name || text.includes(';');
  const version = found.replace(/^[^-]*-|\.dist-info$/g, '');
  return !earlier.includes(found) || !/[<>=@]/.test(text) || text.includes(version);
}

async function lacksPackages(project: Project): Promise<boolean> {
  const needed = project.needs.filter(
    ({ file, name, option, text }) =>
      name && !option && !text.includes(';') && [PYPROJECT, 'requirements.txt'].includes(file),
  );
  if (needed.length === 0 || ownVenv(project)) return false;
  const folders = await sharedSites(project.path);
  const names = folders
    .flatMap(namesAt)
    .flatMap((each) => /^[^-]+?(?=(-.*)?\.(dist|egg)-(info|link)$)/.exec(each)?.[0] ?? [])
    .map(normalised);
  return folders.length > 0 && needed.some(({ name = '' }) => !names.includes(name));
}

/** Git may ignore its lock file, which a clone then lacks. Whoever has no uv has installed the project with pip. */
function usesUv(project: Project, commands: readonly string[] = []): boolean {
  const isForUv =
    project.needs.some(({ text }) => /^\["(sources|workspace)"/.test(text)) ||
    commands.some((command) => RUNS_UV.test(command));
  return (hasFile(project, UV_LOCK) || (isForUv && isDeclared(project))) && isOnPath('uv');
}

/** Its dependencies are in `pyproject.toml`, where uv looks for them. */
const isDeclared = ({ needs }: Project): boolean =>
  needs.some(({ file, name }) => file === PYPROJECT && name) &&
  !needs.some(({ file }) => file === 'requirements.txt');

/** `uv run` builds a copy of the project again, and must download any build backend but its own. */
const isRebuilt = (project: Project, commands: readonly string[]): boolean =>
  hasFile(project, UV_LOCK) &&
  commands.some((command) => RUNS_UV.test(command)) &&
  /^build-backend\s*=\s*["'](?!uv_build)/m.test(contentsOf(join(project.path, PYPROJECT)));

const unique = (words: readonly (string | undefined)[]): string[] =>
  [...new Set(words)].filter((each) => each !== undefined);

/** `--inexact` keeps the user's other groups, and what they installed by hand. */
function uvSync({ files }: Project, { added, isFresh }: Difference): string {
  const options = unique(added.map(({ option }) => option));
  const wanted = options.filter((option) => !isFresh || FOR_TESTS.test(option));
  const members = files.some((file) => file.endsWith(`/${PYPROJECT}`)) ? ['--all-packages'] : [];
  return ['uv sync --inexact', ...members, ...wanted.map(word)].join(' ');
}

/** What the user's packages need on every system. The project's own, and those that go, have no say. */
const requiredIn = (environment: string, going: readonly string[]): (string | undefined)[] =>
  distributionPaths(environment)
    .filter((path) => !existsSync(join(path, 'direct_url.json')))
    .filter((path) => !going.includes(nameOf(basename(path))))
    .flatMap((path) => contentsOf(join(path, 'METADATA')).match(REQUIRES) ?? [])
    .map((text) => requirement(text).name);

/** In a checkout, what the project has dropped must go, though the lock file keeps it for other systems or groups. */
function uvInstall(project: Project, difference: Difference): string | undefined {
  const lostFrom = (isLock: boolean): string[] => {
    const among = (needs: readonly FileNeed[]): string[] =>
      namesOf({ needs: needs.filter(({ file }) => (file === UV_LOCK) === isLock) });
    const kept = new Set(among(project.needs));
    return among(difference.removed).filter((name) => !kept.has(name));
  };
  const [unlocked, undeclared] = [lostFrom(true), lostFrom(false)];
  const required =
    undeclared.length > 0
      ? requiredIn(join(project.path, '.venv'), [...unlocked, ...undeclared])
      : [];
  const lost = unique([...unlocked, ...undeclared.filter((name) => !required.includes(name))]);
  return inTurn(
    lost.length > 0 &&
      ownVenv(project) === '.venv' &&
      `uv pip uninstall --python .venv -- ${lost.map(word).join(' ')}`,
    uvSync(project, difference),
  );
}

const inTurn = (...steps: (string | false | undefined)[]): string | undefined =>
  steps.filter(Boolean).join(' && ') || undefined;

/** An environment that uv made has no pip. */
function pipIn(project: Project, venv: string | undefined, verb: 'install' | 'uninstall'): string {
  const isOwn = venv !== undefined && venv === ownVenv(project);
  if (isOwn && !distributionsIn(join(project.path, venv)).some((each) => each.startsWith('pip-')))
    return `uv pip ${verb} --python ${venv}`;
  const python = venv ? `${venv}/${IS_WINDOWS ? 'Scripts' : 'bin'}/python` : SYSTEM_PYTHON;
  return `${python} -m pip ${verb === 'install' ? verb : 'uninstall -y'}`;
}

/** What pip copies from the project's own files, and never again while its version stays. */
const copiedPaths = (project: Project): string[] => [
  ...project.needs.flatMap(({ file, text }) =>
    file.endsWith('.txt') && FOR_TESTS.test(file) ? (FROM_OWN_PATH.exec(text)?.[0] ?? []) : [],
  ),
  ...(isInstalledAsCopy(project) ? ['.'] : []),
];

/** setuptools would take files from an earlier build that the project no longer has. */
function reinstall(project: Project, venv = ownVenv(project)): string | undefined {
  const paths = unique(copiedPaths(project));
  if (paths.length === 0) return undefined;
  return inTurn(
    !IS_WINDOWS && paths.includes('.') && 'rm -rf build/lib',
    [pipIn(project, venv, 'install'), '--no-deps --force-reinstall', ...paths.map(word)].join(' '),
  );
}

function pipInstall(project: Project, difference: Difference, named?: string): string | undefined {
  const own = ownVenv(project);
  const venv = own ?? named;
  const isNew = venv !== own;
  const wantsAll = !isNew && !difference.isFresh;
  const wanted = difference.added.filter(({ file, option }) =>
    file === PYPROJECT
      ? wantsAll || FOR_TESTS.test(option ?? 'base')
      : file !== UV_LOCK && (wantsAll || FOR_TESTS.test(file)),
  );
  const words = unique(
    wanted.map(({ file, name, text }) => {
      if (file !== PYPROJECT) return `-r ${word(file)}`;
      if (name) return word(text);
      // pip reads entry points, or a broken file, only when it is asked for the project itself.
      return isInstalledAsCopy(project) ? '.' : '-e .';
    }),
  );
  if (isNew && wanted.some(({ file }) => file === PYPROJECT)) words.push('-e .');
  // pip keeps a package from another commit if that has the same version.
  const moved = (wantsAll ? wanted : []).flatMap(({ text }) => FROM_ADDRESS.exec(text)?.[1] ?? []);
  const install = pipIn(project, venv, 'install');
  return inTurn(
    isNew && `${SYSTEM_PYTHON} -m venv ${venv}`,
    moved.length > 0 && [install, '--no-deps --force-reinstall', ...moved.map(word)].join(' '),
    words.length > 0 && [install, ...unique(words)].join(' '),
  );
}

/** A package that was removed goes, and comes back if another needs it. */
function pipInCheckout(
  project: Project,
  difference: Difference,
  named?: string,
): string | undefined {
  const own = ownVenv(project);
  const { needs } = project;
  const names = unique(difference.removed.map(({ name }) => name));
  const lost = own ? names.filter((name) => !needs.some((each) => each.name === name)) : [];
  const isForTests = ({ file, name, option }: FileNeed): boolean =>
    !!name && FOR_TESTS.test(file === PYPROJECT ? (option ?? 'base') : file);
  const added = [...difference.added, ...(lost.length > 0 ? needs.filter(isForTests) : [])];
  return inTurn(
    lost.length > 0 && [pipIn(project, own, 'uninstall'), ...lost.map(word)].join(' '),
    pipInstall(project, { ...difference, added }, named),
    reinstall(project, own ?? named),
  );
}

function byManager(
  project: Project,
  uv: string | undefined,
  pip?: string,
  commands?: readonly string[],
): string | undefined {
  if (usesUv(project, commands)) return uv;
  return FOREIGN_LOCKS.some((lock) => hasFile(project, lock)) ? undefined : pip;
}

export const python: Ecosystem = {
  name: 'python',
  manifests: [PYPROJECT, 'setup.py', '*requirements*.txt', 'requirements/*.txt'],
  locks: [UV_LOCK, ...FOREIGN_LOCKS],
  others: [],

  read(file, text) {
    if (file === PYPROJECT) return readPyproject(text);
    if (file === UV_LOCK) return { needs: readUvLock(text) };
    return /\.(py|lock)$/.test(file) ? { needs: [] } : readRequirements(file, text);
  },

  installed(project, commands) {
    const own = ownVenv(project);
    if (!own && (usesUv(project, commands) || namedVenv(commands))) return undefined;
    const environment = environmentOf(project);
    const distributions = environment ? distributionsIn(environment) : [];
    return {
      signature: distributions.join(),
      has: (need, earlier) => isMet(need, distributions, earlier),
      isShared: !own,
      isTiedToPath: isRebuilt(project, commands) || copiedPaths(project).length > 0,
    };
  },

  lacksPackages,

  modulesOf,

  sources: (project) =>
    FOREIGN_LOCKS.some((lock) => hasFile(project, lock)) && !ownVenv(project)
      ? MANAGERS_ENVIRONMENTS.map((folder) => ({
          root: withHome(folder),
          folders: ['.'],
          extensions: ['py'],
        }))
      : [],

  install: (project, difference, commands) =>
    byManager(
      project,
      uvInstall(project, difference),
      pipInCheckout(project, difference, namedVenv(commands)),
      commands,
    ),

  refresh: (project) => byManager(project, '', reinstall(project)) || false,

  update: (project, difference) =>
    byManager(project, uvSync(project, difference), pipInstall(project, difference)),

  environment: () => ({}),
};
