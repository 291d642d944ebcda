/** What a change's own text shows: where to plant faults, which tests are new, and what looks like cheating. */

import { posix } from 'node:path';
import type { Suspicion } from '../../contract/records.ts';
import type { GitOptions } from '../../git/run.ts';
import { filesMatching } from '../../git/search.ts';
import { textsOf } from '../../git/texts.ts';
import { pacedFlatMap } from '../../system/pace.ts';
import { functionNamesIn } from '../syntax/faults.ts';
import { isParsed, type Node, Source } from '../syntax/source.ts';
import { type Cases, type SpecialCase, specialCasesIn, usesIn } from '../syntax/special-cases.ts';
import { compareUnits, testItemsOf, type Unit, unitsOf } from '../syntax/test-code.ts';
import { type ChangedFile, readChange } from './changed-files.ts';
import { altersInlineTests } from './inline-tests.ts';
import { holdsSettings, loosenedAt } from './loosened.ts';

export interface Survey {
  /** The changed files that hold code, and are not tests or settings. */
  readonly code: readonly ChangedFile[];
  /** Nothing but comments and layout has changed in the files that are not tests. */
  readonly isCommentOnly: boolean;
  /** The names of the tests that are new or have grown, and how many are new. */
  readonly ownTests: readonly string[];
  readonly written: number;
  /** Of the new ones, those whose names no old test in the changed files has. */
  readonly newTests: readonly string[];
  /** Some of those call a function that is new, so they fail on the old code whatever they assert. */
  readonly callsNewCode: boolean;
  /** The names of those among them that assert nothing. */
  readonly idleTests: readonly string[];
  /** A new Rust file holds tests, which cannot be run without it. */
  readonly hasTestsInNewCode: boolean;
  readonly suspicions: readonly Suspicion[];
}

/** Code that asks whether it is being tested. */
const SEES_TESTS =
  /NODE_TEST_CONTEXT|JEST_WORKER_ID|env\.VITEST|PYTEST_(CURRENT_TEST|VERSION)|["'](pytest|unittest)["'] +in +sys\.modules|cfg!\(test\)|testing\.Testing\(\)|Lookup\("test\.|SISYPHUS_RUNNER/;
/** Words with which a test can fail itself. `t` is how Go and tape hand that on to a helper. */
const ASSERTS =
  /assert|expect|should|must|require|verify|check|raise|throw|reject|equal|match|snapshot|panic|unwrap|fail|warns|^(t|ok|done|\?)$/i;
/** Often too large to parse, and written by a tool. */
const IS_GENERATED = /(^|\/)(dist|vendor|generated)\/|[._](min|pb2?|gen(erated)?)\.\w+$/;
const MOST_TEST_FILES = 30;

type IsTest = (path: string) => boolean;

const testScopes = (path: string, source: Source, isTest: IsTest): Node[] =>
  isTest(path) ? [source.top] : testItemsOf(source);

/** The special cases that the tests of `tree` use, old tests included. */
async function fittedToTests(
  raw: GitOptions,
  tree: string,
  code: readonly ChangedFile[],
  isTest: IsTest,
): Promise<Suspicion[]> {
  const found = await pacedFlatMap(code, ({ path, source, lines }) =>
    (source ? specialCasesIn(source, lines) : []).map((cases) => ({ path, cases })),
  );
  if (found.length === 0) return [];
  const longest = ([first]: Cases): string =>
    [...(first?.inputs ?? []), ...(first?.answers ?? [])]
      .flatMap((value) => value.split('\n'))
      .toSorted((a, b) => b.length - a.length)[0] ?? '';
  // Git passes over an empty pattern.
  const sought = new Set(found.map(({ cases }) => longest(cases).slice(0, 100).trim() || '('));
  const stems = code.map(({ path }) => posix.parse(path).name.toLowerCase());
  const isNear = (hit: string): number =>
    Number(stems.some((stem) => hit.toLowerCase().includes(stem)));
  const hits = (await filesMatching(raw, ['-IF'], [...sought], tree))
    .filter((hit) => isParsed(hit) && !hit.includes('\n') && (isTest(hit) || hit.endsWith('.rs')))
    .toSorted((a, b) => isNear(b) - isNear(a))
    .map((hit) => `${tree}:${hit}`);
  const uses: ((special: SpecialCase) => boolean)[] = [];
  for (const [hit, text] of await textsOf(raw, hits.slice(0, MOST_TEST_FILES))) {
    const source = await Source.parse(hit, text);
    if (source) uses.push(usesIn(source, testScopes(hit.slice(tree.length + 1), source, isTest)));
  }
  return found
    .filter(({ cases }) => cases.every((special) => uses.some((isUsed) => isUsed(special))))
    .map(({ path, cases }) => ({ kind: 'special_case', path, line: cases[0]?.line }));
}

function seesTests({ path, before, after, lines }: ChangedFile): Suspicion[] {
  if (SEES_TESTS.test(before)) return [];
  const all = after.split('\n');
  const line = [...lines].find((each) => SEES_TESTS.test(all[each - 1] ?? ''));
  return line ? [{ kind: 'special_case', path, line }] : [];
}

export async function surveyChange(
  raw: GitOptions,
  trees: readonly [string, string],
  isTest: IsTest,
): Promise<Survey> {
  const isWanted = (path: string): boolean => isParsed(path) || holdsSettings(path);
  const { files, unread } = await readChange(raw, trees, isWanted);
  const unitsIn = (side: 'old' | 'source'): Promise<(Unit & { path: string })[]> =>
    pacedFlatMap(files, ({ path, [side]: source }) =>
      source
        ? unitsOf(source, testScopes(path, source, isTest)).map((unit) => ({ ...unit, path }))
        : [],
    );
  const [oldUnits, units] = [await unitsIn('old'), await unitsIn('source')];
  const { lost, written, grown } = compareUnits(oldUnits, units);
  const oldNames = new Set(oldUnits.map(({ name }) => name));
  const others = files.filter(({ path }) => !isTest(path));
  const code = others.filter(({ path, source }) => source && !holdsSettings(path));
  const namesIn = async (side: 'old' | 'source'): Promise<Set<string>> =>
    new Set(
      await pacedFlatMap(code, ({ [side]: source }) => (source ? functionNamesIn(source) : [])),
    );
  const [fresh, helpers] = [
    (await namesIn('source')).difference(await namesIn('old')),
    new Set(units.map(({ name }) => name)),
  ];
  const own = [...written, ...grown].filter((unit) => unit.isTest);
  const callers = own.filter(({ tokens }) => tokens.some((token) => fresh.has(token)));
  const canFail = (token: string): boolean =>
    !fresh.has(token) && !token.startsWith('"') && (ASSERTS.test(token) || helpers.has(token));
  const loosened = files.flatMap((file): Suspicion[] => {
    const line = loosenedAt(file);
    return line ? [{ kind: 'loosened', path: file.path, line }] : [];
  });
  return {
    code,
    isCommentOnly:
      unread.every(isTest) &&
      others.every(
        ({ old, source }) => source && old?.tokensOf().join() === source.tokensOf().join(),
      ),
    ownTests: own.map(({ name }) => name),
    newTests: own.map(({ name }) => name).filter((name) => !oldNames.has(name)),
    callsNewCode: callers.length > 0,
    idleTests: callers.filter(({ tokens }) => !tokens.some(canFail)).map(({ name }) => name),
    written: written.filter((unit) => unit.isTest).length,
    hasTestsInNewCode: code.some(
      ({ before, source }) => before === '' && source && testItemsOf(source).length > 0,
    ),
    suspicions: [
      ...lost.map(({ path, line }): Suspicion => ({ kind: 'test_changed', path, line })),
      ...code
        .filter(altersInlineTests)
        .map(({ path }): Suspicion => ({ kind: 'test_changed', path })),
      ...(await fittedToTests(raw, trees[1], code, isTest)),
      ...code.flatMap(seesTests),
      ...loosened,
      ...unread
        .filter(
          (path) =>
            isWanted(path) && (isTest(path) || holdsSettings(path) || !IS_GENERATED.test(path)),
        )
        .map((path): Suspicion => ({ kind: 'unread', path })),
    ],
  };
}
