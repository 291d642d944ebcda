/**
 * Facts that code records for later conversations. They are built from the parent's words and from
 * what code observed, never from a child's.
 */

import type { Lesson } from '../events.ts';
import { NOT_RUN, type Task } from '../task.ts';
import { head } from './excerpt.ts';

export function factsFrom(task: Task): Lesson[] {
  if (task.lent) return [];
  const paths = task.writes ? ` (in ${head(task.writes.join(', '), 80)})` : '';
  const subject = `"${head(task.prompt.replace(/\s+/g, ' '), 200)}"${paths}`;
  const failure = task.checks.findLast(({ passed, ending }) => !passed && ending !== NOT_RUN);
  const blocked = task.reviews.some(({ verdict }) => verdict === 'blocked');
  return [
    failure &&
      `For ${subject}, the check \`${head(task.check ?? '', 150)}\` failed (${failure.ending}) ` +
        'and passed only after rework. Run it before reporting.',
    blocked && `For ${subject}, a review found a blocking fault, which took rework to clear.`,
  ].flatMap((text) =>
    text ? [{ layer: 'fact', text, about: `${subject} ${task.check ?? ''}` }] : [],
  );
}
