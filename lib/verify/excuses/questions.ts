/** What the project's code asks about where it runs. A test that returns early, or that is never defined, shows in no result. */

import { posix } from 'node:path';
import { hasStandIn, nameOfHook } from '../../checkout/hooks.ts';
import { likenessOf } from '../../checkout/likeness.ts';
import { guardsIn, isStatement, LEAVES, LINES_ABOVE } from '../../core/model/guards.ts';
import { leafOf, type TestResult } from '../../core/model/tests.ts';
import type { JobContext } from '../../engine/job.ts';
import { testsIn } from '../../engine/policy/path-rules.ts';
import { toWorkspace } from '../../git/changes.ts';
import { filesMatching, matchesIn } from '../../git/search.ts';
import { readable } from '../../system/entries.ts';
import { mentionOf, stemOf } from '../../system/logins.ts';
import { pacedFlatMap } from '../../system/pace.ts';
import { literally } from '../../system/secrets.ts';
import type { BlameRequest } from '../blame.ts';
import { isRunnerSetting } from '../proof/check-definition.ts';
import { lackedIn, namedByUsersPackages, withThoseOfFetched } from './package-secrets.ts';

const TERMINAL_WORDS = ['CI', 'is-ci', 'ci-info', 'isTTY', 'isatty'];
/** A test may ask with these for a file that checkouts lack. */
const FILE_WORDS =
  'existsSync exists isdir isfile is_dir is_file IsNotExist glob globSync Glob'.split(' ');
const ASKS_FOR_FILE = `(^|[^A-Za-z_])(${FILE_WORDS.join('|')})[(]`;
/** With these, code asks for what only the user's own folder has: all of git, and files' times. */
const FOLDER_WORDS = [
  ...['git', 'git2', 'pygit2', 'dulwich', 'gix', 'jgit', 'nodegit'],
  ...['mtime', 'mtimeMs', 'st_mtime', 'getmtime', 'ModTime', 'lastModified', 'birthtime'],
];
/** Only the runner, compiler or linter that made it reads such a cache, unless the project's code names it. */
const IS_OF_ONE_TOOL =
  /^(__pycache__|target|\.((pytest|mypy|ruff)_cache|(es|style)lintcache|gradle|nyc_output|vite(-temp)?|DS_Store))$/;
const ASSERTS = /assert|expect/i;
const IS_CODE = /\.([cm]?[jt]sx?|py|go|rs|java|kts?|rb|php|cs|swift|exs?|sh|properties)$/;
/** It asks nothing, and may match in millions of lines. */
const IS_DATA = /\.([ct]sv|jsonl?|ndjson|xml|html|svg|md|txt|log|sql|snap)$/;
/** No argument can name such a file. */
const NOT_UTF8 = '\uFFFD';
/** Rust keeps its tests below its code. */
const RUST_TESTS = '#\\[(cfg\\(test\\)|([a-z_]+::)?test)';

export interface Questions {
  /** The tests' guards, and their lines that name `CI`, a terminal or a secret, or that ask for a file. */
  readonly lines: readonly string[];
  /** A test may pass idly, or not be defined, away from the user's own folder. */
  readonly mayNeedOwnFolder: boolean;
  /** A test may pass idly outside the user's terminal, or away from their path and their cache. */
  readonly asksForTerminal: boolean;
  /** The user's secrets that checks lack, and that a test may turn on. */
  readonly secrets: readonly string[];
  /** The files of tests that name each of them. */
  readonly testsNaming: ReadonlyMap<string, readonly string[]>;
  /** The files of tests that have a guard. */
  readonly guarded: readonly string[];
  /** The names of the hooks that a test may read, and of whose text checks get a stand-in. */
  readonly hooks: readonly string[];
}

interface Reading {
  readonly path: string;
  readonly isOfTests: boolean;
  readonly naming: readonly string[];
  readonly guards: readonly string[];
  readonly forFiles: readonly string[];
}

type Request = Pick<BlameRequest, 'repository' | 'terms'>;

const anyOf = (words: readonly string[]): RegExp =>
  new RegExp(`(?<!\\w)(${words.map(literally).join('|')})(?!\\w)`);

/** A library of settings may match a field's name to a variable's. */
const namesFor = (secret: string): string[] => [mentionOf(secret), mentionOf(secret).toLowerCase()];

const wordsFor = (secret: string): string[] => [...new Set([...namesFor(secret), stemOf(secret)])];

/** The tests and the code that have one of `words`, and the tests that leave early or ask for files. */
async function read(
  { parent: { workspace } }: JobContext,
  { repository, terms }: Request,
  tree: string,
  words: readonly string[],
): Promise<Reading[]> {
  const { raw, root } = repository;
  const isTest = testsIn(terms, workspace, root);
  const holdsTests = (file: string): boolean =>
    toWorkspace(repository, workspace, [file]).some(
      (path) => isRunnerSetting(path) || (isTest(path) && !IS_DATA.test(path)),
    );
  const linesWith = async (
    plain: readonly string[],
    isWanted: (path: string) => boolean,
    flags: readonly string[],
    patterns = plain,
  ): Promise<Map<string, string[]>> => {
    // Git finds plain words many times faster.
    const paths = await filesMatching(raw, ['-IwF'], plain, tree);
    const blobs = await pacedFlatMap(paths, (path) =>
      isWanted(path) && !path.includes(NOT_UTF8) ? [`${tree}:${path}`] : [],
    );
    return matchesIn(raw, flags, patterns, blobs);
  };
  const [naming, leaving] = await Promise.all([
    linesWith(words, (path) => IS_CODE.test(path) || holdsTests(path), ['-wF']),
    linesWith(
      ['return', 'exit', 'Exit', '#[test]', ...FILE_WORDS],
      (path) => path.endsWith('.rs') || holdsTests(path),
      ['-E', `-B${LINES_ABOVE}`],
      [LEAVES, RUST_TESTS, ASKS_FOR_FILE],
    ),
  ]);
  return pacedFlatMap([...new Set([...naming.keys(), ...leaving.keys()])], (blob) => {
    const [path, lines] = [blob.slice(tree.length + 1), leaving.get(blob) ?? []];
    const start = holdsTests(path) ? 0 : lines.findIndex((line) => line.match(RUST_TESTS));
    const ofTests = start < 0 ? [] : lines.slice(start).filter(isStatement);
    return [
      {
        path,
        isOfTests: start >= 0,
        naming: naming.get(blob) ?? [],
        guards: guardsIn(ofTests),
        forFiles: ofTests.filter((line) => line.match(ASKS_FOR_FILE) && !ASSERTS.test(line)),
      },
    ];
  });
}

export async function questionsIn(
  context: JobContext,
  request: Request,
  tree: string,
): Promise<Questions> {
  const lacked = lackedIn(context);
  const asked = [...TERMINAL_WORDS, ...lacked.flatMap(wordsFor)];
  const user = await request.repository.listIgnored();
  const { hooks } = await likenessOf(request.repository, user);
  const withheld = hooks.filter(hasStandIn).map(({ path }) => nameOfHook(path));
  const names = [...new Set(user.caches.map((path) => posix.basename(readable(path))))];
  const ofFolder = [...FOLDER_WORDS, ...names.filter((name) => IS_OF_ONE_TOOL.test(name))];
  const [all, inPackages] = await Promise.all([
    read(context, request, tree, [...asked, ...ofFolder, ...withheld]),
    namedByUsersPackages(context, request, tree),
  ]);
  const tests = all.filter(({ isOfTests }) => isOfTests);
  const having = (files: readonly Reading[], words: readonly string[]): Reading[] => {
    const word = anyOf(words);
    return files.filter(({ naming }) => naming.some((line) => word.test(line)));
  };
  // A comment may tell of a secret that a package reads, but asks for no terminal.
  const stated = all.map((each) => ({ ...each, naming: each.naming.filter(isStatement) }));
  const pathsOf = (files: readonly Reading[]): string[] => files.map(({ path }) => path);
  const testsNaming = new Map(lacked.map((each) => [each, pathsOf(having(tests, wordsFor(each)))]));
  const guarded = pathsOf(tests.filter(({ guards }) => guards.length > 0));
  const isNamed = (secret: string): boolean =>
    inPackages.includes(secret) ||
    !!testsNaming.get(secret)?.length ||
    having(all, namesFor(secret)).length > 0;
  const mayNeedOwnFolder =
    guarded.length + having(stated, ofFolder).length > 0 ||
    names.some((name) => !IS_OF_ONE_TOOL.test(name)) ||
    tests.some(({ forFiles }) => forFiles.length > 0);
  const anyAsked = anyOf(asked);
  return {
    lines: stated.flatMap(({ isOfTests, naming, guards, forFiles }) =>
      isOfTests ? [...naming.filter((line) => anyAsked.test(line)), ...guards, ...forFiles] : [],
    ),
    mayNeedOwnFolder,
    // What a runner's setting leaves out shows in its results.
    asksForTerminal:
      having(stated, TERMINAL_WORDS).some(
        ({ path, isOfTests }) => guarded.length > 0 || (isOfTests && !isRunnerSetting(path)),
      ) || tests.some(({ guards, forFiles }) => guards.length > 0 && forFiles.length > 0),
    // A guard may ask a program, or a package whose code cannot be searched.
    secrets:
      guarded.length > 0
        ? lacked
        : withThoseOfFetched(context, request.repository, lacked.filter(isNamed)),
    testsNaming,
    guarded,
    hooks: withheld.filter((name) =>
      having(stated, [name]).some(
        ({ path, isOfTests, naming }) =>
          isOfTests && !isRunnerSetting(path) && naming.some((line) => /\.git\b|hooks/i.test(line)),
      ),
    ),
  };
}

const nameInSource = ({ name }: TestResult): string => leafOf(name).replace(/[[\n].*/s, '');

/** Finds a test's own name in its source. */
export const wordFor = (test: TestResult): RegExp => anyOf([nameInSource(test)]);

export async function isAnyWrittenIn(
  { repository }: Request,
  tree: string,
  files: readonly string[],
  tests: readonly TestResult[],
): Promise<boolean> {
  const names = tests.map(nameInSource).filter(Boolean);
  const blobs = names.length > 0 ? files.map((file) => `${tree}:${file}`) : [];
  return (await matchesIn(repository.raw, ['-owF'], names, blobs)).size > 0;
}
