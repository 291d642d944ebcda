/** A test's name is a child's words, so it becomes one short line of plain text. */

import { hash } from 'node:crypto';
import { LIMITS } from '../../core/limits.ts';
import type { TestResult } from '../../core/model/tests.ts';
import { withoutColours } from '../../core/text/colours.ts';
import { head } from '../../core/text/excerpt.ts';

function labelOf({ suite, name }: TestResult): string {
  const whole = [suite.replace(/^\.(\/|$)/, ''), name].filter(Boolean).join(' > ');
  const shown = withoutColours(head(whole, LIMITS.testName))
    .toWellFormed()
    .replace(/[\p{Cc}\p{Cf}\p{Zl}\p{Zp}]/gu, ' ');
  // Two names that look the same must still be two tests.
  return shown === whole ? whole : `${shown} #${hash('sha256', whole).slice(0, 6)}`;
}

/** For the results of one runner, in its order. Those that share a name are numbered. */
export function labelled(results: readonly TestResult[]): [string, TestResult][] {
  const counts = new Map<string, number>();
  return results.map((test) => {
    const label = labelOf(test);
    const count = (counts.get(label) ?? 0) + 1;
    counts.set(label, count);
    return [
      count === 1 ? label : `${label} (${count})`,
      { ...test, name: head(test.name, LIMITS.testName) },
    ];
  });
}
