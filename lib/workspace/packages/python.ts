/** uv and pip. */

import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { parse as parseToml } from 'smol-toml';
import { contentsOf } from '../shadow.ts';
import type { Difference, Ecosystem, FileNeed, Need, Project, Reading } from './ecosystem.ts';
import { listOf, namesAt, settingsOf, stringsOf, tableOf, word } from './ecosystem.ts';

const PYPROJECT = 'pyproject.toml';
const UV_LOCK = 'uv.lock';
/** Their managers keep environments of their own, which pip must leave alone. */
const FOREIGN_LOCKS = ['poetry.lock', 'pdm.lock', 'Pipfile.lock'];
const VENVS = ['.venv', 'venv', 'env'];
const VENV_IN_COMMAND = /(?<![\w.-])(\.?venv)[\\/](bin|Scripts)[\\/]/;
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

const readRequirements = (text: string): Need[] =>
  text
    .replace(/(^|\s)#.*/gm, '')
    .replace(/\\\n/g, ' ')
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .map((line) => requirement(line));

const hasFile = ({ files, path }: Project, name: string): boolean =>
  files.includes(name) || existsSync(join(path, name));

const ownVenv = ({ path }: Project): string | undefined =>
  VENVS.find((name) => existsSync(join(path, name, 'pyvenv.cfg')));

const namedVenv = (commands: readonly string[]): string | undefined =>
  VENV_IN_COMMAND.exec(commands.join('\n'))?.[1];

/** Such as `six-1.17.0.dist-info`. */
const distributionsIn = (environment: string): string[] =>
  ['Lib', ...namesAt(join(environment, 'lib')).map((python) => `lib/${python}`)]
    .flatMap((folder) => namesAt(join(environment, folder, 'site-packages')))
    .filter((name) => name.endsWith('.dist-info'));

function isMet({ name, text }: Need, distributions: readonly string[], earlier = ''): boolean {
  const found = distributions.find((each) => normalised(each.split('-')[0] ?? '') === name);
  // What follows a semicolon may rule the package out on this system.
  if (!found) return !name || text.includes(';');
  const version = found.replace(/^[^-]*-|\.dist-info$/g, '');
  return !earlier.includes(found) || !/[<>=@]/.test(text) || text.includes(version);
}

/** `uv run` builds a copy of the project again, and must download any build backend but its own. */
const isRebuilt = (project: Project, commands: readonly string[]): boolean =>
  hasFile(project, UV_LOCK) &&
  commands.some((command) => /\buv run\b/.test(command)) &&
  /^build-backend\s*=\s*["'](?!uv_build)/m.test(contentsOf(join(project.path, PYPROJECT)));

const unique = (words: readonly (string | undefined)[]): string[] =>
  [...new Set(words)].filter((each) => each !== undefined);

function uvOptions({ added, isFresh }: Difference): string[] {
  const options = unique(added.map(({ option }) => option));
  return options.filter((option) => !isFresh || FOR_TESTS.test(option)).map(word);
}

/** `--inexact` keeps what the user installed by hand, and so also what the lock file has lost. */
function uvInstall({ needs }: Project, difference: Difference): string {
  const isLost = ({ file, name }: FileNeed): boolean =>
    file === UV_LOCK && !needs.some((each) => each.name === name);
  const lost = unique(difference.removed.filter(isLost).map(({ name }) => name)).map(word);
  const sync = ['uv sync --inexact', ...uvOptions(difference)].join(' ');
  return lost.length > 0 ? `${sync} && uv pip uninstall --python .venv -- ${lost.join(' ')}` : sync;
}

function pipInstall(project: Project, difference: Difference, named?: string): string | undefined {
  const own = ownVenv(project);
  const venv = own ?? named;
  const isNew = venv !== own;
  const wanted = difference.added.filter(({ file, option }) =>
    file === PYPROJECT
      ? !isNew || FOR_TESTS.test(option ?? 'base')
      : !isNew || FOR_TESTS.test(file),
  );
  const words = unique(
    wanted.map(({ file, name, text }) => {
      if (file !== PYPROJECT) return `-r ${word(file)}`;
      // pip reads a broken file only when it is asked for the project itself.
      return name ? word(text) : '-e .';
    }),
  );
  if (isNew && wanted.some(({ file }) => file === PYPROJECT)) words.push('-e .');
  const system = IS_WINDOWS ? 'python' : 'python3';
  const python = venv ? `${venv}/${IS_WINDOWS ? 'Scripts' : 'bin'}/python` : system;
  const lacksPip =
    own && !distributionsIn(join(project.path, own)).some((each) => each.startsWith('pip-'));
  const pip = lacksPip ? `uv pip install --python ${own}` : `${python} -m pip install`;
  const steps = [
    ...(isNew ? [`${system} -m venv ${venv}`] : []),
    ...(words.length > 0 ? [[pip, ...unique(words)].join(' ')] : []),
  ];
  return steps.join(' && ') || undefined;
}

function byManager(project: Project, uv: string, pip?: string): string | undefined {
  if (hasFile(project, UV_LOCK)) return uv;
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
    return { needs: file.endsWith('.txt') ? readRequirements(text) : [] };
  },

  installed(project, commands) {
    const own = ownVenv(project);
    if (!own && (hasFile(project, UV_LOCK) || namedVenv(commands))) return undefined;
    const { VIRTUAL_ENV, CONDA_PREFIX } = process.env;
    const environment = own ? join(project.path, own) : VIRTUAL_ENV || CONDA_PREFIX;
    // Where the system's Python keeps its packages is known only by running it.
    const distributions = environment ? distributionsIn(environment) : [];
    return {
      stamp: distributions.join(),
      has: (need, earlier) => isMet(need, distributions, earlier),
      isShared: !own,
      isTiedToPath: isRebuilt(project, commands),
    };
  },

  install: (project, difference, commands) =>
    byManager(
      project,
      uvInstall(project, difference),
      pipInstall(project, difference, namedVenv(commands)),
    ),

  update: (project, difference) =>
    byManager(
      project,
      ['uv sync', ...uvOptions(difference)].join(' '),
      pipInstall(project, difference),
    ),

  environment: () => ({}),
};
