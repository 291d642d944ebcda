import assert from 'node:assert/strict';
import { readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { statusOf } from '../../lib/core/model/task.ts';
import { add, begin, complete, finish, openBoards } from '../support/stored-boards.ts';

function twoHosts(t) {
  const first = openBoards();
  const second = openBoards(first.directory);
  t.after(second.close);
  first.boards.hold('p');
  first.boards.execute('p', add('a'));
  first.boards.execute('p', begin('a'));
  return [first, second];
}

test("a living host's parent can be read by another, but not changed or recovered", (t) => {
  const [first, second] = twoHosts(t);
  t.after(first.close);
  second.boards.recoverAbandoned();
  assert.equal(statusOf(second.boards.peek('p').tasks.get('a')), 'running');
  assert.throws(() => second.boards.hold('p'), { code: 'other_host' });
  assert.throws(() => second.boards.execute('p', add('b')), { code: 'other_host' });
  first.boards.execute('p', finish('a'));
  assert.equal(statusOf(second.ledger.recall('p', 'a')), 'done');
});

test("a dead host's tasks are recovered once, however many hosts look", (t) => {
  const [first, second] = twoHosts(t);
  const third = openBoards(first.directory);
  t.after(third.close);
  first.close();
  for (const { boards } of [second, third, second]) boards.recoverAbandoned();
  const { inbox } = third.boards.peek('p');
  assert.equal(inbox.length, 2);
  assert.match(inbox[0].text, /id="a" status="failed" cause="interrupted"/);
});

test('a board that could not be released does not go on showing as running', (t) => {
  const [first, second] = twoHosts(t);
  t.after(first.close);
  first.db.get('PRAGMA max_page_count = 1');
  first.boards.release('p', add('b', { prompt: 'x'.repeat(90_000) }));
  assert.match(first.warnings.current.join(), /Session p will be recovered.*disk is full/);
  first.db.get('PRAGMA max_page_count = 1000000');
  first.boards.recoverAbandoned();
  second.boards.hold('p');
  assert.equal(second.ledger.recall('p', 'a').outcome.cause, 'interrupted');
});

test('a session with no tasks yet takes in what another host has written for it', (t) => {
  const [first, second] = twoHosts(t);
  t.after(first.close);
  first.boards.hold('new');
  second.boards.execute('new', complete('theirs'));
  first.boards.execute('new', complete('ours'));
  const { tasks } = first.ledger.history('new', { limit: 9 });
  assert.deepEqual(
    tasks.map(({ id }) => id),
    ['ours', 'theirs'],
  );
});

test("old files of dead hosts are cleared away, while a living host's and stray ones stay", (t) => {
  const first = openBoards();
  t.after(first.close);
  const hosts = join(first.directory, 'hosts');
  writeFileSync(join(hosts, crypto.randomUUID()), '');
  writeFileSync(join(hosts, '.DS_Store'), 'x'.repeat(9_000));
  for (const name of readdirSync(hosts)) utimesSync(join(hosts, name), 1, 1);
  openBoards(first.directory).close();
  assert.deepEqual(readdirSync(hosts).sort(), ['.DS_Store', first.presence.hostId]);
});
