/** One parent's commands, decided by the core and committed to a real ledger. No host takes part. */

import assert from 'node:assert/strict';
import { join } from 'node:path';
import type { Admitted } from '../../lib/app/dispatch.ts';
import { enqueue } from '../../lib/app/dispatch.ts';
import { submitFindings } from '../../lib/app/review.ts';
import { asParentId, asTaskId } from '../../lib/contract/vocabulary.ts';
import { type Command, Draft, type Rules } from '../../lib/core/draft.ts';
import { confirm, offer } from '../../lib/core/inbox.ts';
import { type Board, emptyBoard, openTasks } from '../../lib/core/model/board.ts';
import { refOf } from '../../lib/core/model/task.ts';
import { nextToStart, queue } from '../../lib/core/schedule.ts';
import { endCheck } from '../../lib/core/stages/check.ts';
import { advanceReview } from '../../lib/core/stages/review.ts';
import { endRun, startRun } from '../../lib/core/stages/work.ts';
import { detailOf } from '../../lib/core/views.ts';
import { Warnings } from '../../lib/core/warnings.ts';
import { listChanges } from '../../lib/in-place/changes.ts';
import { Ledger } from '../../lib/store/ledger.ts';
import { openDatabase } from '../../lib/store/open.ts';
import { scratch } from '../../testkit/install.ts';

export function openLedger(directory = scratch('ledger')) {
  const warnings = new Warnings(assert.fail);
  return new Ledger(openDatabase(join(directory, 'ledger.db'), warnings), warnings);
}

export const ORIGIN = { plan: 'step-1', workspace: '/workspace' };

/** An admitted request. As in `go_work`, `check` and `review` stand beside the other arguments. */
export const order = ({ check, review = 'none', ...more }: Record<string, unknown> = {}) =>
  ({
    ...{ agent: 'explore', access: 'read', prompt: 'Do it', priority: 'normal' },
    ...{ kind: 'work', after: [], gates: { check, review } },
    ...more,
  }) as Admitted;

/** A diff of one page, as the review job hands it to the core. */
export const shownDiff = (opening: string, ...files: string[]) => ({
  ...{ files, opening },
  paged: { spans: [], pages: [files], opaque: [] },
});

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
    const recallPlan = (id) => this.ledger.recallPlan(this.board.parentId, id);
    return new Draft(this.board, { now: this.now, rules: this.rules, recall, recallPlan });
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

  /** The task as the RPC shows it. */
  view(id: string) {
    return detailOf(this.task(id));
  }

  /** The stage that the task is in. */
  ref(id: string) {
    return refOf(this.task(id));
  }

  dispatch(id: string | undefined, more: object = {}, origin = ORIGIN) {
    return this.execute((draft) => enqueue(draft, origin, order({ id, ...more })));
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

  /** The child reads its notices, and ends its run so. */
  finish(id: string, ending: Parameters<typeof endRun>[2] = { kind: 'completed', text: 'Done.' }) {
    this.read(id);
    this.execute((draft) => endRun(draft, this.ref(id), ending));
  }

  /** Records that the task's run has changed these files. */
  changes(id: string, files: string[]) {
    const attempt = this.task(id).attempts.length - 1;
    this.execute((draft) => {
      draft.emit({ type: 'workspace_marked', id: asTaskId(id), mark: 'before' });
      listChanges(draft, asTaskId(id), { attempt, files, tip: 'after' });
    });
  }

  /** Ends the check that the task is in. */
  check(id: string, exitCode: number, output = '') {
    const result = { exitCode, ending: `exit code ${exitCode}`, output };
    this.execute((draft) => endCheck(draft, this.ref(id), result));
  }

  /** Takes a task that is in a single review through it, with one finding of each given kind. */
  review(id: string, kinds: string[]) {
    const advance = () =>
      this.execute((draft) => advanceReview(draft, this.ref(id), shownDiff('')));
    const findings = kinds.map((kind) => ({
      kind,
      location: 'a',
      issue: kind,
      confidence: 'high',
    }));
    advance();
    const reviewer = this.startNext();
    this.execute((draft) => submitFindings(draft, reviewer, findings));
    this.finish(reviewer);
    advance();
  }

  /** Why each queued task waits. */
  get waits() {
    const queued = [...queue(this.board, this.rules, this.now)];
    return Object.fromEntries(queued.map(([task, wait]) => [task.id, wait.kind]));
  }
}
