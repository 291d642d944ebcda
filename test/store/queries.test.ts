import assert from 'node:assert/strict';
import { test } from 'node:test';
import { add, complete, openBoards } from '../support/stored-boards.ts';

test('no command or snapshot reads through all that is stored', (t) => {
  const { boards, ledger, db, close } = openBoards();
  const spies = ['all', 'get', 'run', 'tuples'].map((method) => t.mock.method(db, method));
  boards.execute('p', complete('old'));
  boards.execute('p', add('new'));
  ledger.recall('p', 'absent');
  ledger.history('p', { limit: 20 });
  ledger.history('p', { limit: 20, outcome: 'done', text: 'old' });
  ledger.owned();
  assert.deepEqual(ledger.currentParents(9), ['p']);

  const scans = spies
    .flatMap((spy) => spy.mock.calls)
    .flatMap(({ arguments: [sql, ...values] }) => db.all(`EXPLAIN QUERY PLAN ${sql}`, ...values))
    .flatMap(({ detail }) => detail.match(/^SCAN \w.*/) ?? []);
  // The first stops at its LIMIT, and the second holds open work alone.
  assert.deepEqual(scans.sort(), [
    'SCAN parents USING INDEX parents_by_activity',
    'SCAN parents USING INDEX parents_open',
  ]);
  close();
});
