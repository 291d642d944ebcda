/** Each parent's events, in one row for each command. No decision depends on them. */

import { z } from 'zod';
import type { ParentId } from '../contract/vocabulary.ts';
import type { Change } from '../core/draft.ts';
import type { Event, TimedEvent } from '../core/events.ts';
import type { Database } from './database.ts';
import { readable, readerOf } from './rows.ts';

const readEvents = readerOf(z.array(z.looseObject({ type: z.string() })));

/** A command's events share their time. The row has the revision that the last one led to. */
export function appendToJournal(db: Database, { after, events }: Change): void {
  const [first] = events;
  if (!first) return;
  const body = JSON.stringify(events.map(({ event }) => event));
  const sql = 'INSERT INTO events VALUES (?, ?, ?, ?)';
  db.run(sql, after.parentId, after.head.revision, first.at, body);
}

/** Leaves out a row that is no list of events, and does not check an event's fields. */
export function readJournal(db: Database, parentId: ParentId): TimedEvent[] {
  const sql = 'SELECT at, body FROM events WHERE parent_id = ? ORDER BY revision';
  return db
    .all<{ at: number; body: string }>(sql, parentId)
    .flatMap(({ at, body }) =>
      (readable(readEvents(body)) ?? []).map((event) => ({ at, event: event as Event })),
    );
}
