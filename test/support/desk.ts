/** One parent's commands, decided by the core and committed to a real ledger. No host takes part. */

import assert from 'node:assert/strict';
import { join } from 'node:path';
import { asParentId, asTaskId } from '../../lib/contract/vocabulary.ts';
import { type Board, emptyBoard, openTasks } from '../../lib/core/board.ts';
import { dispatch } from '../../lib/core/commands/dispatch.ts';
import { advanceReview, submitReview } from '../../lib/core/commands/gates.ts';
import { endRun, startRun } from '../../lib/core/commands/runs.ts';
import { type Command, Draft, type Rules } from '../../lib/core/draft.ts';
import { confirm, offer } from '../../lib/core/letters.ts';
import { nextToStart, queue } from '../../lib/core/schedule.ts';
import { Database } from '../../lib/store/database.ts';
import { Ledger } from '../../lib/store/ledger.ts';
import { scratch } from '../../testkit/install.ts';

export const openLedger = (directory = scratch('ledger')) =>
  new Ledger(new Database(join(directory, 'ledger.db'), assert.fail));

export const ORIGIN = { batch: 'step-1', workspace: '/workspace' };

export const order = (more: object = {}) =>
  ({
    ...{ agent: 'explore', access: 'read', prompt: 'Do it', priority: 'normal' },
    ...{ purpose: { kind: 'work' }, after: [], review: 'none' },
    ...more,
  }) as Parameters<typeof dispatch>[2];

let parents = 0;

export class Desk {
  readonly ledger: Ledger;
  readonly rules: Rules;
  board: Board = emptyBoard(asParentId(`parent-${++parents}`));
  now = 1_000;

  constructor(ledger: Ledger, rules: Partial<Rules> = {}) {
    this.ledger = ledger;
    this.rules = { slots: 4, maxRework: 2, maxDispatches: 1000, lessons: true, ...rules };
  }

  draft() {
    const recall = (key) => this.ledger.recall(this.board.parentId, key);
    return new Draft(this.board, { now: this.now, rules: this.rules, recall });
  }

  execute<Result>(command: Command<Result>): Result {
    const draft = this.draft();
    const result = command(draft);
    if (draft.hasChanged) {
      const change = draft.change();
      this.ledger.commit(change, undefined, undefined);
      this.board = change.after;
    }
    return result;
  }

  get open() {
    return openTasks(this.board);
  }

  task(id: string) {
    return this.draft().task(id);
  }

  dispatch(id: string | undefined, more: object = {}, origin = ORIGIN) {
    return this.execute((draft) => dispatch(draft, origin, order({ id, ...more })));
  }

  /** Starts the task that is next in the queue, if one may start, and returns its id. */
  startNext(lessons: string[] = []) {
    const task = nextToStart(this.board, this.rules, this.now);
    if (task) this.execute((draft) => startRun(draft, task.id, lessons));
    return task?.id;
  }

  startAll() {
    const started: string[] = [];
    for (let id = this.startNext(); id; id = this.startNext()) started.push(id);
    return started;
  }

  /** Delivers what waits for a task's child, or without an id for the parent. */
  read(id?: string) {
    const reader = id === undefined ? undefined : asTaskId(id);
    const messageId = `message-${this.board.head.revision}`;
    const text = this.execute((draft) => offer(draft, reader, messageId));
    this.execute((draft) => confirm(draft, reader, messageId));
    return text ?? '';
  }

  /** The child reads its mail, and ends its run so. */
  finish(id: string, ending: Parameters<typeof endRun>[2] = { kind: 'completed', text: 'Done.' }) {
    this.read(id);
    const ref = { id: asTaskId(id), run: this.task(id).runs.length };
    this.execute((draft) => endRun(draft, ref, ending));
  }

  /** Takes a task that is in a single review through it, with one finding of each given kind. */
  review(id: string, kinds: string[]) {
    const advance = () => this.execute((draft) => advanceReview(draft, asTaskId(id), undefined));
    const findings = kinds.map((kind) => ({
      kind,
      location: 'a',
      issue: kind,
      confidence: 'high',
    }));
    advance();
    const reviewer = this.startNext();
    this.execute((draft) => submitReview(draft, reviewer, findings));
    this.finish(reviewer);
    advance();
  }

  /** Why each queued task waits. */
  get waits() {
    const queued = [...queue(this.board, this.rules, this.now)];
    return Object.fromEntries(queued.map(([task, wait]) => [task.id, wait.kind]));
  }
}
