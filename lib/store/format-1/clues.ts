import type { ParentId } from '../../contract/vocabulary.ts';
import type { Clue } from '../damage/salvage.ts';
import type { Database } from '../database.ts';
import { oldEventsOf, taskIdOf } from './journal.ts';
import { specFrom } from './records.ts';
import type { OldEvent } from './shapes.ts';

function clueIn(event: OldEvent): Omit<Clue, 'id'> {
  switch (event.type) {
    case 'task_added':
      return { spec: specFrom(event.spec), plan: event.batch, createdAt: event.at };
    case 'task_imported': {
      const { batch: plan, createdAt, childId, result: report } = event.task;
      return { spec: specFrom(event.task), plan, createdAt, childId, report };
    }
    case 'task_reopened':
      return { plan: event.batch };
    case 'child_bound':
      return { childId: event.childId };
    case 'run_ended':
      return { report: event.text };
    default:
      return {};
  }
}

/** What the format-1 journal knows of each task, for when a task's own row cannot be read. */
export const cluesInFormat1 = (db: Database, parentId: ParentId): Clue[] =>
  oldEventsOf(db, parentId).map((event) => ({ id: taskIdOf(event), ...clueIn(event) }));
