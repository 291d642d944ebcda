import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cancel } from '../../lib/app/cancel.ts';
import { userRaisesBudget } from '../../lib/app/user.ts';
import { recover } from '../../lib/core/commands/recovery.ts';
import { charge } from '../../lib/core/commands/usage.ts';
import { isParentDue } from '../../lib/core/inbox.ts';
import { Desk, openLedger } from '../support/desk.ts';

const ledger = openLedger();
const SPENT = { kind: 'over_budget', reason: 'Reached it.' } as const;

function sixRunning(rules: object) {
  const desk = new Desk(ledger, { slots: 6, ...rules });
  for (let count = 0; count < 7; count += 1) desk.dispatch(undefined);
  const running = desk.startAll();
  desk.execute((draft) => running.map((id) => charge(draft, id, { input: 100 })));
  return { desk, running };
}

test("when the session's budget holds many tasks, the parent wakes once and a raise is enough", () => {
  const { desk, running } = sixRunning({ budget: { tokens: 500 } });
  const due = running.map((id) => {
    desk.finish(id, { kind: 'held' });
    return isParentDue(desk.board, desk.rules, desk.now);
  });
  assert.equal(desk.board.head.paused, undefined);
  assert.deepEqual(due, [false, false, false, false, false, true]);
  desk.execute((draft) => userRaisesBudget(draft, { tokens: 9_000 }));
  assert.deepEqual(desk.startAll(), running);
});

test('tasks that spend their own budgets do count as failures in a row', () => {
  const { desk, running } = sixRunning({ taskBudget: { tokens: 100 } });
  for (const id of running) desk.finish(id, SPENT);
  assert.equal(desk.board.head.paused, 'failures');
});

function checking(rules: object = {}) {
  const desk = new Desk(ledger, rules);
  desk.dispatch('a', { check: 'test' });
  desk.finish(desk.startNext());
  return desk;
}

test("a running check's time counts against the session, and is charged if it is cancelled", () => {
  const desk = checking({ budget: { seconds: 5 } });
  desk.dispatch('next');
  desk.now += 6_000;
  assert.deepEqual(desk.waits, { next: 'budget' });
  desk.execute((draft) => cancel(draft, 'a', 'parent'));
  assert.equal(desk.view('a').usage.seconds, 6);
});

test('a check is not charged for the time that its host was down', () => {
  const desk = checking({ budget: { seconds: 5 } });
  desk.dispatch('next');
  const lastAlive = desk.now + 2_000;
  desk.now += 60_000;
  desk.execute((draft) => recover(draft, lastAlive));
  assert.deepEqual(desk.waits, { next: 'ready' });
  assert.equal(desk.view('a').usage.seconds, 2);
});
