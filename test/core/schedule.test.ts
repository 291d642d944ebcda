import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cancel } from '../../lib/app/cancel.ts';
import { continueTask } from '../../lib/app/continue.ts';
import { askHelp, forward } from '../../lib/app/help.ts';
import { userCancels, userPauses } from '../../lib/app/user.ts';
import { isParentDue } from '../../lib/core/inbox.ts';
import { advancing, byFairShare } from '../../lib/core/schedule.ts';
import { advanceReview } from '../../lib/core/stages/review.ts';
import { Desk, ORIGIN, openLedger } from '../support/desk.ts';

const ledger = openLedger();
const writer = (...writes: string[]) => ({
  access: 'write',
  writes: writes.length > 0 ? writes : undefined,
});
const isDue = (desk: Desk) => isParentDue(desk.board, desk.rules, desk.now);

const continues = (desk: Desk, id: string, prompt = 'Again') =>
  desk.execute((draft) => continueTask(draft, { id, prompt, from: 'parent', plan: 'later' }));

function asks(desk: Desk, id: string) {
  desk.read(id);
  desk.execute((draft) => askHelp(draft, id, 'explore', 'Where?'));
  desk.finish(id);
}

const forwards = (desk: Desk, from: string, target) =>
  desk.execute((draft) => forward(draft, ORIGIN, { from, target }));
const EXPLORE = { name: 'explore', access: 'read' };

test('higher priorities start first, and equal ones in the order they came', () => {
  const desk = new Desk(ledger, { slots: 9 });
  for (const id of ['low-1', 'normal-1', 'high-1', 'low-2', 'high-2', 'normal-2'])
    desk.dispatch(id, { priority: id.split('-')[0] });
  assert.deepEqual(desk.startAll(), ['high-1', 'high-2', 'normal-1', 'normal-2', 'low-1', 'low-2']);
});

test('a task that is sent back queues behind those that were already waiting', () => {
  const desk = new Desk(ledger, { slots: 1 });
  for (const id of ['a', 'b']) desk.dispatch(id);
  desk.finish(desk.startNext());
  continues(desk, 'a');
  assert.deepEqual(desk.startAll(), ['b']);
  assert.deepEqual(desk.waits, { a: 'slots' });
});

test('narrow writers cannot starve an earlier one that needs the whole workspace', () => {
  const desk = new Desk(ledger);
  desk.dispatch('first', writer('a'));
  desk.dispatch('whole', writer());
  desk.dispatch('later', writer('b'));
  desk.dispatch('reader');
  assert.deepEqual(desk.startAll(), ['first', 'reader']);
  desk.finish('first');
  assert.deepEqual(desk.startAll(), ['whole']);
});

test('a folder overlaps what is in it, whatever the letter case, but not its namesakes', () => {
  const desk = new Desk(ledger);
  desk.dispatch('folder', writer('src'));
  desk.dispatch('inside', writer('SRC/a.ts'));
  desk.dispatch('namesake', writer('src2'));
  assert.deepEqual(desk.startAll(), ['folder', 'namesake']);
});

test('a free place goes to the parent that runs least, then to the one that waited longest', () => {
  const contenders = [
    { name: 'busy', running: 3, servedAt: 1 },
    { name: 'just served', running: 1, servedAt: 9 },
    { name: 'waiting', running: 1, servedAt: 2 },
  ];
  assert.deepEqual(
    contenders.sort(byFairShare).map(({ name }) => name),
    ['waiting', 'just served', 'busy'],
  );
});

test('the results of one step wake the parent together, and a failure wakes it at once', () => {
  const desk = new Desk(ledger);
  for (const id of ['a', 'b', 'c']) desk.dispatch(id);
  desk.dispatch('other', {}, { ...ORIGIN, plan: 'step-2' });
  desk.startAll();
  desk.finish('a');
  assert.equal(isDue(desk), false);
  desk.finish('b', { kind: 'stalled', reason: 'Silent.' });
  assert.equal(isDue(desk), true);
  desk.read();
  desk.finish('c');
  assert.equal(isDue(desk), true);
});

test('a dependant waits again while the task before it is sent back', () => {
  const desk = new Desk(ledger, { slots: 1 });
  desk.dispatch('a');
  desk.dispatch('b', { after: ['a'] });
  desk.finish(desk.startNext(), { kind: 'completed', text: 'First.' });
  continues(desk, 'a');
  assert.deepEqual(desk.waits, { b: 'after', a: 'ready' });
  desk.finish(desk.startNext(), { kind: 'completed', text: 'Second.' });
  assert.match(desk.read(desk.startNext()), /^<task-result [^>]+>Second\.<\/task-result>$/);
});

test('help cannot be forwarded to a task that waits for the asker', () => {
  const desk = new Desk(ledger);
  desk.dispatch('a');
  desk.dispatch('b', { after: ['a'] });
  asks(desk, desk.startNext());
  assert.throws(() => forwards(desk, 'help-1', 'b'), /"b" is itself waiting/);
});

for (const [how, act] of Object.entries({
  cancelled: (desk) => desk.execute((draft) => cancel(draft, 'a', 'parent')),
  'answered directly': (desk) => continues(desk, 'help-1'),
})) {
  test(`when a shared helper goes because its owner is ${how}, the other request is raised again`, () => {
    const desk = new Desk(ledger);
    for (const id of ['a', 'b']) desk.dispatch(id);
    for (const id of desk.startAll()) asks(desk, id);
    forwards(desk, 'help-2', forwards(desk, 'help-1', EXPLORE).id);
    act(desk);
    assert.equal(isDue(desk), true);
    assert.match(desk.read(), /^help-2 is still open: its helper was cancelled/);
  });
}

test('a failed helper points to a step that works', () => {
  const desk = new Desk(ledger);
  desk.dispatch('a');
  asks(desk, desk.startNext());
  forwards(desk, 'help-1', EXPLORE);
  desk.finish(desk.startNext(), { kind: 'stalled', reason: 'Silent.' });
  assert.match(desk.read(), /help-1 is still open\.\nForward the request again/);
  assert.equal(forwards(desk, 'help-1', EXPLORE).id, 'a#help-2');
});

test('a finished task that only helped does not report its old result again', () => {
  const desk = new Desk(ledger);
  for (const id of ['expert', 'asker']) desk.dispatch(id);
  desk.startAll();
  desk.finish('expert', { kind: 'completed', text: 'Old news.' });
  asks(desk, 'asker');
  desk.read();
  forwards(desk, 'help-1', 'expert');
  continues(desk, 'help-1');
  desk.startAll();
  desk.finish('expert');
  assert.doesNotMatch(desk.read(), /Old news/);
});

test('guidance that arrives during the last check is read before the task can fail', () => {
  const desk = new Desk(ledger, { maxRework: 0 });
  desk.dispatch('a', { check: 'test' });
  desk.finish(desk.startNext());
  continues(desk, 'a', 'Mind the flag');
  desk.check('a', 1);
  assert.match(desk.read(desk.startNext()), /Mind the flag\n\nThe check failed/);
});

test('guidance that arrives during a review is read, even if that review is no approval', () => {
  const desk = new Desk(ledger);
  desk.dispatch('a', { review: 'single' });
  desk.finish(desk.startNext());
  continues(desk, 'a', 'Mind the flag');
  desk.review('a', ['gap']);
  assert.equal(desk.read(), '');
  assert.match(desk.read(desk.startNext()), /Mind the flag/);
});

test('a review that leaves a gap is no approval, and lesser findings do not hide the gap', () => {
  const desk = new Desk(ledger);
  desk.dispatch('a', { review: 'single' });
  desk.finish(desk.startNext());
  desk.review('a', [...Array(12).fill('non_blocking'), 'verify', 'gap']);
  assert.match(desk.read(), /cause="review_rejected".*>1\. \[gap.*\n2\. \[verify/s);
});

function helping(expert: { check?: string } = {}) {
  const desk = new Desk(ledger, { maxRework: 0 });
  desk.dispatch('expert', expert);
  desk.dispatch('asker');
  desk.startAll();
  desk.finish('expert', { kind: 'completed', text: 'My result.' });
  if (expert.check) desk.check('expert', 0);
  asks(desk, 'asker');
  desk.dispatch('next', { after: ['expert'] });
  desk.read();
  forwards(desk, 'help-1', 'expert');
  return desk;
}

for (const [how, act] of Object.entries({
  fails: (desk) => desk.finish(desk.startNext(), { kind: 'stalled', reason: 'No.', text: 'Half' }),
  'is cancelled': (desk) => desk.execute((draft) => userCancels(draft, 'expert')),
})) {
  test(`a done task stays done when its help ${how}, and its dependants get its result`, () => {
    const desk = helping();
    act(desk);
    assert.deepEqual([desk.view('expert').status, desk.task('expert').inbox], ['done', []]);
    assert.equal(ledger.history(desk.board.parentId, { limit: 1 }).tasks[0].id, 'expert');
    assert.equal(isDue(desk), true);
    assert.match(desk.read(), /help-1 is still open/);
    assert.match(desk.read(desk.startNext()), /status="done"[^>]*>My result\.<\/task-result>$/);
  });
}

test('a done task whose help breaks its own check is done no longer', () => {
  const desk = helping({ check: 'test' });
  desk.finish(desk.startNext());
  desk.check('expert', 1);
  assert.equal(desk.view('expert').cause, 'check_failed');
  assert.deepEqual(desk.waits, { next: 'held' });
});

test("what a task's helper wrote is among the changes that its reviewer sees", () => {
  const desk = new Desk(ledger);
  desk.dispatch('a', { ...writer('src'), review: 'single' });
  asks(desk, desk.startNext());
  forwards(desk, 'help-1', { name: 'hermes', access: 'write' });
  const helper = desk.startNext();
  desk.changes(helper, ['src/made.ts']);
  desk.finish(helper);
  desk.finish(desk.startNext());
  assert.deepEqual(desk.view('a').changed, ['src/made.ts']);
});

test('a waiting landing leaves its slot to the reviewer of a writer in place, and stands still with it', () => {
  const desk = new Desk(ledger, { slots: 2 });
  desk.dispatch('here', { ...writer('src'), review: 'single' });
  for (const id of ['a', 'b']) desk.dispatch(id, { ...writer('src'), isolated: true });
  for (const id of ['here', 'a', 'b']) {
    assert.equal(desk.startNext(), id);
    desk.finish(id);
  }
  desk.execute((draft) => advanceReview(draft, desk.ref('here'), undefined));
  assert.deepEqual(desk.waits, { 'here#review-1-1': 'ready' });
  desk.execute(userPauses);
  assert.deepEqual(advancing(desk.board, desk.rules, desk.now), []);
});
