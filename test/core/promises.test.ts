/** SISYPHUS_SEED and SISYPHUS_RUNS search further than the quick default. */

import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { keyOf } from '../../lib/contract/vocabulary.ts';
import { apply, workingCopy } from '../../lib/core/apply.ts';
import { emptyBoard } from '../../lib/core/board.ts';
import { isParentSpent } from '../../lib/core/budget.ts';
import { isParentDue } from '../../lib/core/letters.ts';
import { Refusal } from '../../lib/core/refusal.ts';
import { advancing } from '../../lib/core/schedule.ts';
import { isOpen, isReviewPart } from '../../lib/core/task.ts';
import { overview } from '../../lib/core/text/status.ts';
import { boardView } from '../../lib/core/views.ts';
import { openLedger } from '../support/desk.ts';
import { MOVES, moves, Parent, picker, rules } from './simulation.ts';

const ledger = openLedger();
const seed = Number(process.env.SISYPHUS_SEED ?? 1);
const numRuns = Number(process.env.SISYPHUS_RUNS ?? 50);

const asStored = (value) => JSON.parse(JSON.stringify(value));
const stateOf = ({ head, notices, tasks }) =>
  asStored({ head, notices, tasks: Object.fromEntries([...tasks].filter(([, t]) => isOpen(t))) });

/** Also holds each command, refused or not, to the rules that bind every state. */
class WatchedParent extends Parent {
  readonly states = new Map();

  execute(command) {
    const [before, seq] = [this.board, ledger.seq()];
    try {
      return super.execute(command);
    } catch (error) {
      assert.equal(this.board, before, 'a refusal leaves the board');
      assert.equal(ledger.seq(), seq, 'a refusal leaves the ledger');
      throw error;
    } finally {
      // Kept by reference: a later command that changed an earlier state would fail the replay.
      this.states.set(this.board.head.revision, this.board);
      slotsAndClaimsHold(this);
    }
  }
}

function slotsAndClaimsHold(parent: Parent) {
  const working = [...parent.inState('running'), ...parent.inState('checking')];
  assert.ok(working.length <= parent.rules.slots, 'slots are never exceeded');
  const writers = parent.open.filter(({ access }) => access === 'write');
  for (const { status, claimed } of writers.filter(({ status }) => status !== 'queued'))
    assert.equal(claimed, status !== 'waiting', `the claim of a writer that is ${status}`);
  const claims = writers.filter(({ claimed }) => claimed);
  for (const file of ['a/x', 'a/y', 'ab', 'b/x']) {
    const mayWrite = ({ writes }) =>
      !writes || writes.some((scope) => `${file}/`.startsWith(`${scope.toLowerCase()}/`));
    assert.ok(claims.filter(mayWrite).length <= 1, `one writer at a time may write ${file}`);
  }
}

/** Replays the journal, checking each event against the state that it met. */
function journalHolds(parent: WatchedParent, seen: Set<string>) {
  const { parentId } = parent.board;
  const board = workingCopy(emptyBoard(parentId));
  const passed = new Map<string, Set<string>>();
  for (const stamped of ledger.journal(parentId)) {
    const { event } = stamped;
    const task = 'id' in event ? board.tasks.get(keyOf(event.id)) : undefined;
    seen.add(event.type).add(event.cause);
    if (event.type === 'run_started') {
      assert.equal(task.status, 'queued');
      assert.equal(board.head.paused, undefined, 'a paused queue starts nothing');
      for (const id of task.runs.length === 0 ? task.after : [])
        assert.equal(board.tasks.get(keyOf(id)).status, 'done', 'a task starts after its inputs');
      passed.set(task.id, new Set());
    }
    if (event.type === 'run_ended') assert.equal(task.runs.at(-1).ending, undefined);
    if (event.type === 'check_ended' && event.record.passed) passed.get(task.id).add('check');
    if (event.type === 'review_ended') {
      const { status, findings, parts } = board.tasks.get(keyOf(event.record.by));
      const seats = parts.map((id) => board.tasks.get(keyOf(id)));
      const hasFinished = (name) =>
        seats.some((seat) => seat.id.includes(`#${name}-`) && seat.status === 'done');
      const isWhole = task.review === 'single' || ['correctness', 'tests'].every(hasFinished);
      if (status === 'done' && isWhole && findings.every(({ kind }) => kind === 'verify'))
        passed.get(task.id).add('review');
      seen.add(`${task.review} ${event.record.verdict}`);
    }
    if (event.cause) seen.add(`${task?.purpose.kind} ${event.cause}`);
    if (event.type === 'task_reopened') assert.match(task.status, /done|failed/);
    if (event.type === 'task_requeued') assert.ok(isOpen(task), 'an outcome sticks');
    if (event.type === 'task_finished') assert.ok(isOpen(task), 'a task ends once');
    if (event.restored) {
      assert.ok(task.lent, 'only a task that was done is restored');
      assert.notEqual(task.checks.at(-1)?.passed, false, 'a failed check is never overruled');
    } else if (event.type === 'task_finished' && event.outcome === 'done') {
      assert.ok(!task.check || passed.get(task.id).has('check'), 'done means checked');
      assert.ok(task.review === 'none' || passed.get(task.id).has('review'), 'done means reviewed');
      assert.ok(!task.mail.some(({ wake }) => wake === 'now'), 'done means every order was read');
    }
    apply(board, stamped);
    const live = parent.states.get(board.head.revision);
    if (live) assert.deepEqual(stateOf(board), stateOf(live), 'a replay gives the live state');
  }
  for (const [key, task] of board.tasks)
    assert.deepEqual(ledger.recall(parentId, key), asStored(task), 'the stored task is current');
  const stored = ledger.load(parentId)?.board;
  if (stored) assert.deepEqual(stateOf(stored), stateOf(parent.board));
}

const eventsOf = (parent: Parent) =>
  ledger.journal(parent.board.parentId).map(({ event }) => event);

/** Call once the parent has read every notice. */
function everyOutcomeWasToldOnce(parent: Parent) {
  for (const log of parent.logs.values())
    assert.equal(new Set(log.map(({ id }) => id)).size, log.length, 'no letter arrives twice');
  const log = parent.logs.get(undefined) ?? [];
  const cancelled = [...parent.accounts, ...log.map(({ text }) => text)].flatMap(
    (text) => text.match(/^(?:The user cancelled|Cancelled) (.*)\./)?.[1].split(', ') ?? [],
  );
  const endings = eventsOf(parent).filter(
    ({ type, restored }) => type === 'task_finished' && !restored,
  );
  for (const [id, own] of Map.groupBy(endings, (event) => event.id)) {
    const task = parent.task(id);
    const told = log.flatMap(({ text }) => {
      const [, about, status] = text.match(/^<task-result id="(.*?)" status="(\w+)"/) ?? [];
      return about === id ? [status] : [];
    });
    const outcomes = own.map(({ outcome }) => outcome).filter((each) => each !== 'cancelled');
    assert.deepEqual(told, isReviewPart(task) ? [] : outcomes, `what was told of ${id}`);
    const accounts = cancelled.filter((each) => each === id).length;
    if (!task.owner) assert.equal(accounts, task.status === 'cancelled' ? 1 : 0);
  }
}

/** Whatever is still open waits for a decision that the parent has been asked for. */
function nothingIsStuckInSilence(parent: Parent) {
  const { board, rules, now } = parent;
  assert.deepEqual(advancing(board, rules, now), [], 'what should advance has');
  const told = [...parent.accounts, ...(parent.logs.get(undefined) ?? []).map(({ text }) => text)];
  const heard = (pattern: RegExp) => told.filter((text) => pattern.test(text)).length;
  const events = eventsOf(parent);
  for (const { id, help } of parent.inState('waiting').filter(({ help }) => !help.helperId)) {
    // Having passed the request on, the parent takes it for dealt with until it hears otherwise.
    const passedOn = events.findLastIndex(
      (event) => event.type === 'help_assigned' && event.id === id && event.helperId,
    );
    const reopened = new RegExp(`${help.id} is still open|Still open: .*${help.id}\\b`);
    const asked = new RegExp(`<need_help id="${help.id}"`);
    const isKnown = events
      .slice(passedOn + 1)
      .some(({ letter }) => letter && (asked.test(letter.text) || reopened.test(letter.text)));
    assert.ok(isKnown || heard(reopened), `the parent knows that ${help.id} is open`);
  }
  const isSpent = isParentSpent(board, rules, now);
  if (board.head.paused) assert.ok(heard(/paused/), 'the parent knows of a pause');
  if (isSpent) assert.ok(heard(/Dispatch has stopped/), 'the parent knows of a spent budget');
  if (!board.head.paused && !isSpent) {
    assert.deepEqual(parent.inState('reviewing'), []);
    for (const kind of Object.values(parent.waits)) assert.match(kind, /held|after/);
  }
}

function play(chosenRules, chosenMoves, seen: Set<string>) {
  const parents = [0, 1, 2].map(() => new WatchedParent(ledger, chosenRules));
  for (const [index, name, dice] of chosenMoves) {
    const parent = parents[index];
    parent.now += 300;
    try {
      MOVES[name][1](parent, picker(dice));
    } catch (error) {
      if (!(error instanceof Refusal) || error.code === 'ledger_failed') throw error;
      seen.add(error.code);
    }
  }
  for (const parent of parents) {
    parent.drain();
    const { board, rules, now } = parent;
    assert.ok(overview(boardView(board, rules, now), []));
    const hasNews = board.notices.some(({ wake }) => wake !== 'never');
    assert.equal(isParentDue(board, rules, now), hasNews && !board.head.muted, 'news wakes');
    parent.deliver(undefined);
    everyOutcomeWasToldOnce(parent);
    nothingIsStuckInSilence(parent);
  }
  // Ids recur across parents, so one that touched another's task would fail that one's replay.
  for (const parent of parents) journalHolds(parent, seen);
}

test('whatever parents, users, children and the host do, nothing is lost, doubled or unchecked', () => {
  const seen = new Set<string>();
  fc.assert(
    fc.property(rules, moves, (chosenRules, chosenMoves) => play(chosenRules, chosenMoves, seen)),
    // Shrinking hundreds of moves would take many minutes.
    { seed, numRuns, endOnFailure: true, unbiased: true },
  );
  // A simulation that never got this far would prove little.
  const landmarks = [
    ...['check_failed', 'review_rejected', 'over_budget', 'ambiguous', 'interrupted', 'failures'],
    ...['help_resolved', 'task_reopened', 'review_ended', 'budget_warned', 'note_delivered'],
    ...['deep mergeable', 'deep blocked', 'deep incomplete', 'deep_review over_budget'],
    ...['duplicate_id', 'unknown_id', 'wrong_state', 'not_allowed'],
  ];
  assert.deepEqual(
    landmarks.filter((landmark) => !seen.has(landmark)),
    [],
  );
});
