/** What the journal still knows of a task whose own row cannot be read. */

import { z } from 'zod';
import { childIdSchema } from '../../contract/records.ts';
import { type ChildId, keyOf, type ParentId } from '../../contract/vocabulary.ts';
import { type TaskSpec, taskSpecSchema } from '../../core/model/spec.ts';
import type { Database } from '../database.ts';
import { cluesInFormat1 } from '../format-1/clues.ts';
import { readJournal } from '../journal.ts';

export interface Salvage {
  readonly spec?: TaskSpec;
  readonly createdAt?: number;
  readonly plan?: string;
  readonly childId?: ChildId;
  readonly report?: string;
}

/** What one event says of the task that it names. */
export interface Clue extends Salvage {
  readonly id: string;
}

const telling = z
  .object({
    id: z.string(),
    spec: taskSpecSchema,
    task: taskSpecSchema,
    plan: z.string(),
    childId: childIdSchema,
    report: z.string(),
  })
  .partial();

const clues = (db: Database, parentId: ParentId): Clue[] =>
  readJournal(db, parentId).flatMap(({ at, event }) => {
    const { task, spec = task, id = spec?.id, ...rest } = telling.safeParse(event).data ?? {};
    return id ? { ...rest, id, spec, createdAt: at } : [];
  });

/** Reads the parent's whole journal, once for any number of tasks. Maps each task's key. */
export function salvage(db: Database, parentId: ParentId): ReadonlyMap<string, Salvage> {
  const known = new Map<string, Salvage>();
  for (const clue of [...cluesInFormat1(db, parentId), ...clues(db, parentId)]) {
    const earlier = known.get(keyOf(clue.id));
    known.set(keyOf(clue.id), {
      spec: earlier?.spec ?? clue.spec,
      createdAt: earlier?.createdAt ?? clue.createdAt,
      plan: clue.plan ?? earlier?.plan,
      childId: clue.childId ?? earlier?.childId,
      report: clue.report ?? earlier?.report,
    });
  }
  return known;
}
