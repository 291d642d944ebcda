/** SISYPHUS_SEED and SISYPHUS_RUNS search further than the quick default. */

import assert from 'node:assert/strict';
import { after, test } from 'node:test';
import fc from 'fast-check';
import { keyOf } from '../../lib/contract/vocabulary.ts';
import { apply, workingCopy } from '../../lib/core/apply.ts';
import { isParentSpent, parentBudget } from '../../lib/core/budget.ts';
import { isParentDue } from '../../lib/core/inbox.ts';
import { brokenInvariant } from '../../lib/core/invariants.ts';
import { recheckedFor } from '../../lib/core/model/attempt.ts';
import { emptyBoard } from '../../lib/core/model/board.ts';
import { writesInPlace } from '../../lib/core/model/in-place.ts';
import { isInMergeQueue } from '../../lib/core/model/isolation.ts';
import { isOrder } from '../../lib/core/model/notice.ts';
import { plansInFinalCheck } from '../../lib/core/model/plan.ts';
import { checksOf, resultOf } from '../../lib/core/model/result.ts';
import {
  attemptOf,
  hasBegun,
  isOpen,
  reportsToOwner,
  stageOf,
  statusOf,
} from '../../lib/core/model/task.ts';
import { Refusal } from '../../lib/core/refusal.ts';
import { advancing } from '../../lib/core/schedule.ts';
import { verification } from '../../lib/core/text/results.ts';
import { overview } from '../../lib/core/text/status.ts';
import { measured, totalUsage } from '../../lib/core/usage.ts';
import { boardView } from '../../lib/core/views.ts';
import { Presence } from '../../lib/store/presence.ts';
import { scratch } from '../../testkit/install.ts';
import { openLedger } from '../support/desk.ts';
import { MOVES, moves, Parent, picker, rules } from './simulation.ts';

const ledger = openLedger();
const presence = new Presence(scratch('hosts'));
after(() => presence.close());
const seed = Number(process.env.SISYPHUS_SEED ?? 1);
const numRuns = Number(process.env.SISYPHUS_RUNS ?? 50);

const asStored = (value) => JSON.parse(JSON.stringify(value));
const openOf = (items) => Object.fromEntries([...items].filter(([, { outcome }]) => !outcome));
const stateOf = ({ head, inbox, plans, tasks }) =>
  asStored({ head, inbox, plans: openOf(plans), tasks: openOf(tasks) });

/** Also holds each command, refused or not, to the rules that bind every state. */
class WatchedParent extends Parent {
  readonly states = new Map();

  execute(command) {
    const [before, seq] = [this.board, ledger.seq()];
    try {
      return super.execute(command);
    } catch (error) {
      assert.equal(ledger.seq(), seq, 'a refusal leaves the ledger');
      assert.ok(this.board === before, 'a refusal leaves the board');
      throw error;
    } finally {
      // Kept by reference: a later command that changed an earlier state would fail the replay.
      this.states.set(this.board.head.revision, this.board);
      slotsAndClaimsHold(this);
      assert.deepEqual(
        new Set(this.board.plans.keys()),
        new Set([
          ...this.open.map(({ plan }) => plan),
          ...plansInFinalCheck(this.board).map(({ id }) => id),
        ]),
        'a plan is open while any of its tasks or its final check is, and no longer',
      );
    }
  }
}

function slotsAndClaimsHold(parent: Parent) {
  const working = [...parent.inState('running'), ...parent.inState('checking')];
  // A change that had to wait for a writer in place has lent its slot out.
  const inSlots = working.filter((task) => !isInMergeQueue(task) && stageOf(task).kind !== 'race');
  assert.ok(inSlots.length <= parent.rules.slots, 'slots are never exceeded');
  const writers = parent.open
    .filter(writesInPlace)
    .map((task) => ({ ...task, status: statusOf(task), claimed: attemptOf(task).claimed }));
  for (const { status, claimed } of writers.filter(({ status }) => status !== 'queued'))
    assert.equal(claimed, status !== 'waiting', `the claim of a writer that is ${status}`);
  const claims = writers.filter(({ claimed }) => claimed);
  for (const file of ['a/x', 'a/y', 'ab', 'b/x']) {
    const mayWrite = ({ writes }) =>
      !writes || writes.some((scope) => `${file}/`.startsWith(`${scope.toLowerCase()}/`));
    assert.ok(claims.filter(mayWrite).length <= 1, `one writer at a time may write ${file}`);
  }
}

/** What the journal alone says of one task, to hold the task's own record against. */
interface Witness {
  /** The gates that have passed since its latest run began. */
  passed: Set<string>;
  proof?: string;
  /** Its result when it last succeeded. */
  result?: string;
  /** Since it last succeeded, it has had a writing tool, or its latest check has failed. */
  hasWritten?: boolean;
  hasFailedCheck?: boolean;
}

function witnessStageEnd(board, task, event, witness: Witness, seen: Set<string>) {
  const stage = stageOf(task);
  assert.equal(stage.outcome, undefined, 'a stage ends once');
  if (stage.kind === 'check' && event.evidence) witness.hasFailedCheck = event.outcome !== 'passed';
  if (event.outcome === 'passed') witness.passed.add('check');
  if (event.evidence?.proof) witness.proof = event.evidence.proof;
  seen.add(`${stage.kind} ${event.outcome}`);
  if (!event.evidence?.by) return;
  const review = board.tasks.get(keyOf(event.evidence.by));
  const seats = review.parts.map((id) => board.tasks.get(keyOf(id)));
  const hasFinished = (name) =>
    seats.some((seat) => seat.id.includes(`#${name}-`) && statusOf(seat) === 'done');
  const isWhole = task.gates.review !== 'deep' || ['correctness', 'tests'].every(hasFinished);
  const isClean = attemptOf(review).findings.every(({ kind }) => kind === 'verify');
  if (statusOf(review) === 'done' && isWhole && isClean) witness.passed.add('review');
  seen.add(`${task.gates.review} ${event.evidence.verdict}`);
}

/** `task` is as the event met it, and `ended` as the event left it. */
function witnessFinish(task, ended, event, witness: Witness, seen: Set<string>) {
  assert.ok(isOpen(task), 'a task ends once');
  assert.equal(brokenInvariant(ended), undefined);
  const { check, review } = task.gates;
  if (event.outcome === 'done' && !event.restored) {
    assert.ok(!check || witness.passed.has('check'), 'done means checked');
    assert.ok(review === 'none' || witness.passed.has('review'), 'done means reviewed');
    const mustLand = task.isolated && task.kind !== 'try';
    assert.ok(!mustLand || witness.passed.has('land'), 'done means landed');
    if (task.kind === 'try') seen.add('race won');
    assert.deepEqual(task.inbox.filter(isOrder), [], `done means ${task.id} read every order`);
    if (witness.result !== undefined) seen.add('result replaced');
    Object.assign(witness, { result: resultOf(ended), hasWritten: false, hasFailedCheck: false });
    return;
  }
  if (witness.result === undefined) {
    assert.ok(!event.restored, 'only a task that was done is restored');
    return;
  }
  assert.equal(resultOf(ended), witness.result, 'only success replaces a result');
  assert.notEqual(event.outcome, 'cancelled', 'a cancel leaves a task that was done, done');
  const { outcome, cause } = stageOf(task);
  const how = outcome === 'stopped' && !cause ? 'cancelled' : 'failed';
  seen.add(`${attemptOf(task).isHelping ? 'help' : 'second attempt'} ${how}`);
  if (!event.restored) return;
  // What a later attempt did in a checkout never reached the tree, so the gates still hold.
  if (task.isolated) return;
  if (how === 'failed') {
    assert.ok(attemptOf(task).isHelping, 'a failure at its own brief is a failure');
    const [last] = checksOf({ ...task, attempts: [attemptOf(task)] }).slice(-1);
    assert.notEqual(last?.passed, false, 'a failed check is never overruled');
  }
  if (witness.hasWritten || witness.hasFailedCheck) {
    assert.equal(verification(ended), 'unverified', 'gates vouch only for the files that they saw');
    if (check || review !== 'none') seen.add('gates lapsed');
  }
}

/** Replays the journal, checking each event against the state that it met. */
function journalHolds(parent: WatchedParent, seen: Set<string>) {
  const { parentId } = parent.board;
  const board = workingCopy(emptyBoard(parentId));
  const witnesses = new Map<string, Witness>();
  for (const timed of ledger.journal(parentId)) {
    const { event } = timed;
    const task = 'id' in event ? board.tasks.get(keyOf(event.id)) : undefined;
    const witness = witnesses.get(task?.id);
    seen.add(event.type).add(event.cause);
    if (event.cause) seen.add(`${task?.kind} ${event.cause}`);
    if (event.type === 'task_added') witnesses.set(event.spec.id, { passed: new Set() });
    if (event.type === 'stage_started' && stageOf(task).kind === 'work') {
      assert.equal(statusOf(task), 'queued');
      assert.equal(board.head.paused, undefined, 'a paused queue starts nothing');
      for (const id of hasBegun(task) ? [] : task.after)
        assert.equal(
          statusOf(board.tasks.get(keyOf(id))),
          'done',
          'a task starts after its inputs',
        );
    }
    // A run, or a check by new terms, leaves nothing of what had passed.
    const isRecheck = task && stageOf(task).kind === 'check' && recheckedFor(attemptOf(task));
    if (event.type === 'stage_started' && /work|check/.test(stageOf(task).kind) && !isRecheck)
      Object.assign(witness, { passed: new Set(), proof: undefined });
    if (event.outcome === 'moved') witness.passed.delete('check');
    if (event.type === 'try_adopted') {
      const { passed, proof } = witnesses.get(event.from);
      Object.assign(witness, { passed, proof });
      seen.add(`adopted ${statusOf(board.tasks.get(keyOf(event.from)))}`);
    }
    if (event.onlyJudges) seen.add('judged again');
    if (event.finalCheck) seen.add(`final check ${event.finalCheck}`);
    if (event.type === 'stage_ended') witnessStageEnd(board, task, event, witness, seen);
    if (event.type === 'change_landed') {
      const { check, review, prove } = task.gates;
      const isReviewed = review !== 'none' || witness.proof === 'tests_changed';
      const due = [...(check ? ['check'] : []), ...(isReviewed ? ['review'] : [])];
      if (prove) assert.match(witness.proof, /^proven|tests_changed/, 'prove lets nothing else by');
      assert.deepEqual([...witness.passed].sort(), due, 'a change lands once, after its gates');
      const { strayed, conflicts = [] } = attemptOf(task).change;
      assert.deepEqual([...strayed, ...conflicts], [], 'no stray file or marker lands');
      witness.passed.add('land');
    }
    if (event.type === 'writing_allowed') witness.hasWritten = true;
    if (event.type === 'attempt_opened') assert.match(statusOf(task), /done|failed/);
    if (event.type === 'stage_entered') assert.ok(isOpen(task), 'an outcome sticks');
    apply(board, timed);
    if (event.type === 'task_finished')
      witnessFinish(task, board.tasks.get(keyOf(task.id)), event, witness, seen);
    const live = parent.states.get(board.head.revision);
    if (live) assert.deepEqual(stateOf(board), stateOf(live), 'a replay gives the live state');
  }
  for (const [key, task] of board.tasks)
    assert.deepEqual(
      asStored(ledger.recall(parentId, key)),
      asStored(task),
      'the stored task is current',
    );
  const stored = ledger.load(parentId)?.board;
  if (stored) assert.deepEqual(stateOf(stored), stateOf(parent.board));
}

const eventsOf = (parent: Parent) =>
  ledger.journal(parent.board.parentId).map(({ event }) => event);

/** All that reached the parent's model, each with the revision at which it was written. */
const toldTo = (parent: Parent) => [
  ...parent.accounts,
  ...(parent.logs.get(undefined) ?? []).map(({ id, text }) => ({
    text,
    revision: Number(id.slice(1)) + 1,
  })),
];

/** Call once the parent has read every notice. */
function everyOutcomeWasToldOnce(parent: Parent) {
  for (const log of parent.logs.values())
    assert.equal(new Set(log.map(({ id }) => id)).size, log.length, 'no notice arrives twice');
  const log = parent.logs.get(undefined) ?? [];
  const cancelled = toldTo(parent).flatMap(
    ({ text }) => text.match(/^(?:The user cancelled|Cancelled) (.*)\./)?.[1].split(', ') ?? [],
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
    // A failed final check rewrites a waiting notice, which puts it last.
    const inOrder = (all) => (task.attempts.some(({ isBroken }) => isBroken) ? all.sort() : all);
    const expected = reportsToOwner(task) ? [] : outcomes;
    assert.deepEqual(inOrder(told), inOrder(expected), `what was told of ${id}`);
    const accounts = cancelled.filter((each) => each === id).length;
    if (!task.owner) assert.equal(accounts, statusOf(task) === 'cancelled' ? 1 : 0);
  }
}

/** How often the session's usage went from below its budget to at or above it. */
function timesSpent(parent: Parent) {
  const board = workingCopy(emptyBoard(parent.board.parentId));
  const isSpent = () =>
    Object.entries(parentBudget(board, parent.rules)).some(
      ([measure, limit]) => measured(totalUsage(board.head.usage), measure) >= limit,
    );
  return ledger.journal(board.parentId).filter((timed) => {
    const wasSpent = isSpent();
    apply(board, timed);
    return !wasSpent && isSpent();
  }).length;
}

/** Whatever is still open waits for a decision that the parent has been asked for. */
function nothingIsStuckInSilence(parent: Parent) {
  const { board, rules, now } = parent;
  assert.deepEqual(advancing(board, rules, now), [], 'what should advance has');
  const heard = (pattern: RegExp, since = 0) =>
    toldTo(parent).filter(({ text, revision }) => revision > since && pattern.test(text)).length;
  const events = eventsOf(parent);
  for (const { id, help } of parent.inState('waiting').filter(({ help }) => !help.helperId)) {
    // Once it has answered the request or passed it on, the parent takes it for dealt with.
    const dealtWith = events.findLastIndex(
      (event) => event.id === id && (event.helperId || event.type === 'help_answered'),
    );
    const open = `<need_help id="${help.id}"|${help.id} is still open|Still open: .*${help.id}\\b`;
    assert.ok(heard(new RegExp(open), dealtWith + 1), `the parent knows that ${help.id} is open`);
  }
  const pauses = events.filter(({ type }) => type === 'queue_paused').length;
  assert.equal(heard(/queue is paused|paused the queue/), pauses, 'the parent hears of each pause');
  const spent = events
    .filter(({ notice }) => notice?.topic === 'budget')
    .map(({ notice }) => notice.id);
  assert.equal(spent.length, timesSpent(parent), 'each spent budget has one notice');
  const raisedUnread = events.flatMap(({ type, noticeIds }, index) =>
    type === 'notices_withdrawn' &&
    events.slice(Math.max(0, index - 2), index).some((each) => each.type === 'budget_raised')
      ? noticeIds.filter((id) => spent.includes(id))
      : [],
  );
  assert.equal(
    heard(/Dispatch has stopped/),
    spent.length - raisedUnread.length,
    'which the parent hears, unless the budget was raised first',
  );
  if (isParentSpent(board, rules, now)) assert.ok(timesSpent(parent) > 0);
  else if (!board.head.paused) {
    assert.deepEqual(parent.inState('reviewing'), []);
    for (const kind of Object.values(parent.waits)) assert.match(kind, /held|after/);
  }
}

function statusNamesEveryOpenTask({ board, rules, now, open }: Parent) {
  const text = overview(boardView(board, rules, now), []);
  const shown = text.match(/^\S+ \(\w+\): \w+/gm) ?? [];
  const rest = [...text.matchAll(/^… (\d+) more$/gm)].reduce((sum, [, more]) => sum + +more, 0);
  const expected = open.map((task) => `${task.id} (${task.agent}): ${statusOf(task)}`);
  const missing = expected.filter((row) => !shown.includes(row));
  assert.deepEqual(
    [shown.length + rest, missing.length],
    [expected.length, rest],
    'the status shows or counts every open task',
  );
}

function play(chosenRules, chosenMoves, seen: Set<string>) {
  const parents = [0, 1, 2].map(() => new WatchedParent(ledger, presence, chosenRules));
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
    statusNamesEveryOpenTask(parent);
    parent.drain();
    statusNamesEveryOpenTask(parent);
    const { board, rules, now } = parent;
    const hasNews = board.inbox.some(({ wake }) => wake !== 'never');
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
  // A simulation that never got this far would prove little.
  const landmarks = [
    ...['check_failed', 'review_rejected', 'over_budget', 'ambiguous', 'interrupted', 'failures'],
    ...['help_resolved', 'attempt_opened', 'single blocked', 'budget_warned', 'note_delivered'],
    ...['deep mergeable', 'deep blocked', 'deep incomplete', 'deep_review over_budget'],
    ...['second attempt cancelled', 'second attempt failed', 'help cancelled', 'help failed'],
    ...['result replaced', 'gates lapsed', 'task_moved', 'plan_ended'],
    ...['land landed', 'land conflicted', 'land superseded', 'land blocked', 'land moved'],
    ...['check conflicted', 'work strayed', 'work unresolved', 'work held', 'hold_set'],
    ...['prove judged', 'prove unproven', 'none mergeable', 'terms_replaced', 'judged again'],
    ...['race won', 'adopted failed', 'final check passed', 'final check failed'],
    ...['duplicate_id', 'unknown_id', 'wrong_state', 'not_allowed'],
  ];
  const unseen = () => landmarks.filter((landmark) => !seen.has(landmark));
  // Any new move changes what a seed plays, so further seeds are played until every landmark is met.
  for (let more = 0; more < 8 && unseen().length > 0; more += 1)
    fc.assert(
      fc.property(rules, moves, (chosenRules, chosenMoves) => play(chosenRules, chosenMoves, seen)),
      // Shrinking hundreds of moves would take many minutes.
      { seed: seed + more, numRuns: more ? 20 : numRuns, endOnFailure: true, unbiased: true },
    );
  assert.deepEqual(unseen(), []);
});
