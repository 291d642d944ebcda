import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cancel } from '../../lib/app/cancel.ts';
import { continueTask } from '../../lib/app/continue.ts';
import { askHelp, forward } from '../../lib/app/help.ts';
import { DEFAULTS } from '../../lib/config/layers.ts';
import { charge } from '../../lib/core/commands/usage.ts';
import { confirm, offer } from '../../lib/core/inbox.ts';
import { refOf, statusOf } from '../../lib/core/model/task.ts';
import { advanceReview } from '../../lib/core/stages/review.ts';
import { boardView, detailOf } from '../../lib/core/views.ts';
import { fileLesson, listLessons, matchLessons } from '../../lib/store/lessons.ts';
import { storedReport, storeReport } from '../../lib/store/reports.ts';
import {
  add,
  begin,
  complete,
  everythingOf,
  finish,
  ORIGIN,
  openBoards,
  tamper,
} from '../support/stored-boards.ts';

const CUT = 'substr(body, 1, 60)';
const cut = (key: string) => `UPDATE tasks SET body = ${CUT} WHERE key = '${key}'`;

const read = (draft) => [offer(draft, undefined, 'message'), confirm(draft, undefined, 'message')];
const sendBack = (id) => (draft) =>
  continueTask(draft, { id, prompt: 'Again.', from: 'parent', plan: 'next' });
const ask = (id) => (draft) => [
  begin(id)(draft),
  askHelp(draft, id, 'explore', 'Where?'),
  finish(id)(draft),
];
const review = (id) => (draft) => advanceReview(draft, refOf(draft.task(id)), undefined);

const PLAN = [complete('old'), add('a'), begin('a'), add('b', { after: ['a'] }), add('c'), read];

/** A host runs the commands and is killed, the file is changed, and another host starts. */
function afterDamage(t, commands, ...changes: string[]) {
  const first = openBoards();
  first.boards.hold('p');
  for (const command of commands) first.boards.execute('p', command);
  first.close();
  for (const sql of changes) tamper(first.db.path, sql);
  const host = openBoards(first.directory);
  t.after(host.close);
  return {
    ...host,
    states: () =>
      everythingOf(host.ledger, 'p')
        .all.map((task) => `${task.id} ${statusOf(task)}`)
        .sort(),
    notices: () =>
      host.ledger
        .load('p')
        .board.inbox.map(({ text }) => text)
        .filter((text) => text.includes('set aside')),
    setAside: () =>
      tamper(host.db.path, 'SELECT kind, key FROM set_aside').map(
        ({ kind, key }) => `${kind} ${key}`,
      ),
  };
}

for (const [how, body, problem] of [
  ['is cut short', CUT, 'its JSON is cut short or malformed'],
  ['is no object', `'null'`, 'it is no record'],
  ['lacks a field', `json_remove(body, '$.gates')`, 'its field "gates" is missing or wrong'],
  [
    'names another task',
    `json_set(body, '$.id', 'c')`,
    "its JSON disagrees with the row's other columns",
  ],
  [
    'breaks an invariant',
    `json_set(body, '$.standing', 7)`,
    'it breaks the rule that the standing attempt passed every gate after its last run',
  ],
]) {
  test(`an open task's row that ${how} is kept whole and named, and its dependant is held`, (t) => {
    const host = afterDamage(t, PLAN, `UPDATE tasks SET body = ${body} WHERE key = 'a'`);
    const [row] = tamper(host.db.path, `SELECT * FROM tasks WHERE key = 'a'`);
    host.boards.hold('p');
    const [kept] = tamper(host.db.path, 'SELECT * FROM set_aside');
    assert.deepEqual([JSON.parse(kept.row), kept.problem], [row, problem]);
    assert.deepEqual(host.states(), ['a failed', 'b queued', 'c queued', 'old done']);
    assert.equal(
      boardView(host.boards.peek('p'), DEFAULTS, 0).queue[0].reason,
      'held because a failed',
    );
    assert.equal(host.printed.length, 1);
    assert.ok(
      host.warnings.current[0].includes(`session p, and set aside: task "a" (${problem}).`),
    );
    assert.equal(host.notices().length, 1);
    assert.match(host.notices()[0], /row for task "a" could not be read.*Held behind it: b\./s);
  });
}

test('a lost task cannot be continued without its gates, and dismissing it clears the warning for good', (t) => {
  const commands = [
    add('Fix', { gates: { check: 'make', review: 'none' } }),
    begin('Fix'),
    add('next', { after: ['Fix'] }),
  ];
  const host = afterDamage(t, commands, cut('fix'));
  host.boards.hold('p');
  assert.match(host.notices()[0], /Held behind it: next.*Dispatch it anew/s);
  assert.throws(() => host.boards.execute('p', sendBack('Fix')), /was lost.*Dispatch a new task/);
  host.boards.execute('p', (draft) => cancel(draft, 'Fix', 'user'));
  assert.deepEqual(
    [host.states(), host.warnings.current, host.setAside()],
    [['Fix failed', 'next cancelled'], [], ['task fix']],
  );
  const later = openBoards(host.directory);
  t.after(later.close);
  assert.deepEqual(later.printed, []);
});

test('however many hosts start, the orchestrator is told once and the user until the row is deleted', (t) => {
  const host = afterDamage(t, PLAN, cut('a'));
  // This host shows the damage, but dies before it has stored anything.
  host.ledger.load('p');
  for (let count = 0; count < 2; count += 1) {
    const next = openBoards(host.directory);
    next.boards.hold('p');
    assert.equal(next.warnings.current.length, 1);
    next.close();
  }
  assert.deepEqual([host.notices().length, host.setAside()], [1, ['task a']]);
  assert.equal(host.warnings.current.length, 1);
  tamper(host.db.path, 'DELETE FROM set_aside');
  assert.deepEqual(host.warnings.current, []);
});

test('a session that no host owns is shown without its bad row, which is set aside once the ledger takes writes', (t) => {
  const host = afterDamage(
    t,
    [add('a')],
    'UPDATE parents SET owner = NULL',
    `UPDATE tasks SET body = body || '}'`,
  );
  host.db.run('PRAGMA query_only = ON');
  assert.equal(host.boards.peek('p').tasks.size, 0);
  assert.deepEqual([host.setAside(), host.warnings.current.length], [[], 1]);
  assert.throws(() => host.boards.hold('p'), { code: 'ledger_failed' });
  host.db.run('PRAGMA query_only = OFF');
  host.boards.hold('p');
  assert.deepEqual([host.states(), host.setAside()], [['a failed'], ['task a']]);
  assert.deepEqual(tamper(host.db.path, 'SELECT open FROM parents'), [{ open: 0 }]);
});

test("damage that one host sees in a living host's session does not disturb that host", (t) => {
  const [owner, other] = [openBoards()].flatMap((first) => [first, openBoards(first.directory)]);
  t.after(() => [owner.close(), other.close()]);
  owner.boards.hold('p');
  for (const command of PLAN) owner.boards.execute('p', command);
  for (const key of ['a', 'old']) tamper(owner.db.path, cut(key));
  other.boards.recoverAbandoned();
  assert.deepEqual([...other.boards.peek('p').tasks.keys()], ['b', 'c']);
  assert.match(other.warnings.current.join(), /task "a"/);

  owner.boards.execute('p', finish('a'));
  assert.deepEqual(
    [statusOf(other.ledger.recall('p', 'c')), other.warnings.current],
    ['queued', []],
  );
  other.boards.peek('p');
  assert.equal(statusOf(other.ledger.recall('p', 'a')), 'done');

  // A finished task is in no host's memory, so any host may set it aside.
  assert.equal(statusOf(other.ledger.recall('p', 'old')), 'failed');
  for (const command of [begin('b'), finish('b')]) owner.boards.execute('p', command);
  assert.equal(statusOf(other.ledger.recall('p', 'b')), 'done');
});

test("an unreadable owner's helper is cancelled, and an unreadable helper's request is open again", (t) => {
  const helper = { name: 'explore', access: 'read' } as const;
  const commands = ['x', 'y'].flatMap((id) => [
    add(id),
    ask(id),
    (draft) => forward(draft, ORIGIN, { from: id, target: helper }),
  ]);
  const host = afterDamage(t, commands, cut('x'), cut('y#help-1'));
  host.boards.hold('p');
  assert.deepEqual(host.states(), [
    'x failed',
    'x#help-1 cancelled',
    'y waiting',
    'y#help-1 failed',
  ]);
  assert.equal(host.ledger.recall('p', 'y').help.helperId, undefined);
  assert.match(host.notices()[1], /help-2 is still open/);
});

test('a part whose owner is gone altogether does not run on alone', (t) => {
  const commands = [complete('a', { gates: { review: 'single' } }), review('a')];
  const host = afterDamage(t, commands, `DELETE FROM tasks WHERE key = 'a'`);
  host.boards.hold('p');
  assert.deepEqual([host.states(), host.notices().length], [['a#review-1-1 failed'], 1]);
});

test("a finished task's row is set aside and named when it is read", (t) => {
  const host = afterDamage(t, PLAN, cut('old'));
  host.boards.hold('p');
  const { status, reason } = detailOf(host.ledger.recall('p', 'old'));
  assert.equal(status, 'failed');
  assert.match(reason, /row for task "old" could not be read/);
  assert.match(host.warnings.current.join(), /task "old"/);
  assert.equal(host.ledger.history('p', { limit: 9 }).tasks.at(-1).status, 'failed');

  assert.deepEqual([host.notices(), host.setAside()], [[], ['task old']]);
});

for (const query of [{}, { outcome: 'done' }, { text: 'did X' }]) {
  test(`a damaged preview is made again from its task, in the history ${JSON.stringify(query)}`, (t) => {
    const host = afterDamage(
      t,
      ['x1', 'x2', 'x3'].map((id) => complete(id)),
      `UPDATE tasks SET preview = substr(preview, 1, 30) WHERE key = 'x2'`,
      `UPDATE tasks SET preview = NULL WHERE key = 'x3'`,
    );
    const { tasks } = host.ledger.history('p', { limit: 9, ...query });
    assert.deepEqual(
      tasks.map(({ result }) => result),
      ['Did x3', 'Did x2', 'Did x1'],
    );
    assert.deepEqual(
      [host.setAside(), host.notices(), host.printed],
      [['preview x3', 'preview x2'], [], []],
    );
  });
}

test("a session whose own record is damaged keeps its tasks, its requests' numbers and its spending", (t) => {
  const commands = [add('a'), (draft) => charge(draft, 'a', { cost: 2 }), ask('a'), complete('b')];
  const host = afterDamage(t, commands, `UPDATE parents SET head = substr(head, 1, 20)`);
  host.boards.hold('p');
  for (const command of [add('c'), ask('c')]) host.boards.execute('p', command);
  const { helpRequests, usage } = boardView(host.boards.peek('p'), DEFAULTS, 0);
  assert.deepEqual([helpRequests.map(({ id }) => id), usage.cost], [['help-1', 'help-2'], 2]);
  assert.deepEqual(
    [host.states(), host.setAside()],
    [['a waiting', 'b done', 'c waiting'], ['head p']],
  );
  assert.match(host.notices().join(), /the session's own record could not be read.*notes/);
});

for (const sql of [`UPDATE plans SET body = '{'`, 'DELETE FROM plans']) {
  test(`the tasks of an open plan go on after ${sql}`, (t) => {
    const host = afterDamage(t, [add('a')], sql);
    for (const command of [begin('a'), finish('a')]) host.boards.execute('p', command);
    assert.deepEqual(
      [host.ledger.recallPlan('p', 'plan').outcome, host.setAside()],
      ['done', ['plan plan']],
    );
  });
}

test('a task can join an ended plan whose row is damaged', (t) => {
  const host = afterDamage(t, [complete('a')], `UPDATE plans SET body = '{'`);
  host.boards.execute('p', complete('b'));
  assert.deepEqual([host.states(), host.setAside()], [['a done', 'b done'], ['plan plan']]);
});

test('a damaged notice makes way for one that wakes the orchestrator, and the others stay', (t) => {
  const host = afterDamage(
    t,
    [complete('a'), complete('b')],
    `UPDATE notices SET body = ${CUT} WHERE rowid = 1`,
  );
  host.boards.hold('p');
  const [kept, added, ...more] = host.ledger.load('p').board.inbox;
  assert.deepEqual([kept.topic, added.wake, more], ['outcome:b', 'now', []]);
  assert.match(added.text, /row for notice "n\d+" could not be read.*orchestration_status/);
});

test('a damaged lesson or review report is set aside and named, and the others are still found', (t) => {
  const { db, warnings, close } = openBoards();
  t.after(close);
  for (const text of ['Linter one', 'Linter two'])
    fileLesson(db, '/a', { layer: 'heuristic', text, about: text }, 1);
  for (const key of ['bad', 'good'])
    storeReport(db, key, { text: key, verdict: 'mergeable', findings: [] }, 1);
  tamper(db.path, `UPDATE lessons SET layer = 'rumour' WHERE id = 1`);
  tamper(
    db.path,
    `UPDATE reports SET body = json_set(body, '$.verdict', 'fine') WHERE key = 'bad'`,
  );
  assert.deepEqual(matchLessons(db, '/a', 'linter'), ['Linter two']);
  assert.equal(listLessons(db, '/a').length, 1);
  assert.deepEqual([storedReport(db, 'bad'), storedReport(db, 'good').text], [undefined, 'good']);
  assert.match(
    warnings.current.join(),
    /lesson "1" \(its field "layer".*report "bad" \(its field "verdict"/,
  );
});
