/** Parses the JSON that rows hold. A row that fails is an answer, not an exception. */

import { z } from 'zod';
import { type Data, planSchema } from '../contract/records.ts';
import { endedPreviewSchema } from '../contract/views.ts';
import { keyOf } from '../contract/vocabulary.ts';
import { brokenInvariant } from '../core/invariants.ts';
import { headSchema } from '../core/model/board.ts';
import { noticeSchema } from '../core/model/notice.ts';
import { isOpen, type Task, taskSchema } from '../core/model/task.ts';
import { quote } from '../core/refusal.ts';

/** Why a row cannot be used. It never quotes the row's text, which a child may have written. */
export class Unreadable {
  readonly problem: string;

  constructor(problem: string) {
    this.problem = problem;
  }
}

type Reader<Value> = (json: string | null) => Value | Unreadable;

export function firstIssueOf(error: z.ZodError | undefined): Unreadable {
  const path = error?.issues[0]?.path.join('.');
  return new Unreadable(path ? `its field ${quote(path)} is missing or wrong` : 'it is no record');
}

/** The value is checked and not copied, so a stored schema must have no defaults or transforms. */
export function readerOf<Schema extends z.ZodType>(schema: Schema): Reader<Data<Schema>> {
  // Compiled at first use, so that loading the plugin does not pay for it.
  let compiled: Schema | undefined;
  return (json) => {
    let value: unknown;
    try {
      value = JSON.parse(json ?? '');
    } catch {
      return new Unreadable('its JSON is cut short or malformed');
    }
    compiled ??= z.compile(schema);
    if (z.validate(compiled, value)) return value as Data<Schema>;
    return firstIssueOf(schema.safeParse(value).error);
  };
}

export const readable = <Value>(value: Value | Unreadable): Value | undefined =>
  value instanceof Unreadable ? undefined : value;

/** A row must also agree with the columns by which it is found. */
export const agreeing = <Value>(
  value: Value | Unreadable,
  agrees: (value: Value) => boolean,
): Value | Unreadable =>
  value instanceof Unreadable || agrees(value)
    ? value
    : new Unreadable("its JSON disagrees with the row's other columns");

export const readHead = readerOf(headSchema);
export const readPlan = readerOf(planSchema);
export const readNotice = readerOf(noticeSchema);
export const readPreview = readerOf(endedPreviewSchema);
const readTaskBody = readerOf(taskSchema);

export interface TaskRow {
  readonly key: string;
  /** The revision at which the task finished, which orders its parent's history. */
  readonly ended: number | null;
  readonly body: string;
}

export function readTask({ key, ended, body }: TaskRow): Task | Unreadable {
  const task = agreeing(
    readTaskBody(body),
    (each) => keyOf(each.id) === key && isOpen(each) === (ended === null),
  );
  const broken = task instanceof Unreadable ? undefined : brokenInvariant(task);
  return broken ? new Unreadable(`it breaks the rule that ${broken}`) : task;
}
