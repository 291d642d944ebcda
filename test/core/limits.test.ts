import assert from 'node:assert/strict';
import { test } from 'node:test';
import { continueTask } from '../../lib/app/continue.ts';
import { enqueue } from '../../lib/app/dispatch.ts';
import { askHelp } from '../../lib/app/help.ts';
import { postNote } from '../../lib/app/notes.ts';
import { userReturned } from '../../lib/app/user.ts';
import { shareNotes } from '../../lib/core/commands/notes.ts';
import { LIMITS, SHOWN } from '../../lib/core/limits.ts';
import { taskStatus } from '../../lib/core/text/status.ts';
import { Desk, ORIGIN, openLedger, order } from '../support/desk.ts';

const ledger = openLedger();

const continues = (desk: Desk, id: string) =>
  desk.execute((draft) => continueTask(draft, { id, prompt: 'More', from: 'parent', plan: 'b' }));

function withTasks(count: number, rules = {}) {
  const desk = new Desk(ledger, rules);
  desk.execute((draft) => {
    for (let index = 0; index < count; index += 1) enqueue(draft, ORIGIN, order());
  });
  return desk;
}

const notes = (desk: Desk, count: number, text: (index: number) => string, to?: string) =>
  desk.execute((draft) => {
    for (let index = 0; index < count; index += 1) postNote(draft, undefined, text(index), to);
  });

const TEXTS = {
  prompt: (desk, prompt) => desk.dispatch(undefined, { prompt }),
  help: (desk, text) => desk.execute((draft) => askHelp(draft, 't1', 'explore', text)),
  note: (desk, text) => desk.execute((draft) => postNote(draft, undefined, text)),
};

for (const [name, send] of Object.entries(TEXTS)) {
  test(`a ${name} text is taken up to its limit, and refused when longer or blank`, () => {
    const desk = withTasks(1);
    desk.startAll();
    const limit = LIMITS[name];
    const message = new RegExp(`has ${limit + 1} characters; the limit is ${limit}\\. Shorten`);
    assert.throws(() => send(desk, 'x'.repeat(limit + 1)), { code: 'over_limit', message });
    assert.throws(() => send(desk, ' \n'), /is empty/);
    send(desk, 'x'.repeat(limit));
  });
}

test('an id may be in any script, but not too long, reserved, or shaped like markup or a part', () => {
  const desk = new Desk(ledger);
  const refused = ['x'.repeat(LIMITS.id + 1), 'ALL', 'help-1', 'Sisyphus', 'a#b', 'a"<b>', 'a\nb'];
  for (const id of refused) assert.throws(() => desk.dispatch(id), { code: 'bad_argument' });
  for (const id of ['x'.repeat(LIMITS.id), '登录', 'api/v2.1', '__proto__', 't6'])
    assert.equal(desk.dispatch(` ${id} `).id, id);
  assert.throws(() => desk.dispatch('T6'), { code: 'duplicate_id' });
  assert.equal(desk.dispatch(undefined).id, 't7');
});

test('open tasks are limited, whether new or sent back, and finished ones do not count', () => {
  const desk = withTasks(LIMITS.singleTasks, { slots: 1 });
  assert.throws(() => desk.dispatch('more'), /500 tasks are open/);
  desk.finish(desk.startNext());
  desk.dispatch('more');
  assert.throws(() => continues(desk, 't1'), /500 tasks are open/);
});

test('open help requests are limited', () => {
  const desk = withTasks(LIMITS.openHelp + 1, { slots: 256 });
  const [last, ...others] = desk.startAll();
  desk.execute((draft) => others.map((id) => askHelp(draft, id, 'explore', 'Where?')));
  assert.throws(
    () => desk.execute((draft) => askHelp(draft, last, 'explore', 'Where?')),
    /100 help requests are open/,
  );
});

test('dispatches are counted until the user speaks', () => {
  const desk = withTasks(2, { maxDispatches: 2 });
  assert.throws(() => desk.dispatch('more'), { code: 'dispatch_limit' });
  desk.execute(userReturned);
  assert.equal(desk.view(desk.dispatch('more').id).status, 'queued');
});

test('unread notices are limited, but unread notes never bar a task from being sent back', () => {
  const desk = withTasks(2, { slots: 1 });
  desk.finish(desk.startNext());
  notes(desk, LIMITS.inbox, () => 'Look', 't1');
  assert.throws(() => notes(desk, 1, () => 'Look', 't1'), /too many unread notices/);
  assert.equal(continues(desk, 't1').how, 'reopened');
  for (let sent = 0; sent < LIMITS.inbox; sent += 1) continues(desk, 't2');
  assert.throws(() => continues(desk, 't2'), /100 unread notices/);
});

test('the board keeps its newest notes, and a task gets the newest that fit, once', () => {
  const desk = withTasks(1);
  notes(desk, LIMITS.notesKept + 5, (index) => `Note ${index}.`.padEnd(100, '.'));
  assert.equal(desk.board.head.notes.length, LIMITS.notesKept);
  const shared = () => {
    desk.execute((draft) => shareNotes(draft, draft.task('t1')));
    return desk.read('t1');
  };
  const text = shared();
  assert.match(text, /Note 203\..*\n.*Note 204\.+<\/note>$/);
  assert.ok(text.length > SHOWN.notes * 0.9 && text.replaceAll('\n', '').length <= SHOWN.notes);
  assert.equal(shared(), '');
});

test('a running task misses no note, however many were posted since its last step', () => {
  const desk = withTasks(1);
  desk.startNext();
  desk.now += 1;
  notes(desk, 9, (index) => `Note ${index}.`.padEnd(400, '.'));
  desk.execute((draft) => shareNotes(draft, draft.task('t1')));
  assert.equal(desk.read('t1').split('</note>').length - 1, 9);
});

test('a long result reaches the parent as its head and its ending, and status pages through the rest', () => {
  const desk = withTasks(1);
  const text = `${'a'.repeat(SHOWN.resultToParent)}${'b'.repeat(SHOWN.page)}c`;
  desk.finish(desk.startNext(), { kind: 'completed', text });
  assert.match(
    desk.read(),
    />a{3000}\n\[8001 characters left out\]\n…b{999}c<\/task-result>\nThe rest: .*offset: 3000\)/,
  );
  const pageAt = (offset) => taskStatus(desk.task('t1'), undefined, offset);
  assert.match(pageAt(4_000), />b{8000}<\/task-result>\nThe rest: .*offset: 12000\)/);
  assert.match(pageAt(12_000), />c<\/task-result>$/);
  assert.throws(() => pageAt(12_001), /past the end/);
});

test('when many long results arrive together, the later ones shrink to a line and none is dropped', () => {
  const desk = withTasks(30, { slots: 30 });
  for (const id of desk.startAll()) desk.finish(id, { kind: 'completed', text: 'x'.repeat(4_000) });
  const text = desk.read();
  assert.equal(text.match(/<task-result /g).length, 30);
  assert.ok(text.length <= SHOWN.delivery);
});
