import assert from 'node:assert/strict';
import { test } from 'node:test';
import { countFailures, countLanded, countOutcomes } from '../../lib/store/history.ts';
import { add, complete, openBoards } from '../support/stored-boards.ts';

test('no command or snapshot reads through all that is stored', (t) => {
  const { boards, ledger, db, close } = openBoards();
  const spies = ['all', 'get', 'run', 'tuples'].map((method) => t.mock.method(db, method));
  boards.execute('p', complete('old'));
  boards.execute('p', add('new'));
  ledger.recall('p', 'absent');
  ledger.history('p', { limit: 20 });
  ledger.history('p', { limit: 20, outcome: 'done', text: 'old' });
  ledger.haltedParents();
  ledger.owned();
  assert.deepEqual(ledger.currentParents(9), ['p']);

  const scans = spies
    .flatMap((spy) => spy.mock.calls)
    .flatMap(({ arguments: [sql, ...values] }) => db.all(`EXPLAIN QUERY PLAN ${sql}`, ...values))
    .flatMap(({ detail }) => detail.match(/^SCAN (?!json_tree)\w.*/) ?? []);
  // The first stops at its LIMIT, and the others hold only open or halted parents.
  assert.deepEqual(scans.sort(), [
    'SCAN parents USING INDEX parents_by_activity',
    'SCAN parents USING INDEX parents_halted',
    'SCAN parents USING INDEX parents_open',
  ]);
  close();
});

test("the panel's counts read only the tasks that they count", (t) => {
  const { ledger, db, close } = openBoards();
  const spy = t.mock.method(db, 'tuples');
  countFailures(db, 'p');
  countLanded(db, 'p');
  countOutcomes(db, 'p', 'plan');
  ledger.history('p', { limit: 20, only: 'failures' });
  const indexes = spy.mock.calls
    .flatMap(({ arguments: [sql, ...values] }) => db.all(`EXPLAIN QUERY PLAN ${sql}`, ...values))
    .flatMap(({ detail }) => detail.match(/(?<=INDEX )tasks_\w+/) ?? []);
  assert.deepEqual(indexes, ['tasks_failed', 'tasks_landed', 'tasks_by_plan', 'tasks_failed']);
  close();
});

test('a search takes its text as it is, in any case, and finds no name of a field', () => {
  const { boards, ledger, close } = openBoards();
  boards.execute('p', complete('a', { prompt: `${'Long. '.repeat(99)}\nÜnï[*]-1` }));
  const found = (text) =>
    ledger.history('p', { limit: 9, text }).tasks.map(({ passage }) => passage);
  assert.deepEqual(found('NÏ[*'), [{ before: 'Ü', match: 'nï[*', after: ']-1' }]);
  for (const text of ['ü*1', 'ü?ï', 'createdAt']) assert.deepEqual(found(text), [], text);
  close();
});

test('a session that is paused or waits for a budget is found, though it is old and has no open task', () => {
  const { boards, ledger, close } = openBoards();
  boards.execute('paused', (draft) => draft.emit({ type: 'queue_paused', cause: 'user' }));
  boards.execute('spent', (draft) => draft.emit({ type: 'budget_awaited', isAwaited: true }));
  boards.execute('idle', complete('a', { prompt: '"paused":"user"' }));
  assert.deepEqual([ledger.currentParents(0), ledger.haltedParents()], [[], ['paused', 'spent']]);
  boards.execute('paused', (draft) => draft.emit({ type: 'queue_resumed' }));
  assert.deepEqual(ledger.haltedParents(), ['spent']);
  close();
});

test('a search finds Chinese across Markdown, which has no spaces around it', () => {
  const { boards, ledger, close } = openBoards();
  boards.execute(
    'p',
    complete('a', { prompt: '已经**修复**了税率，按照`规则`四舍五入到**2**位。' }),
  );
  for (const text of ['已经修复', '按照规则四舍五入', '到2位'])
    assert.equal(ledger.history('p', { limit: 9, text }).tasks.length, 1, text);
  close();
});
