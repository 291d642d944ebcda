import assert from 'node:assert/strict';
import { chmodSync, copyFileSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { test } from 'node:test';
import { Worker } from 'node:worker_threads';
import { statusOf } from '../../lib/core/model/task.ts';
import { adoptArchives, archiveIdle, restore } from '../../lib/store/archive.ts';
import { scratch } from '../../testkit/install.ts';
import {
  add,
  begin,
  complete,
  everythingOf,
  finish,
  openBoards,
  openToOthers,
} from '../support/stored-boards.ts';

const BIG = { prompt: 'x'.repeat(90_000) };

function closedLedger() {
  const host = openBoards();
  for (let index = 0; index < 50; index += 1) host.boards.execute('p', complete(`t${index}`));
  host.close();
  return { directory: host.directory, path: host.db.path };
}

function setFormat(path, format) {
  const other = new DatabaseSync(path);
  other.exec(`PRAGMA user_version = ${format}`);
  other.close();
}

const keptAside = (directory) =>
  readdirSync(directory)
    .filter((name) => /\.damaged-\d+$/.test(name))
    .map((name) => readFileSync(join(directory, name)));

test('a ledger from a newer version is refused, byte for byte untouched', () => {
  const { directory, path } = closedLedger();
  setFormat(path, 99);
  const before = readFileSync(path);
  assert.throws(() => openBoards(directory), /has format 99.*left untouched\. Update dsh-sisyphus/);
  assert.deepEqual(readFileSync(path), before);
});

test('a running host stops writing once a newer one has migrated the ledger', (t) => {
  const { boards, ledger, db, close } = openBoards();
  t.after(close);
  boards.execute('p', add('a'));
  setFormat(db.path, 99);
  assert.throws(() => boards.execute('p', add('b')), /has format 99/);
  assert.equal(ledger.recall('p', 'b'), undefined);
});

for (const [how, damage] of Object.entries({
  overwritten: () => Buffer.from('These are my holiday notes.\n'.repeat(400)),
  'cut short': (bytes) => bytes.subarray(0, 5_000),
})) {
  test(`a ledger that was ${how} is kept aside with a message, and a new one works`, (t) => {
    const { directory, path } = closedLedger();
    const damaged = damage(readFileSync(path));
    writeFileSync(path, damaged);
    const { boards, ledger, warnings, close } = openBoards(directory);
    t.after(close);
    assert.match(
      warnings.current.join(),
      /The ledger was damaged .* kept as .*ledger\.db\.damaged-\d+/,
    );
    assert.deepEqual(keptAside(directory), [damaged]);
    boards.execute('p', complete('t1'));
    assert.equal(ledger.history('p', { limit: 9 }).tasks.length, 1);
  });
}

test('damage deep in the file is named when it is met, and kept aside at the next start', (t) => {
  const { directory, path } = closedLedger();
  const bytes = readFileSync(path);
  writeFileSync(path, bytes.fill(0xab, bytes.length - 20 * 4096));
  const first = openBoards(directory);
  assert.throws(() => everythingOf(first.ledger, 'p'), /malformed.*Restart the host/);
  first.close();
  const second = openBoards(directory);
  t.after(second.close);
  assert.match(second.warnings.current.join(), /The ledger was damaged/);
  assert.equal(keptAside(directory).length, 1);
});

/** The files as a kill leaves them: the latest commits are only in the write-ahead log. */
function killedLedger() {
  const host = openBoards();
  host.boards.execute('p', complete('a'));
  const directory = scratch('killed');
  for (const name of ['ledger.db', 'ledger.db-wal', 'ledger.db-shm'])
    copyFileSync(join(host.directory, name), join(directory, name));
  host.close();
  return { directory, path: join(directory, 'ledger.db') };
}

for (const [how, damage] of Object.entries({
  'of 0 bytes': (path) => writeFileSync(path, ''),
  'of 1 byte': (path) => writeFileSync(path, 'S'),
  'that is missing': (path) => rmSync(path),
})) {
  test(`a ledger ${how} beside its write-ahead log is named, and the log is kept untouched`, (t) => {
    const { directory, path } = killedLedger();
    const log = readFileSync(`${path}-wal`);
    damage(path);
    const { boards, warnings, close } = openBoards(directory);
    t.after(close);
    boards.execute('p', complete('new'));
    const [, aside] = warnings.current[0].match(/write-ahead log is not\)\. It is kept as (\S+),/);
    assert.deepEqual(readFileSync(`${aside}-wal`), log);

    for (const suffix of ['', '-wal', '-shm']) rmSync(aside + suffix, { force: true });
    assert.deepEqual(warnings.current, []);
  });
}

test('an emptied ledger with no write-ahead log does not pass for a first start', (t) => {
  const { directory, path } = closedLedger();
  writeFileSync(path, '');
  const { boards, warnings, close } = openBoards(directory);
  t.after(close);
  boards.execute('p', complete('new'));
  assert.match(warnings.current.join(), /The ledger was damaged \(it is empty, though hosts have/);
});

test('a ledger that is gone from a used home is named at the next start only', () => {
  const { directory, path } = closedLedger();
  rmSync(path);
  const printedAtStart = () => {
    const { printed, close } = openBoards(directory);
    close();
    return printed.join();
  };
  assert.match(printedAtStart(), /ledger\.db was missing, .* restore a backup/);
  assert.equal(printedAtStart(), '');
});

test('a ledger that a kill left with its write-ahead log opens whole, with no warning', (t) => {
  const { ledger, printed, close } = openBoards(killedLedger().directory);
  t.after(close);
  assert.deepEqual([statusOf(ledger.recall('p', 'a')), printed], ['done', []]);
});

test('a first start that was cut off, at any of its steps, raises no alarm', () => {
  const steps = {
    'an empty file': () => {},
    'a write under a rollback journal': (file) =>
      file.exec(`PRAGMA cache_size = 1; BEGIN; CREATE TABLE a AS SELECT zeroblob(99999)`),
    'a header': (file) => file.exec('PRAGMA journal_mode = WAL'),
    'uncommitted tables': (file) =>
      file.exec(`PRAGMA journal_mode = WAL; PRAGMA cache_size = 1;
                 BEGIN; CREATE TABLE a AS SELECT zeroblob(99999)`),
  };
  for (const [step, reach] of Object.entries(steps)) {
    const [running, killed] = [scratch('first'), scratch('killed')];
    const file = new DatabaseSync(join(running, 'ledger.db'));
    reach(file);
    for (const name of readdirSync(running)) copyFileSync(join(running, name), join(killed, name));
    file.close();
    const { boards, printed, close } = openBoards(killed);
    boards.execute('p', complete('a'));
    close();
    assert.deepEqual(
      [printed, readdirSync(killed).sort()],
      [[], ['hosts', 'ledger.db', 'ledger.db.lock']],
      step,
    );
  }
});

test('a change that breaks an invariant is refused, and nothing of it is stored', (t) => {
  const { boards, ledger, close } = openBoards();
  t.after(close);
  boards.execute('p', add('a'));
  const before = everythingOf(ledger, 'p');
  assert.throws(
    () =>
      boards.execute('p', (draft) =>
        draft.emit({ type: 'task_finished', id: 'a', outcome: 'done' }),
      ),
    /task a was not stored, since it breaks the rule that an open task is in exactly one stage/,
  );
  assert.deepEqual(everythingOf(ledger, 'p'), before);
});

test('archived parents outlive a damaged ledger', async (t) => {
  const first = openBoards();
  first.boards.execute('p', complete('a'));
  const before = everythingOf(first.ledger, 'p');
  await archiveIdle(first.db, Number.MAX_SAFE_INTEGER);
  first.close();
  writeFileSync(first.db.path, 'x'.repeat(9_000));
  const { db, ledger, close } = openBoards(first.directory);
  t.after(close);
  await adoptArchives(db);
  await restore(db, 'p');
  assert.deepEqual(everythingOf(ledger, 'p'), before);
});

test('hosts that meet a damaged ledger together set it aside once, and share the new one', async () => {
  const directory = scratch('ledger');
  writeFileSync(join(directory, 'ledger.db'), 'x'.repeat(9_000));
  const ids = ['a', 'b', 'c', 'd'];
  const source = `(async () => {
    const { support, directory, id, arrived, count } = require('node:worker_threads').workerData;
    const { openBoards, add } = await require('tsx/esm/api').tsImport(support, support);
    Atomics.add(arrived, 0, 1);
    while (Atomics.load(arrived, 0) < count) Atomics.wait(arrived, 1, 0, 1);
    const { boards, close } = openBoards(directory);
    boards.execute(id, add('task'));
    close();
  })()`;
  const support = new URL('../support/stored-boards.ts', import.meta.url).href;
  const shared = { support, directory, arrived: new Int32Array(new SharedArrayBuffer(8)) };
  await Promise.all(
    ids.map((id) => {
      const workerData = { ...shared, id, count: ids.length };
      const worker = new Worker(source, { eval: true, workerData, execArgv: [] });
      return new Promise((resolve, reject) => worker.on('exit', resolve).on('error', reject));
    }),
  );
  const { ledger, close } = openBoards(directory);
  assert.deepEqual(ledger.currentParents(9).sort(), ids);
  assert.equal(keptAside(directory).length, 1);
  close();
});

test('on a full disk a command is refused whole, and an ending waits until there is room', async (t) => {
  const { boards, ledger, db, warnings, close } = openBoards();
  t.after(close);
  boards.hold('p');
  boards.execute('p', add('a'));
  boards.execute('p', begin('a'));
  const [held, stored, seq] = [boards.held('p'), everythingOf(ledger, 'p'), ledger.seq()];
  let commits = 0;
  boards.onCommit(() => commits++);

  db.get('PRAGMA max_page_count = 1');
  assert.throws(() => boards.execute('p', add('b', BIG)), {
    code: 'ledger_failed',
    message: /disk is full\. Nothing was changed\. Free some disk space/,
  });
  const reported = boards.report('p', (draft) => [finish('a')(draft), add('c', BIG)(draft)]);
  assert.equal(boards.held('p'), held);
  assert.deepEqual([everythingOf(ledger, 'p'), ledger.seq(), commits], [stored, seq, 0]);
  assert.match(warnings.current.join(), /Could not record/);

  db.get('PRAGMA max_page_count = 1000000');
  boards.execute('p', add('b', BIG));
  const keepAlive = setInterval(() => {}, 100);
  await reported.finally(() => clearInterval(keepAlive));
  assert.equal(statusOf(ledger.recall('p', 'a')), 'done');
  assert.deepEqual([...boards.held('p').tasks.keys()], ['b', 'c']);
});

test('every file is owner-only, whatever the umask and the modes before', async (t) => {
  const umask = process.umask(0);
  t.after(() => process.umask(umask));
  const { directory, path } = closedLedger();
  chmodSync(directory, 0o777);
  chmodSync(path, 0o666);
  const { boards, db, close } = openBoards(directory);
  t.after(close);
  boards.execute('q', complete('a'));
  await archiveIdle(db, Number.MAX_SAFE_INTEGER);
  assert.deepEqual(openToOthers(directory), []);
});
