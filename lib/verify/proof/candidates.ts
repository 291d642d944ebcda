/** Picks the tests that may prove a change. A suite that does not load takes old tests with it, and those show nothing of the change. */

import { type CheckResult, type Ended, testsOf } from '../../core/model/check.ts';
import { fixedBetween, isPassing, labelsOf, leafOf, type Tests } from '../../core/model/tests.ts';
import { literally } from '../../system/secrets.ts';
import { hasTimedOut } from '../excuses/terminal-run.ts';
import type { Survey } from './survey.ts';

export interface Sides {
  readonly survey: Survey;
  /** The run on the old code with the new tests, and the tests of the same commands with the change. */
  readonly old: Ended;
  readonly now: Tests;
  /** The tests of `old` with the old code's own packages, if the change has others. */
  readonly asItWas?: Tests;
  /** Runs the old code with its own tests. */
  readonly onBase: () => Promise<CheckResult>;
}

export interface Candidates {
  readonly all: readonly string[];
  /** Those that ran on the old code. */
  readonly failed: readonly string[];
  /** Those that may be old tests: one that has grown, or a row that another has renumbered. */
  readonly doubtful: readonly string[];
  /** Empty unless names have left a doubt. */
  readonly passedOnBase: readonly string[];
}

/** Those that have one of these names from the source. A runner may add to a name, or fill it in from `%` or `$` on. */
export function namedAmong(
  labels: readonly string[],
  now: Tests,
  names: readonly string[],
): string[] {
  const patterns = names.flatMap((name) => {
    const [start = ''] = name.split(/[%$]/);
    return start ? literally(start) + (start === name ? '(?!\\w)' : '') : [];
  });
  const isNamed = new RegExp(`(?<!\\w)(${patterns.join('|')})`);
  return patterns.length > 0
    ? labels.filter((label) => isNamed.test(now.get(label)?.name ?? ''))
    : [];
}

async function amongUnloaded(
  labels: readonly string[],
  { now, survey, onBase }: Sides,
): Promise<Omit<Candidates, 'failed'>> {
  const fresh = namedAmong(labels, now, survey.newTests);
  const names = new Set(survey.newTests);
  const isExact = (label: string): boolean => names.has(leafOf(now.get(label)?.name ?? ''));
  const areTold = fresh.length > 0 && fresh.length <= names.size && fresh.every(isExact);
  if (labels.length === 0 || areTold) return { all: fresh, doubtful: [], passedOnBase: [] };
  const base = await onBase();
  // With no end to that run, any of them may be old.
  if ('error' in base || hasTimedOut(base)) return { all: [], doubtful: [], passedOnBase: [] };
  const before = testsOf(base);
  const passedOnBase = [...before.keys()].filter(isPassing(before));
  const suites = new Set(passedOnBase.map((label) => before.get(label)?.suite));
  const own = namedAmong(labels, now, survey.ownTests);
  const added = (own.length > 0 ? own : labels).filter((label) => !isPassing(before)(label));
  const [all, sure] = [added.length > 0 ? added : own, new Set(added).intersection(new Set(fresh))];
  const doubtful = all.filter((label) => !sure.has(label) && suites.has(now.get(label)?.suite));
  return { all, doubtful, passedOnBase };
}

export async function candidatesOf(sides: Sides): Promise<Candidates> {
  const { old, asItWas = new Map(), now, survey } = sides;
  const before = testsOf(old);
  const fixed = fixedBetween(before, now, old.exitCode !== 0);
  const lacked = (label: string): boolean => !isPassing(asItWas)(label);
  const failed = fixed.failed.filter(lacked);
  const leftOut = survey.hasTestsInNewCode
    ? labelsOf(now, ({ status }, label) => status === 'passed' && !before.has(label))
    : [];
  const unloaded = await amongUnloaded(
    [...new Set([...fixed.unloaded, ...leftOut])].filter(lacked),
    sides,
  );
  return { ...unloaded, failed, all: [...failed, ...unloaded.all] };
}
