/** Random moves of a parent, its user, its children and an unreliable host, against the real core. */

import assert from 'node:assert/strict';
import fc from 'fast-check';
import { asChildId, type TaskId } from '../../lib/contract/vocabulary.ts';
import { cancel } from '../../lib/core/commands/cancel.ts';
import { continueTask } from '../../lib/core/commands/continue.ts';
import { addPart, countDispatch } from '../../lib/core/commands/dispatch.ts';
import {
  advanceReview,
  endCheck,
  needsConducting,
  watchCheck,
} from '../../lib/core/commands/gates.ts';
import { askHelp, forward } from '../../lib/core/commands/help.ts';
import { deleteNote, postNote } from '../../lib/core/commands/notes.ts';
import { charge } from '../../lib/core/commands/outcome.ts';
import { cutOff, recover } from '../../lib/core/commands/recovery.ts';
import { beforeRequest, endRun, type RunRef } from '../../lib/core/commands/runs.ts';
import * as user from '../../lib/core/commands/user.ts';
import type { Draft } from '../../lib/core/draft.ts';
import { confirm, offer } from '../../lib/core/letters.ts';
import type { Letter, Task } from '../../lib/core/task.ts';
import { finishReview, partsOf, saveMemo, submitFindings } from '../../lib/review/commands.ts';
import { conclude, nextStep } from '../../lib/review/progress.ts';
import { writeReport } from '../../lib/review/report.ts';
import { Desk, ORIGIN } from '../support/desk.ts';

/** Takes one of the items. The dice come from the generator, so that a seed repeats a run. */
export type Pick = <Item>(items: readonly Item[]) => Item;

export function picker(dice: number): Pick {
  let state = dice;
  return (items) => {
    state = (Math.imul(state, 1_103_515_245) + 12_345) >>> 0;
    return items[(state >>> 16) % items.length];
  };
}

const SCOPES = [undefined, ['a'], ['a'], ['a/x'], ['A/X'], ['a/y'], ['ab'], ['b', 'a/y']];

const DONE = { kind: 'completed', text: 'Done.' } as const;
const ENDINGS = [
  ...Array(8).fill(DONE),
  { kind: 'completed', text: ' ' },
  ...['start_failed', 'model_error', 'stalled', 'disposed'].map((kind) => ({ kind, reason: kind })),
];

const finding = (kind) => ({ kind, location: 'a:1', issue: 'Wrong.', confidence: 'high' }) as const;
const checked = (passed: boolean) => ({
  record: { passed, exitCode: passed ? 0 : 1, ending: 'an exit code', output: '' },
});

const PLAN = {
  ...{ tags: [], coverage: [], gaps: [] },
  seats: ['correctness', 'tests'].map((name) => ({ name, host: name, extensions: [], share: 0 })),
};

/** A deep review's next step as its job takes it, with a fixed plan in place of git. */
function conductDeep(draft: Draft, review: Task) {
  if (!needsConducting(draft, review)) return;
  if (!review.memo) saveMemo(draft, review.id, { target: {}, plan: PLAN });
  const parts = partsOf(draft, review);
  const step = nextStep(PLAN, parts);
  const add = (name: string, leads?: number) => {
    const purpose = { kind: 'reviewer', leads } as const;
    addPart(draft, review.id, { name, purpose, agent: 'oracle', access: 'read', prompt: 'Review' });
  };
  if (step.kind === 'review') for (const { name } of step.seats) add(name);
  else if (step.kind === 'lead') add('lead', step.reported.length);
  else finishReview(draft, review.id, writeReport({}, PLAN, conclude(PLAN, parts)));
}

export class Parent extends Desk {
  /** Every run that ever began, so that a report may come for one that is long over. */
  readonly runs: RunRef[] = [];
  readonly ids: TaskId[] = [];
  /** The letters in each reader's session log, and the answers to the parent's own cancellations. */
  readonly logs = new Map<TaskId | undefined, Letter[]>();
  readonly accounts: string[] = [];
  /** Messages that reached a log, whether or not the ledger has heard so. */
  readonly #logged = new Set<string>();
  #steps = 0;

  get origin() {
    return { ...ORIGIN, batch: `step-${this.#steps}` };
  }

  inState(status: string) {
    return this.open.filter((task) => task.status === status);
  }

  get running(): RunRef[] {
    return this.inState('running').map(({ id, runs }) => ({ id, run: runs.length }));
  }

  start() {
    const started = this.startNext();
    const ref = this.running.find(({ id }) => id === started);
    if (ref) this.runs.push(ref);
    return started;
  }

  /** One step of an agent, as the host's adapter takes it: reconcile, offer, log, confirm. */
  deliver(reader: TaskId | undefined, fate = 'confirmed') {
    const waiting = () => (reader ? this.task(reader).mail : this.board.notices);
    for (const { offeredAs } of waiting()) {
      if (this.#logged.has(offeredAs)) this.execute((draft) => confirm(draft, reader, offeredAs));
    }
    if (!reader) this.#steps += 1;
    const messageId = `message-${this.board.head.revision}`;
    if (!this.execute((draft) => offer(draft, reader, messageId)) || fate === 'rejected') return;
    this.#logged.add(messageId);
    this.logs.set(reader, [...(this.logs.get(reader) ?? []), ...waiting()]);
    if (fate === 'confirmed') this.execute((draft) => confirm(draft, reader, messageId));
  }

  /** A child's model request. Returns false if the core stopped the run instead. */
  request(ref: RunRef, fate = 'confirmed') {
    const ending = this.execute((draft) => beforeRequest(draft, ref));
    if (ending) {
      this.execute((draft) => endRun(draft, ref, ending));
      return false;
    }
    this.deliver(ref.id, fate);
    const childId = asChildId(`${this.board.parentId}/${ref.id}`);
    this.execute((draft) => {
      if (!draft.task(ref.id).childId) draft.emit({ type: 'child_bound', id: ref.id, childId });
      charge(draft, ref.id, { input: 100 }, 'model');
    });
    return true;
  }

  conduct(id: TaskId) {
    const task = this.task(id);
    this.execute((draft) =>
      task.purpose.kind === 'deep_review'
        ? conductDeep(draft, task)
        : advanceReview(draft, id, undefined),
    );
  }

  /** A lead merges all that was reported into each of its findings. */
  submit(id: TaskId, kinds: string[]) {
    const { purpose } = this.task(id);
    if (purpose.kind !== 'reviewer') return;
    const merges = Array.from({ length: purpose.leads ?? 0 }, (_, index) => index + 1);
    const findings = purpose.leads
      ? [kinds[0] ?? 'verify'].map((kind) => ({
          ...finding(kind),
          merges,
          fix: true,
          reason: 'So',
        }))
      : kinds.map(finding);
    this.execute((draft) => submitFindings(draft, id, findings));
  }

  /** Lets everything that can advance do so, with children that finish and checks that pass. */
  drain() {
    const pick = picker(this.board.head.revision);
    for (let before = -1; before !== this.board.head.revision; ) {
      before = this.board.head.revision;
      this.start();
      for (const ref of this.running) {
        if (!this.request(ref)) continue;
        this.submit(ref.id, pick([[], [], [], ['blocking'], ['gap']]));
        this.execute((draft) => endRun(draft, ref, DONE));
      }
      for (const { id, runs } of this.inState('checking'))
        this.execute((draft) => endCheck(draft, id, runs.length, checked(true)));
      for (const { id } of this.inState('reviewing')) this.conduct(id);
    }
  }
}

const anyId = (parent: Parent, pick: Pick) =>
  pick([...parent.ids, ...parent.open.map(({ id }) => id), 'nobody']);
const helpId = (parent: Parent, pick: Pick) =>
  pick(parent.open.flatMap(({ help }) => help?.id ?? [])) ?? 'help-0';

type Move = (parent: Parent, pick: Pick) => void;

/** A move that a running child makes, after a model request that may not go smoothly. */
const byChild =
  (act: (parent: Parent, ref: RunRef, pick: Pick) => void): Move =>
  (parent, pick) => {
    const ref = pick(parent.running);
    const fate = pick([...Array(8).fill('confirmed'), 'unconfirmed', 'rejected']);
    if (ref && parent.request(ref, fate)) act(parent, ref, pick);
  };

const continuing =
  (choose: typeof anyId): Move =>
  (parent, pick) =>
    parent.execute((draft) => {
      const { batch } = parent.origin;
      countDispatch(draft, parent.origin);
      continueTask(draft, { id: choose(parent, pick), prompt: 'More', from: 'parent', batch });
    });

/** Each move, with how often it comes up. */
export const MOVES: Record<string, [number, Move]> = {
  dispatch: [
    10,
    (parent, pick) => {
      const access = pick(['read', 'write', 'write']);
      const spec = {
        access,
        writes: access === 'write' ? pick(SCOPES) : undefined,
        priority: pick(['normal', 'low', 'high']),
        after: pick([[], [], [0], [0, 1]]).flatMap(() => pick(parent.ids) ?? []),
        check: pick([undefined, 'test']),
        review: pick(['none', 'none', 'none', 'single', 'single', 'deep']),
        budget: pick([undefined, undefined, undefined, { tokens: 250 }]),
      };
      // Names recur across parents, and sometimes within one.
      const id = pick([undefined, 'x', 'y', undefined]);
      parent.ids.push(parent.dispatch(id, spec, parent.origin).id);
    },
  ],
  start: [22, (parent) => void parent.start()],
  finish: [
    14,
    byChild((parent, ref, pick) => {
      const kinds = pick([[], ['blocking'], ['blocking'], ['gap'], ['verify'], undefined]);
      if (kinds) parent.submit(ref.id, kinds);
      parent.execute((draft) => endRun(draft, ref, pick(ENDINGS)));
    }),
  ],
  ask: [
    6,
    byChild((parent, ref, pick) => {
      if (parent.task(ref.id).purpose.kind === 'reviewer') return;
      parent.execute((draft) => askHelp(draft, ref.id, 'explore', 'Where?'));
      if (pick([true, true, false])) parent.execute((draft) => endRun(draft, ref, DONE));
    }),
  ],
  note: [
    2,
    byChild((parent, ref, pick) =>
      parent.execute((draft) => postNote(draft, ref.id, 'Look', pick([undefined, ...parent.ids]))),
    ),
  ],
  reportAnyRun: [
    4,
    (parent, pick) => {
      const ref = pick(parent.runs);
      if (!ref) return;
      const isLate = !parent.running.some(({ id, run }) => id === ref.id && run === ref.run);
      const before = parent.board;
      parent.execute((draft) => endRun(draft, ref, pick(ENDINGS)));
      if (isLate) assert.equal(parent.board, before, 'a late or repeated end changes nothing');
    },
  ],
  reportCheck: [
    7,
    (parent, pick) => {
      const current = parent.inState('checking').map(({ id, runs }) => ({ id, run: runs.length }));
      const ref = pick(pick([current, current, parent.runs]));
      const result = pick([checked(true), checked(false), checked(false), { error: 'No shell.' }]);
      if (!ref) return;
      parent.execute((draft) => watchCheck(draft, ref.id, ref.run));
      parent.execute((draft) => endCheck(draft, ref.id, ref.run, result));
    },
  ],
  conduct: [
    7,
    (parent, pick) => {
      const id = pick(parent.inState('reviewing'))?.id ?? pick(parent.ids);
      if (id) parent.conduct(id);
    },
  ],
  forward: [
    7,
    (parent, pick) => {
      const role = { name: 'hermes', access: pick(['read', 'write'] as const) };
      const helper = pick(parent.open.filter(({ purpose }) => purpose.kind === 'helper'))?.id;
      const target = pick([role, anyId(parent, pick), helper ?? role]);
      const request = { from: helpId(parent, pick), target, prompt: pick(['Help', undefined]) };
      parent.execute((draft) => forward(draft, parent.origin, request));
    },
  ],
  answer: [2, continuing(helpId)],
  continue: [4, continuing(anyId)],
  cancel: [
    2,
    (parent, pick) => {
      const id = pick([...Array(9).fill(anyId(parent, pick)), 'all']);
      parent.accounts.push(parent.execute((draft) => cancel(draft, id, 'parent')) ?? '');
    },
  ],
  step: [
    4,
    (parent, pick) => parent.deliver(undefined, pick(['confirmed', 'unconfirmed', 'rejected'])),
  ],
  user: [
    3,
    (parent, pick) =>
      parent.execute(
        pick([
          user.userResumes,
          user.userResumes,
          user.userPauses,
          user.userStoppedParent,
          (draft) => user.userCancels(draft, anyId(parent, pick)),
          (draft) => user.userContinues(draft, anyId(parent, pick), 'More'),
          (draft) => user.userRaisesBudget(draft, { tokens: pick([1, 1_000, 2_000]) }),
          (draft) => deleteNote(draft, pick(draft.board.head.notes)?.id ?? 0),
        ]),
      ),
  ],
  restart: [
    1,
    (parent, pick) => {
      parent.board = parent.ledger.load(parent.board.parentId)?.board ?? parent.board;
      parent.execute(pick([recover, recover, (draft) => cutOff(draft, 'disposed', draft.now)]));
    },
  ],
};

const moveName = fc.oneof(
  ...Object.entries(MOVES).map(([name, [weight]]) => ({ weight, arbitrary: fc.constant(name) })),
);

export const rules = fc.record({
  slots: fc.integer({ min: 1, max: 4 }),
  maxRework: fc.integer({ min: 0, max: 2 }),
  budget: fc.constantFrom({}, {}, {}, { tokens: 800 }, { seconds: 30 }),
});

/** Who moves, how, and the dice. The first parent moves most, so that its plans get far. */
export const moves = fc.array(
  fc.tuple(fc.constantFrom(0, 0, 0, 0, 1, 2), moveName, fc.noBias(fc.nat())),
  { minLength: 100, maxLength: 400, size: 'max' },
);
