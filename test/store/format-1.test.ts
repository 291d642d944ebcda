/**
 * dsh-sisyphus 0.1.0 wrote test/fixtures/ledger-1-varied, and its shown.json holds what that
 * version showed of it. Neither file may change.
 */

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { cpSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { test } from 'node:test';
import { DEFAULTS } from '../../lib/config/layers.ts';
import { stageOf, statusOf } from '../../lib/core/model/task.ts';
import { overview } from '../../lib/core/text/status.ts';
import { boardView, detailOf } from '../../lib/core/views.ts';
import { memoOf } from '../../lib/review/deep/memo.ts';
import { FORMAT } from '../../lib/store/format.ts';
import { listLessons } from '../../lib/store/lessons.ts';
import { ROOT } from '../../testkit/hosts.ts';
import { scratch } from '../../testkit/install.ts';
import { copyOfFixture, everythingOf, openBoards, tamper } from '../support/stored-boards.ts';

const FIXTURE = 'ledger-1-varied';
const SHOWN = JSON.parse(readFileSync(join(ROOT, 'test/fixtures', FIXTURE, 'shown.json'), 'utf8'));

/** Where format 1 had lost a result, or claimed too much. */
const MENDED = {
  'dropped-again': { result: 'Worth keeping.' },
  'failed-again': { result: 'Worth keeping too.' },
  'sent-back': { result: 'Earlier result.' },
  lender: { gates: 'unverified' },
};

const stored = (value) => JSON.parse(JSON.stringify(value));

function oldLedger(...changes: string[]) {
  const directory = copyOfFixture(FIXTURE);
  const path = join(directory, 'ledger.db');
  for (const sql of ['PRAGMA journal_mode = WAL', ...changes]) tamper(path, sql);
  return { directory, path };
}

function upgraded(t, { directory } = oldLedger()) {
  const host = openBoards(directory);
  t.after(host.close);
  return host;
}

/** A task's detail, without the fields that format 1 did not have. */
function asReleased(task) {
  const { stage, plan, attempts, isolated, landed, proof, unprovenBecause, ...detail } = stored(
    detailOf(task),
  );
  for (const field of ['steps', 'gateRuns', 'messages', 'coded', 'catches', 'caught', 'verdict'])
    delete detail[field];
  delete detail.help?.isAwaited;
  for (const each of [...detail.checks, ...detail.reviews]) delete each.round;
  return detail;
}

const rowsOf = (path: string) =>
  ['parents', 'events', 'tasks', 'notices', 'lessons'].map((table) =>
    tamper(path, `SELECT * FROM ${table} ORDER BY rowid`),
  );

const copiesIn = (directory: string) =>
  readdirSync(directory).filter((name) => name.includes('.format-'));

for (const [parentId, shown] of Object.entries(SHOWN)) {
  test(`every task, help request, notice and note of "${parentId}" shows as it did`, (t) => {
    const { ledger, printed } = upgraded(t);
    for (const task of shown.tasks) {
      assert.deepEqual(asReleased(ledger.recall(parentId, task.id)), {
        ...task,
        ...MENDED[task.id],
      });
    }
    const view = boardView(ledger.load(parentId).board, { ...DEFAULTS, slots: 20 }, 0);
    for (const field of ['notes', 'helpRequests', 'undelivered'])
      assert.deepEqual(stored(view[field]), shown[field]);
    assert.equal(
      // Format 1 showed no proof, and no reviewer's verdict.
      overview(view, ledger.history(parentId, { limit: 99 }).tasks)
        .replaceAll(', unproven', '')
        .replaceAll(/(\(oracle\): done), (mergeable|blocked|needs_verification)/g, '$1'),
      shown.overview
        .replace('lender (hermes): done, check passed', 'lender (hermes): done, unverified')
        .replaceAll('under maxChildren', 'under maxChildren or providerSlots'),
    );
    assert.deepEqual(printed, []);
  });
}

test('attempts and stages are rebuilt from the journal, each with its times, files and usage', (t) => {
  const { ledger } = upgraded(t);
  const { createdAt, attempts } = ledger.recall('history', 'gated');
  const seconds = (time: number) => (time - createdAt) / 1000;
  assert.deepEqual(
    attempts[0].stages.map(({ kind, round, outcome, startedAt, endedAt }) =>
      [kind, round, outcome, startedAt && seconds(startedAt), seconds(endedAt)].join(' '),
    ),
    [
      ...['work 1 completed 1 9', 'check 1 failed 9 10', 'work 2 completed 11 17'],
      ...['check 2 cut_off 17 18', 'check 2 passed  19', 'review 2 blocked 19 27'],
      ...['work 3 completed 28 32', 'check 3 passed 32 33', 'review 3 approved 33 41'],
    ],
  );
  const attemptsOf = (id: string) =>
    detailOf(ledger.recall('history', id)).attempts.map(
      ({ isStanding, changed, usage, report }) => [...[isStanding, changed, usage.cost, report]],
    );
  assert.deepEqual(attemptsOf('redone'), [
    [false, ['lib/a.ts'], 0.25, 'Old result.'],
    [true, ['lib/b.ts'], 0.25, undefined],
  ]);
  assert.deepEqual(attemptsOf('failed-again'), [
    [true, [], 0.25, undefined],
    [false, [], 0.25, 'Half of'],
  ]);
  const changesOf = (id: string) =>
    ledger.recall('history', id).attempts.map(({ change }) => change);
  assert.deepEqual(
    changesOf('redone').map(({ base }) => base),
    ['mark-3', 'mark-4'],
  );
  assert.equal(changesOf('cut-off')[0].unlistedSince, 'mark-5');
});

test('a deep review keeps its progress, and its reviewers their setup', (t) => {
  const { ledger } = upgraded(t);
  const review = ledger.recall('open-work', 'deep#review-1-1');
  assert.equal(stageOf(review).kind, 'conduct');
  assert.deepEqual(memoOf(review), {
    target: {},
    agenda: {
      ...{ tags: [], coverage: ['All of the report.'], gaps: [] },
      seats: ['correctness', 'tests'].map((name) => ({
        name,
        reviewer: name,
        extensions: [],
        share: 0,
      })),
    },
  });
  assert.deepEqual(ledger.recall('open-work', 'deep#review-1-1#tests-1').reviewer, {
    instructions: 'Your dimension is tests.',
    tier: 'workhorse',
  });
});

test('the old journal and the lessons are kept row for row', (t) => {
  const old = oldLedger();
  const [, events, , , lessons] = rowsOf(old.path);
  const { db } = upgraded(t, old);
  assert.deepEqual(tamper(db.path, 'SELECT * FROM format_1_events ORDER BY rowid'), events);
  assert.deepEqual(tamper(db.path, 'SELECT * FROM lessons'), lessons);
  assert.equal(listLessons(db, '/project').length, 3);
});

test('a task whose journal is lost keeps all that its row says', (t) => {
  const { ledger, printed } = upgraded(t, oldLedger('UPDATE events SET body = substr(body, 1, 9)'));
  for (const [parentId, { tasks }] of Object.entries(SHOWN)) {
    // Only the journal tells how the usage divides among attempts.
    for (const task of tasks)
      assert.deepEqual(asReleased(ledger.recall(parentId, task.id)), {
        ...task,
        spent: task.usage,
      });
  }
  assert.deepEqual(printed, []);
});

test('rows that were damaged before the upgrade are set aside, and the others come through', (t) => {
  const old = oldLedger(
    `UPDATE tasks SET body = substr(body, 1, 99) WHERE key IN ('running', 'redone')`,
    `UPDATE notices SET body = '[]' WHERE parent_id = 'open-work'`,
  );
  const { boards, ledger, db, warnings } = upgraded(t, old);
  boards.recoverAbandoned();
  assert.deepEqual(
    tamper(db.path, 'SELECT kind, key FROM set_aside ORDER BY id').map(({ kind }) => kind),
    ['task', 'task', 'notice'],
  );
  assert.match(
    warnings.current.join('\n'),
    /session history.* task "redone".*\n.*open-work.* task "running"/,
  );
  assert.equal(statusOf(ledger.recall('history', 'redone')), 'failed');
  const { queue } = boardView(boards.peek('open-work'), DEFAULTS, 0);
  assert.equal(queue.at(-1).reason, 'held because running failed');
  assert.equal(statusOf(ledger.recall('history', 'gated')), 'done');
});

test('a private copy of the old file is kept, with what was only in its write-ahead log', (t) => {
  const old = oldLedger();
  const olderHost = new DatabaseSync(old.path);
  t.after(() => olderHost.close());
  olderHost.exec(`UPDATE lessons SET text = 'Only in the log.'`);
  const before = rowsOf(old.path);
  upgraded(t, old);
  const copy = `${old.path}.format-1`;
  assert.deepEqual(copiesIn(old.directory), ['ledger.db.format-1']);
  assert.equal(statSync(copy).mode & 0o777, 0o600);
  assert.deepEqual(
    [rowsOf(copy), tamper(copy, 'PRAGMA user_version')],
    [before, [{ user_version: 1 }]],
  );
  // Version 0.1.0 reads this in each transaction, and refuses to write to a newer format.
  assert.equal(olderHost.prepare('PRAGMA user_version').get().user_version, FORMAT);
});

test('a second upgrade, after going back, leaves the first copy alone', (t) => {
  const old = oldLedger();
  openBoards(old.directory).close();
  const copy = readFileSync(`${old.path}.format-1`);
  cpSync(`${old.path}.format-1`, old.path);
  tamper(old.path, 'DELETE FROM lessons');
  upgraded(t, old);
  assert.deepEqual(readFileSync(`${old.path}.format-1`), copy);
  assert.equal(copiesIn(old.directory).length, 2);
});

/** Opens the ledger, and dies just before the first call of `method` whose text matches. */
const KILLED_AT = `
  const [directory, method, pattern] = process.argv.slice(1);
  const fs = (await import('node:fs')).default;
  const sqlite = await import('node:sqlite');
  const holder = { run: sqlite.StatementSync.prototype, exec: sqlite.DatabaseSync.prototype }[method] ?? fs;
  const original = holder[method];
  holder[method] = function (...values) {
    if (new RegExp(pattern).test(this?.sourceSQL ?? values[0])) process.kill(process.pid, 'SIGKILL');
    return original.apply(this, values);
  };
  (await import('node:module')).syncBuiltinESMExports();
  const { openDatabase } = await import('./lib/store/open.ts');
  const { Warnings } = await import('./lib/core/warnings.ts');
  openDatabase(directory + '/ledger.db', new Warnings(console.error));`;

for (const [when, method, pattern, format] of [
  ['before the copy', 'run', 'VACUUM INTO', 1],
  ['before the copy is flushed', 'fsyncSync', '', 1],
  ['before the tables change', 'exec', 'ALTER TABLE', 1],
  ['among the rows', 'run', 'INSERT INTO plans', 1],
  ['before the commit', 'run', 'COMMIT', 1],
  ['after the commit', 'renameSync', 'pending', FORMAT],
] as const) {
  test(`a kill ${when} leaves format ${format} whole, and the next start finishes the upgrade`, (t) => {
    const old = oldLedger();
    const before = rowsOf(old.path);
    const args = ['--input-type=module', '--eval', KILLED_AT, old.directory, method, pattern];
    const { signal, stderr } = spawnSync(process.execPath, args, { cwd: ROOT, encoding: 'utf8' });
    assert.equal(signal, 'SIGKILL', stderr);
    // Reading would recover the files, which is the next start's work. So a copy is read.
    const left = join(scratch('left'), 'ledger.db');
    cpSync(old.directory, join(left, '..'), { recursive: true });
    assert.deepEqual(tamper(left, 'PRAGMA user_version'), [{ user_version: format }]);
    if (format === 1) assert.deepEqual(rowsOf(left), before);

    const [{ ledger, printed }, undisturbed] = [upgraded(t, old), upgraded(t)];
    for (const id of Object.keys(SHOWN))
      assert.deepEqual(everythingOf(ledger, id), everythingOf(undisturbed.ledger, id));
    assert.deepEqual([copiesIn(old.directory), printed], [['ledger.db.format-1'], []]);
    assert.deepEqual(rowsOf(`${old.path}.format-1`), before);
  });
}
