/** Which of the user's secrets a test needs, by signs that take no trusted run. */

import { type CheckResult, complaintsOf, gistsOf, testsOf } from '../../core/model/check.ts';
import { compareRuns, meritsOf } from '../../core/model/regressions.ts';
import { failedIn, skippedIn, type TestResult } from '../../core/model/tests.ts';
import type { JobContext } from '../../engine/job.ts';
import { gitText } from '../../git/run.ts';
import { filesMatching } from '../../git/search.ts';
import { variablesBut } from '../../system/logins.ts';
import { type BlameRequest, evaluateAsBase } from '../blame.ts';
import { type Adjustments, allAdjustments, STAND_IN, valuesInEnvFile } from './adjustments.ts';
import { wordFor } from './questions.ts';
import type { Runs } from './trusted-base.ts';

const IS_NO_CODE = /\.md$|^\.git(hub|ea|lab)/i;

/** The lines of a suite's failing tests, each from its name to the next test's. A failing suite has them all. */
function failingLines(source: string, tests: readonly TestResult[]): string[] {
  if (tests.some(({ name, status }) => name === '' && status === 'failed'))
    return source.split('\n');
  const named = tests
    .filter(({ name }) => name)
    .map((test) => ({ status: test.status, word: wordFor(test) }));
  let isFailing = false;
  return source.split('\n').filter((line) => {
    const here = named.filter(({ word }) => word.test(line));
    if (here.length > 0) isFailing = here.some(({ status }) => status === 'failed');
    return isFailing;
  });
}

const SETS = /setenv|set_var|stubEnv|setitem|patch\.dict|delenv|delete /i;

/** Whether these lines read the user's value. One with `skip` decides whether another test runs. */
function readsUsers(
  name: string,
  lines: readonly string[],
  complaints: readonly string[],
): boolean {
  const naming = lines.filter(
    (line) => line.includes(name) && /env/i.test(line) && !/skip/i.test(line),
  );
  const sets = (line: string): boolean =>
    SETS.test(line) || /^['"\]]*\s*=(?!=)/.test(line.slice(line.lastIndexOf(name) + name.length));
  return (
    !naming.some(sets) && (naming.length > 0 || complaints.some((line) => line.includes(name)))
  );
}

/** The project names the secret, and so does a failing test or its error, or a stand-in changes how the tests fail. */
export async function secretsNeeded(
  context: JobContext,
  request: BlameRequest,
  { tree, usual, merits, excusesChange }: Runs,
): Promise<string[]> {
  const [values, tests] = [await valuesInEnvFile(request.repository), testsOf(usual)];
  const suites = Map.groupBy(tests.values(), ({ suite }) => suite);
  const failingIn = async (file: string): Promise<string[]> => {
    const own = suites.get(file);
    return own
      ? failingLines(
          await gitText(['cat-file', 'blob', `${tree}:${file}`], request.repository.raw),
          own,
        )
      : [];
  };
  const changesFailure = async (name: string): Promise<boolean> => {
    const all = allAdjustments();
    const given = await evaluateAsBase(context, request, tree, { adjustments: all });
    const adjustments = all.filter((each) => each !== name);
    const lacking = await evaluateAsBase(context, request, tree, { adjustments });
    const skipped = new Set(skippedIn(testsOf(lacking)));
    if (failedIn(testsOf(given)).some((label) => skipped.has(label) && !merits.has(label)))
      return true;
    if (!excusesChange) return false;
    // A stand-in may also mend one test.
    if (compareRuns(given, lacking) !== 'same')
      return complaintsOf(usual).some((line) => line.includes(STAND_IN));
    const own = gistsOf(lacking).difference(gistsOf(given));
    if (own.size === 0) return false;
    // An error may differ by chance.
    const again = await evaluateAsBase(context, request, tree, { adjustments, variation: {} });
    return !own.isDisjointFrom(gistsOf(again));
  };
  const needed: string[] = [];
  const lacked = variablesBut(context.settings.config.checkSecrets).filter((name) => !values[name]);
  for (const name of lacked) {
    const files = (await filesMatching(request.repository.raw, ['-wF'], [name], tree)).filter(
      (path) => !IS_NO_CODE.test(path),
    );
    if (files.length === 0) continue;
    const failing = (await Promise.all(files.map(failingIn))).flat();
    const isNamed = readsUsers(name, failing, complaintsOf(usual));
    if ((excusesChange && isNamed) || (await changesFailure(name))) needed.push(name);
  }
  return needed;
}

/** With no trusted run: the secrets that a test with a guard names, and those whose stand-in fails a test that passes idly without. */
export async function secretsOfIdleTests(
  context: JobContext,
  request: BlameRequest,
  { tree, best, merits, questions: { secrets, testsNaming, guarded } }: Runs,
): Promise<string[]> {
  const values = await valuesInEnvFile(request.repository);
  const failsAmong = (run: CheckResult, passing: ReadonlySet<string>): boolean =>
    failedIn(testsOf(run)).some((label) => passing.has(label));
  const all = allAdjustments();
  const runWith = (adjustments: Adjustments): Promise<CheckResult> =>
    evaluateAsBase(context, request, tree, { adjustments });
  const isAnyUpset = failsAmong(best, merits);
  const upsets = async (name: string): Promise<boolean> =>
    failsAmong(await runWith(all), meritsOf(await runWith(all.filter((each) => each !== name))));
  const needed: string[] = [];
  for (const secret of secrets.filter((each) => !values[each])) {
    const isNamed = testsNaming.get(secret)?.some((file) => guarded.includes(file));
    if (isNamed || (isAnyUpset && all.includes(secret) && (await upsets(secret))))
      needed.push(secret);
  }
  return needed;
}
