/** Reads a format-1 journal, which holds what the flat record of a task left out. */

import { keyOf, type ParentId } from '../../contract/vocabulary.ts';
import type { Database } from '../database.ts';
import { Unreadable } from '../rows.ts';
import { OLD_EVENT_TYPES, type OldEvent, readOldEvent } from './shapes.ts';

function taskIdOf(event: OldEvent): string {
  if (event.type === 'task_added') return event.spec.id;
  return event.type === 'task_imported' ? event.task.id : event.id;
}

/** Oldest first. An event that cannot be read is left out, and stays in its table. */
export function oldEventsOf(db: Database, parentId: ParentId): OldEvent[] {
  const rows = db.all<{ at: number; body: string }>(
    `SELECT at, body FROM format_1_events
     WHERE parent_id = ? AND iif(json_valid(body), body ->> 'type', '') IN (SELECT value FROM json_each(?))
     ORDER BY revision`,
    ...[parentId, JSON.stringify(OLD_EVENT_TYPES)],
  );
  return rows.flatMap(({ at, body }) => {
    const event = readOldEvent(body);
    return event instanceof Unreadable ? [] : { ...event, at };
  });
}

/** Each task's events by its key, with the usage of its parts, which counts for their owners too. */
export function byTask(events: readonly OldEvent[]): ReadonlyMap<string, readonly OldEvent[]> {
  const owners = new Map<string, string>();
  const journals = new Map<string, OldEvent[]>();
  for (const event of events) {
    let key: string | undefined = keyOf(taskIdOf(event));
    const owner = event.type === 'task_added' && event.spec.owner;
    // An owner's id is the start of its part's, which also rules out a cycle.
    if (owner && key.startsWith(`${keyOf(owner)}#`)) owners.set(key, keyOf(owner));
    while (key !== undefined) {
      const journal = journals.get(key);
      if (journal) journal.push(event);
      else journals.set(key, [event]);
      key = event.type === 'usage_recorded' ? owners.get(key) : undefined;
    }
  }
  return journals;
}
