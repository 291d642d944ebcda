/**
 * Facts that code records for later conversations. They are built from the parent's words and from
 * what code observed, never from a child's.
 */

import type { Lesson } from '../../contract/records.ts';
import { sequelOf } from '../model/stage.ts';
import { stageOf, type Task } from '../model/task.ts';
import { viewOf } from '../stages/views.ts';
import { head } from './excerpt.ts';

/** Call when a stage has just passed. There is a fact only if that gate last sent the work back. */
export function factFrom(task: Task): Lesson | undefined {
  const passed = stageOf(task);
  const before = task.attempts
    .flatMap(({ stages }) => stages)
    .filter((stage) => stage.kind === passed.kind && stage !== passed)
    .findLast((stage) => sequelOf(stage) === 'next' || sequelOf(stage) === 'rework');
  const what = before && sequelOf(before) === 'rework' && viewOf(passed).fact?.(task, before);
  if (!what) return undefined;
  const paths = task.writes ? ` (in ${head(task.writes.join(', '), 80)})` : '';
  const subject = `"${head(task.prompt.replace(/\s+/g, ' '), 200)}"${paths}`;
  return {
    layer: 'fact',
    text: `For ${subject}, ${what}`,
    about: `${subject} ${task.gates.check ?? ''}`,
  };
}
