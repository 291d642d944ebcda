/** Random moves of a parent, its user, its children and an unreliable host, against the real core. */

import assert from 'node:assert/strict';
import fc from 'fast-check';
import { countDispatch } from '../../lib/app/admission/room.ts';
import { cancel } from '../../lib/app/cancel.ts';
import { continueTask } from '../../lib/app/continue.ts';
import { askHelp, forward } from '../../lib/app/help.ts';
import { deleteNote, postNote } from '../../lib/app/notes.ts';
import { submitFindings } from '../../lib/app/review.ts';
import * as user from '../../lib/app/user.ts';
import { inEnglish } from '../../lib/contract/messages.ts';
import { asChildId, type TaskId } from '../../lib/contract/vocabulary.ts';
import { isParentSpent, parentBudget } from '../../lib/core/budget.ts';
import { listCheckout } from '../../lib/core/commands/checkout.ts';
import { endFinalCheck } from '../../lib/core/commands/final-check.ts';
import { holdStage, replaceHold } from '../../lib/core/commands/holds.ts';
import { cutOff } from '../../lib/core/commands/recovery.ts';
import { addPart } from '../../lib/core/commands/tasks.ts';
import { charge } from '../../lib/core/commands/usage.ts';
import type { Command, Draft, Rules } from '../../lib/core/draft.ts';
import { confirm, offer } from '../../lib/core/inbox.ts';
import { needsJob } from '../../lib/core/model/board.ts';
import { isUsingTree } from '../../lib/core/model/in-place.ts';
import { holderOf } from '../../lib/core/model/isolation.ts';
import type { Notice } from '../../lib/core/model/notice.ts';
import { plansInFinalCheck } from '../../lib/core/model/plan.ts';
import type { StageRef } from '../../lib/core/model/stage.ts';
import {
  attemptOf,
  refOf,
  stageOf,
  stagesOf,
  statusOf,
  type Task,
} from '../../lib/core/model/task.ts';
import { endCheck } from '../../lib/core/stages/check.ts';
import { endStage, watchStage } from '../../lib/core/stages/flow.ts';
import { blockLanding, endInConflict, endLanding } from '../../lib/core/stages/land.ts';
import { endProof } from '../../lib/core/stages/prove.ts';
import { advanceRace } from '../../lib/core/stages/race.ts';
import { startUnlessQueued } from '../../lib/core/stages/record.ts';
import { advanceReview } from '../../lib/core/stages/review.ts';
import { beforeRequest, endRun } from '../../lib/core/stages/work.ts';
import { Warnings } from '../../lib/core/warnings.ts';
import { Boards } from '../../lib/engine/boards.ts';
import { systemClock } from '../../lib/engine/clock.ts';
import { allowWriting } from '../../lib/in-place/changes.ts';
import { finishReview, partsOf } from '../../lib/review/deep/commands.ts';
import { memoOf, saveMemo } from '../../lib/review/deep/memo.ts';
import { conclude, nextStep } from '../../lib/review/deep/progress.ts';
import { writeReport } from '../../lib/review/deep/report.ts';
import type { Ledger } from '../../lib/store/ledger.ts';
import type { Presence } from '../../lib/store/presence.ts';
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

const PROOFS = ['proven', 'proven', 'unproven', 'tests_changed'];

const finding = (kind) => ({ kind, location: 'a:1', issue: 'Wrong.', confidence: 'high' }) as const;
const checked = (passed: boolean) => ({
  exitCode: passed ? 0 : 1,
  ending: 'an exit code',
  output: '',
});

const AGENDA = {
  ...{ tags: [], coverage: [], gaps: [] },
  seats: ['correctness', 'tests'].map((name) => ({
    name,
    reviewer: name,
    extensions: [],
    share: 0,
  })),
};

/** A deep review's next step as its job takes it, with a fixed agenda in place of git. */
function conductDeep(draft: Draft, review: Task) {
  if (!needsJob(draft.board, review)) return;
  if (!memoOf(review)) saveMemo(draft, refOf(review), { target: {}, agenda: AGENDA });
  const parts = partsOf(draft, review);
  const step = nextStep(AGENDA, parts);
  const add = (name: string, leads?: number) => {
    const part = { name, kind: 'reviewer', reviewer: { leads } } as const;
    addPart(draft, review.id, { ...part, agent: 'oracle', access: 'read', prompt: 'Review' });
  };
  if (step.kind === 'review') for (const { name } of step.seats) add(name);
  else if (step.kind === 'lead') add('lead', step.reported.length);
  else finishReview(draft, refOf(review), writeReport({}, AGENDA, conclude(AGENDA, parts)));
}

export class Parent extends Desk {
  /** Every run and check that ever began, so that a report may come for one that is long over. */
  runs: StageRef[] = [];
  readonly checks: StageRef[] = [];
  readonly ids: TaskId[] = [];
  /** The notices in each reader's session log. */
  readonly logs = new Map<TaskId | undefined, Notice[]>();
  /** The answers to the parent's own cancellations. */
  readonly accounts: { text: string; revision: number }[] = [];
  /** Messages that reached a log, whether or not the ledger has heard so. */
  readonly #logged = new Set<string>();
  readonly #presence: Presence;
  #boards: Boards;
  #steps = 0;

  constructor(ledger: Ledger, presence: Presence, rules: Partial<Rules>) {
    super(ledger, rules);
    this.#presence = presence;
    this.restart();
  }

  /** Through the engine's own `Boards`, so that what a refusal leaves behind is the product's doing. */
  execute<Result>(command: Command<Result>): Result {
    try {
      return this.#boards.execute(this.board.parentId, command);
    } finally {
      this.board = this.#boards.held(this.board.parentId);
    }
  }

  /** Forgets all that is in memory, so that the board is loaded and recovered from the ledger. */
  restart() {
    this.#boards = new Boards({
      ...{ ledger: this.ledger, presence: this.#presence, rules: () => this.rules },
      clock: { ...systemClock, now: () => this.now },
      warnings: new Warnings(assert.fail),
    });
    this.#boards.hold(this.board.parentId);
    this.board = this.#boards.held(this.board.parentId);
  }

  get origin() {
    return { ...ORIGIN, plan: `step-${this.#steps}` };
  }

  inState(status: string) {
    return this.open.filter((task) => statusOf(task) === status);
  }

  get running(): StageRef[] {
    return this.inState('running')
      .filter((task) => stageOf(task).kind === 'work')
      .map(refOf);
  }

  /** Ends each race whose tries have all failed. */
  settleRaces() {
    for (const task of this.open.filter((each) => stageOf(each).kind === 'race'))
      this.execute((draft) => advanceRace(draft, refOf(task)));
  }

  /** The final checks that are due, which wait for the writers in place. */
  checkPlans(passes: boolean) {
    for (const plan of this.open.some(isUsingTree) ? [] : plansInFinalCheck(this.board)) {
      const tasks = plan.checked.filter((id) => statusOf(this.task(id)) === 'done');
      const failure = { command: 'test', tasks, later: [], result: checked(false) };
      this.execute((draft) =>
        endFinalCheck(draft, plan, { failures: passes ? [] : [failure], judged: tasks }),
      );
    }
  }

  /** Those whose latest attempt has a result of an earlier one behind it. */
  get sentBack() {
    return this.open.filter(({ standing }) => standing !== undefined);
  }

  get done() {
    return this.ids.filter((id) => statusOf(this.task(id)) === 'done');
  }

  start() {
    const started = this.startNext();
    const ref = this.running.find(({ id }) => id === started);
    if (ref) this.runs.push(ref);
    return started;
  }

  /** One step of an agent, as the host's adapter takes it: reconcile, offer, log, confirm. */
  deliver(reader: TaskId | undefined, fate = 'confirmed') {
    const waiting = () => (reader ? this.task(reader).inbox : this.board.inbox);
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
  request(ref: StageRef, fate = 'confirmed') {
    const ending = this.execute((draft) => beforeRequest(draft, ref));
    if (ending) {
      this.execute((draft) => endRun(draft, ref, ending));
      return false;
    }
    this.deliver(ref.id, fate);
    const childId = asChildId(`${this.board.parentId}/${ref.id}`);
    this.execute((draft) => {
      if (!attemptOf(draft.task(ref.id)).childId)
        draft.emit({ type: 'child_bound', id: ref.id, childId });
      charge(draft, ref.id, { input: 100 }, 'model');
    });
    return true;
  }

  write(ref: StageRef) {
    if (this.task(ref.id).access === 'write') this.execute((draft) => allowWriting(draft, ref));
  }

  /** What a run leaves in its checkout, as its job records it. */
  leave(ref: StageRef, files: string[], conflicts: string[] = []) {
    const task = this.task(ref.id);
    const id = holderOf(task);
    if (!id || task.access === 'read') return;
    const attempt = this.task(id).attempts.length - 1;
    this.execute((draft) => {
      draft.emit({ type: 'workspace_marked', id, mark: 'base' });
      listCheckout(draft, id, { attempt, tip: 'tip', files, conflicts });
    });
  }

  /** A check that passes, a proof, or a landing, which waits for the writers in place. */
  pass(ref: StageRef, proof = 'proven') {
    const stage = this.task(ref.id)
      .attempts.flatMap(({ stages }) => stages)
      .find(({ number }) => number === ref.stage);
    if (stage.kind === 'check') return this.execute((draft) => endCheck(draft, ref, checked(true)));
    if (stage.kind === 'prove') return this.execute((draft) => endProof(draft, ref, { proof }));
    if (this.open.some(isUsingTree)) return;
    const { files } = attemptOf(this.task(ref.id)).change;
    const landed = {
      receipt: `receipt-${ref.stage}`,
      base: 'base',
      tip: 'tip',
      files,
      evidence: {},
    };
    this.execute((draft) => endLanding(draft, ref, landed));
  }

  conduct(id: TaskId) {
    const task = this.task(id);
    if (statusOf(task) !== 'reviewing') return this.#reviewsLate(task);
    this.execute((draft) =>
      task.kind === 'deep_review'
        ? conductDeep(draft, task)
        : advanceReview(draft, refOf(task), undefined),
    );
  }

  #reviewsLate(task: Task) {
    const before = this.board;
    for (const { number } of stagesOf(task, 'review'))
      this.execute((draft) => advanceReview(draft, { id: task.id, stage: number }, undefined));
    assert.equal(this.board, before, 'a review that has ended changes nothing');
  }

  /** A run's report is its own, so that a result shows which attempt it came from. */
  end(ref: StageRef, ending = DONE) {
    const text = ending === DONE ? `Report of stage ${ref.stage}.` : ending.text;
    this.execute((draft) => endRun(draft, ref, { ...ending, text }));
  }

  /** A lead merges all that was reported into each of its findings. */
  submit(id: TaskId, kinds: string[]) {
    const { kind, reviewer: { leads } = {} } = this.task(id);
    if (kind !== 'reviewer') return;
    const merges = Array.from({ length: leads ?? 0 }, (_, index) => index + 1);
    const findings = leads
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
  liftHolds() {
    for (const { id } of this.open) this.execute((draft) => replaceHold(draft, id));
  }

  drain() {
    const pick = picker(this.board.head.revision);
    for (let before = -1; before !== this.board.head.revision; ) {
      before = this.board.head.revision;
      this.liftHolds();
      this.start();
      for (const ref of this.running) {
        if (!this.request(ref)) continue;
        this.submit(ref.id, pick([[], [], [], ['blocking'], ['blocking'], ['gap']]));
        this.leave(ref, []);
        this.end(ref);
      }
      for (const ref of this.inState('checking').map(refOf)) this.pass(ref, pick(PROOFS));
      for (const { id } of this.inState('reviewing')) this.conduct(id);
      this.settleRaces();
      this.checkPlans(pick([true, true, false]));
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
  (act: (parent: Parent, ref: StageRef, pick: Pick) => void): Move =>
  (parent, pick) => {
    const ref = pick(parent.running);
    const fate = pick([...Array(8).fill('confirmed'), 'unconfirmed', 'rejected']);
    if (ref && parent.request(ref, fate)) act(parent, ref, pick);
  };

const continuing =
  (choose: typeof anyId): Move =>
  (parent, pick) =>
    parent.execute((draft) => {
      const { plan } = parent.origin;
      countDispatch(draft, parent.origin);
      continueTask(draft, { id: choose(parent, pick), prompt: 'More', from: 'parent', plan });
    });

const cancelling =
  (choose: typeof anyId): Move =>
  (parent, pick) => {
    const text = inEnglish(
      parent.execute((draft) => cancel(draft, choose(parent, pick), 'parent')) ?? '',
    );
    parent.accounts.push({ text, revision: parent.board.head.revision });
  };

/** Each move, with how often it comes up. */
export const MOVES: Record<string, [number, Move]> = {
  dispatch: [
    10,
    (parent, pick) => {
      const access = pick(['read', 'write', 'write']);
      const spec = {
        access,
        writes: access === 'write' ? pick(SCOPES) : undefined,
        isolated: access === 'write' ? pick([true, undefined]) : undefined,
        priority: pick(['normal', 'low', 'high']),
        after: pick([[], [], [0], [0, 1]]).flatMap(() => pick(parent.ids) ?? []),
        check: pick([undefined, 'test']),
        review: pick(['none', 'none', 'none', 'single', 'single', 'deep', 'deep']),
        budget: pick([undefined, undefined, undefined, { tokens: 150 }, { tokens: 250 }]),
      };
      const { isolated, check, review } = spec;
      const prove = isolated && check && pick([undefined, undefined, true]);
      const tries = isolated && (check || review !== 'none') ? pick([undefined, 2, 3]) : undefined;
      const more = { tries, gates: { check, review, prove } };
      // Names recur across parents, and sometimes within one.
      const id = pick([undefined, 'x', 'y', undefined]);
      parent.ids.push(parent.dispatch(id, { ...spec, ...more }, parent.origin).id);
    },
  ],
  start: [22, (parent) => void parent.start()],
  finish: [
    14,
    byChild((parent, ref, pick) => {
      if (pick([true, false])) parent.write(ref);
      const kinds = pick([[], ['blocking'], ['blocking'], ['gap'], ['verify'], undefined]);
      // The host confirms a delivery before it asks the model, so only then can a tool be called.
      const isConfirmed = parent.task(ref.id).inbox.every(({ offeredAs }) => !offeredAs);
      if (kinds && isConfirmed) parent.submit(ref.id, kinds);
      parent.leave(ref, pick([[], ['a/x'], ['a/x'], ['elsewhere']]), pick([[], [], [], ['a/x']]));
      parent.end(ref, pick(ENDINGS));
    }),
  ],
  ask: [
    6,
    byChild((parent, ref, pick) => {
      if (parent.task(ref.id).kind === 'reviewer') return;
      parent.execute((draft) => askHelp(draft, ref.id, 'explore', 'Where?'));
      if (pick([true, true, false])) parent.end(ref);
    }),
  ],
  note: [
    2,
    byChild((parent, ref, pick) =>
      parent.execute((draft) => postNote(draft, ref, 'Look', pick([undefined, ...parent.ids]))),
    ),
  ],
  write: [4, byChild((parent, ref) => parent.write(ref))],
  reportAnyRun: [
    4,
    (parent, pick) => {
      const ref = pick(parent.runs);
      if (!ref) return;
      const isLate = !parent.running.some(({ id, stage }) => id === ref.id && stage === ref.stage);
      const before = parent.board;
      parent.end(ref, pick(ENDINGS));
      if (isLate) assert.equal(parent.board, before, 'a late or repeated end changes nothing');
    },
  ],
  reportCheck: [
    7,
    (parent, pick) => {
      const current = parent.inState('checking').map(refOf);
      parent.checks.push(...current);
      const ref = pick(pick([current, current, parent.checks]));
      const result = pick([checked(true), checked(false), checked(false), { error: 'No shell.' }]);
      if (!ref) return;
      parent.execute((draft) => draft.taskAt(ref) && startUnlessQueued(draft, ref.id));
      parent.execute((draft) => watchStage(draft, ref));
      if (result.exitCode === 0 || stageOf(parent.task(ref.id)).kind !== 'check')
        parent.pass(ref, pick(PROOFS));
      else parent.execute((draft) => endCheck(draft, ref, result));
    },
  ],
  merge: [
    5,
    (parent, pick) => {
      parent.start();
      const run = pick(parent.running.filter(({ id }) => parent.task(id).isolated));
      if (run && parent.request(run)) {
        parent.leave(run, []);
        parent.end(run);
      }
      const task = pick(parent.inState('checking').filter(({ isolated }) => isolated));
      if (!task) return;
      const ref = refOf(task);
      const fate = pick(['passes', 'passes', 'passes', 'conflicts', 'is blocked', 'moves']);
      if (pick([true, false, false, false])) continuing(() => task.id)(parent, pick);
      const { kind } = stageOf(task);
      if (fate === 'moves' && kind !== 'check' && task.gates.check)
        parent.execute((draft) => endStage(draft, ref, { kind, outcome: 'moved' }));
      else if (kind === 'prove') parent.pass(ref, pick(PROOFS));
      else if (fate === 'conflicts') parent.execute((draft) => endInConflict(draft, ref, ['a/x']));
      else if (fate === 'passes' || stageOf(task).kind !== 'land') parent.pass(ref);
      else parent.execute((draft) => blockLanding(draft, ref, 'In the way.'));
    },
  ],
  hold: [
    3,
    (parent, pick) => {
      parent.start();
      const unbegun = parent
        .inState('running')
        .filter((each) => !attemptOf(each).childId && stageOf(each).kind === 'work');
      const task = pick(
        [...unbegun, ...parent.inState('checking')].filter((each) => each.isolated),
      );
      if (!task) return;
      const hold = { kind: 'branch', wanted: 'main', current: 'other' } as const;
      parent.execute((draft) => holdStage(draft, refOf(task), hold));
      // No child was started, so no report can come for that run.
      parent.runs = parent.runs.filter(({ id }) => id !== task.id);
    },
  ],
  liftHolds: [2, (parent) => parent.liftHolds()],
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
      const helper = pick(parent.open.filter(({ kind }) => kind === 'helper'))?.id;
      const target = pick([role, anyId(parent, pick), helper ?? role, pick(parent.done) ?? role]);
      const request = { from: helpId(parent, pick), target, prompt: pick(['Help', undefined]) };
      parent.execute((draft) => forward(draft, parent.origin, request));
    },
  ],
  askDoneTask: [
    3,
    byChild((parent, ref, pick) => {
      const target = pick(parent.done);
      if (!target || parent.task(ref.id).kind === 'reviewer') return;
      const help = parent.execute((draft) => askHelp(draft, ref.id, 'explore', 'Where?'));
      parent.end(ref);
      const request = { from: help.id, target, prompt: 'Help' };
      parent.execute((draft) => forward(draft, parent.origin, request));
      pick([continuing, cancelling, undefined, undefined])?.(() => target)(parent, pick);
    }),
  ],
  outage: [
    1,
    (parent, pick) => {
      for (let rounds = pick([1, 1, 6]); rounds > 0; rounds -= 1) {
        parent.start();
        for (const ref of parent.running) parent.end(ref, { kind: 'model_error', reason: 'Down.' });
      }
    },
  ],
  settle: [
    3,
    (parent, pick) => {
      parent.settleRaces();
      parent.checkPlans(pick([true, false]));
    },
  ],
  replaceGates: [
    4,
    (parent, pick) => {
      const inGates = [...parent.inState('checking'), ...parent.inState('reviewing')];
      const id = pick(pick([parent.ids, inGates.map(({ id }) => id)])) ?? 'nobody';
      const { owner, gates, isolated } = parent.task(id);
      if (owner) return;
      const prove = isolated && pick([undefined, undefined, true]);
      const terms = { gates: { ...gates, check: pick(['test', 'other']), prove } };
      const prompt = pick([undefined, undefined, 'More']);
      parent.execute((draft) => {
        countDispatch(draft, parent.origin);
        continueTask(draft, { id, prompt, terms, from: 'parent', plan: parent.origin.plan });
      });
    },
  ],
  smoothStretch: [1, (parent) => parent.drain()],
  answer: [2, continuing(helpId)],
  continue: [4, continuing(anyId)],
  sendBack: [2, continuing((parent, pick) => pick(parent.done) ?? 'nobody')],
  steerSentBack: [1, continuing((parent, pick) => pick(parent.sentBack)?.id ?? 'nobody')],
  cancel: [2, cancelling((parent, pick) => pick([...Array(9).fill(anyId(parent, pick)), 'all']))],
  cancelSentBack: [
    2,
    (parent, pick) => {
      const id = pick(parent.sentBack)?.id ?? 'nobody';
      parent.start();
      const ref = parent.running.find((each) => each.id === id);
      if (ref && pick([true, true, false])) parent.write(ref);
      cancelling(() => id)(parent, pick);
    },
  ],
  raise: [
    1,
    (parent) => {
      const { tokens, seconds } = parentBudget(parent.board, parent.rules);
      const budget = tokens ? { tokens: tokens + 300 } : seconds && { seconds: seconds + 10 };
      if (budget && isParentSpent(parent.board, parent.rules, parent.now))
        parent.execute((draft) => user.userRaisesBudget(draft, budget));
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
      if (pick([true, false, false]))
        parent.execute((draft) => cutOff(draft, 'disposed', draft.now));
      parent.restart();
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
