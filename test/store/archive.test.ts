import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { zstdDecompressSync } from 'node:zlib';
import { archiveIdle, restore } from '../../lib/store/archive.ts';
import { add, complete, everythingOf, openBoards } from '../support/stored-boards.ts';

const FRAME_START = Buffer.from([0x28, 0xb5, 0x2f, 0xfd]);
const LONG_AGO = 1_000;
const IDLE_SINCE = 2_000;

/** One parent with open work, waiting notices and more rows than a frame takes. */
function idleParent(t) {
  const clock = { now: LONG_AGO };
  const host = openBoards(undefined, () => clock.now);
  t.after(host.close);
  for (let index = 0; index < 120; index += 1) host.boards.execute('idle', complete(`t${index}`));
  for (const id of ['z', 'a']) host.boards.execute('idle', add(id, { prompt: '你好\n\u2028"' }));
  const folder = join(host.directory, 'archive');
  const files = () => readdirSync(folder).map((name) => join(folder, name));
  return { ...host, clock, files, before: everythingOf(host.ledger, 'idle') };
}

test('an idle parent moves to an archive of many frames, and comes back whole', async (t) => {
  const { db, ledger, files, before } = idleParent(t);
  await archiveIdle(db, IDLE_SINCE);
  for (const table of ['parents', 'events', 'tasks', 'notices'])
    assert.deepEqual(db.all(`SELECT * FROM ${table}`), []);
  const [file] = files();
  assert.match(file, /\.jsonl\.zst$/);
  const bytes = readFileSync(file);
  assert.ok(bytes.toString('latin1').split(FRAME_START.toString('latin1')).length > 6);
  const [header] = zstdDecompressSync(bytes).toString().split('\n');
  assert.equal(JSON.parse(header).parentId, 'idle');

  await Promise.all([restore(db, 'idle'), restore(db, 'idle')]);
  assert.deepEqual(everythingOf(ledger, 'idle'), before);
  assert.deepEqual(files(), []);
});

test('parents that are recent, live or just reopened stay in the ledger', async (t) => {
  const { db, ledger, boards, clock } = idleParent(t);
  await archiveIdle(db, IDLE_SINCE);
  await restore(db, 'idle');
  boards.hold('idle');
  boards.release('idle', () => {});
  boards.hold('live');
  boards.execute('live', add('a'));
  clock.now = IDLE_SINCE + 1;
  boards.execute('recent', add('a'));
  await archiveIdle(db, IDLE_SINCE);
  assert.deepEqual(ledger.currentParents(9).sort(), ['idle', 'live', 'recent']);
});

test('a parent that is used while its archive is being written stays, with the new work', async (t) => {
  const { db, ledger, boards, files } = idleParent(t);
  const archiving = archiveIdle(db, IDLE_SINCE);
  boards.execute('idle', add('new'));
  await archiving;
  assert.equal(ledger.recall('idle', 'new').status, 'queued');
  assert.deepEqual(files(), []);
});

test('two hosts that archive at once leave one archive', async (t) => {
  const { db, ledger, directory, files, before } = idleParent(t);
  const other = openBoards(directory);
  t.after(other.close);
  await Promise.all([archiveIdle(db, IDLE_SINCE), archiveIdle(other.db, IDLE_SINCE)]);
  assert.equal(files().length, 1);
  assert.throws(() => other.boards.execute('idle', add('new')), /is archived\. Open it/);
  await restore(other.db, 'idle');
  assert.deepEqual(everythingOf(ledger, 'idle'), before);
});

test('an archive that was cut short is refused by name, even between two frames', async (t) => {
  const { db, ledger, files, before } = idleParent(t);
  await archiveIdle(db, IDLE_SINCE);
  const [file] = files();
  const bytes = readFileSync(file);
  for (const length of [0, bytes.length - 3, bytes.lastIndexOf(FRAME_START)]) {
    writeFileSync(file, bytes.subarray(0, length));
    await assert.rejects(restore(db, 'idle'), /archived in .*\.zst, which cannot be read.*backup/);
    assert.equal(ledger.load('idle'), undefined);
  }
  writeFileSync(file, bytes);
  await restore(db, 'idle');
  assert.deepEqual(everythingOf(ledger, 'idle'), before);
});
