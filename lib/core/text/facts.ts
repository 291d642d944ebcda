/**
 * Facts that code records for later conversations. They are built from the parent's words and from
 * what code observed, never from a child's.
 */

import type { Lesson } from '../events.ts';
import { NOT_RUN, type Task } from '../task.ts';
import { head } from './excerpt.ts';

function fact(task: Task, what: string): Lesson {
  const paths = task.writes ? ` (in ${head(task.writes.join(', '), 80)})` : '';
  const subject = `"${head(task.prompt.replace(/\s+/g, ' '), 200)}"${paths}`;
  return {
    layer: 'fact',
    text: `For ${subject}, ${what}`,
    about: `${subject} ${task.check ?? ''}`,
  };
}

/** Call when the task's check has just passed. */
export function checkFact(task: Task): Lesson | undefined {
  const before = task.checks.filter(({ ending }) => ending !== NOT_RUN).at(-2);
  if (!before || before.passed) return undefined;
  return fact(
    task,
    `the check \`${head(task.check ?? '', 150)}\` failed (${before.ending}) ` +
      'and passed only after rework. Run it before reporting.',
  );
}

/** Call when the task's review has just passed. */
export function reviewFact(task: Task): Lesson | undefined {
  const before = task.reviews.filter(({ verdict }) => verdict !== 'incomplete').at(-2);
  if (before?.verdict !== 'blocked') return undefined;
  return fact(task, 'a review blocked the work, and passed it only after rework.');
}
