import assert from 'node:assert/strict';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { zstdCompressSync, zstdDecompressSync } from 'node:zlib';
import { statusOf } from '../../lib/core/model/task.ts';
import { archiveIdle, restore } from '../../lib/store/archive.ts';
import { add, complete, everythingOf, openBoards, tamper } from '../support/stored-boards.ts';

const FRAME_START = Buffer.from([0x28, 0xb5, 0x2f, 0xfd]);
const LONG_AGO = 1_000;
const IDLE_SINCE = 2_000;

/** One parent with open work, waiting notices and more rows than a frame takes. */
function idleParent(t) {
  const clock = { now: LONG_AGO };
  const host = openBoards(undefined, () => clock.now);
  t.after(host.close);
  for (let index = 0; index < 520; index += 1) host.boards.execute('idle', complete(`t${index}`));
  for (const id of ['z', 'a']) host.boards.execute('idle', add(id, { prompt: '你好\n\u2028"' }));
  const folder = join(host.directory, 'archive');
  const files = () => readdirSync(folder).map((name) => join(folder, name));
  return { ...host, clock, files, before: everythingOf(host.ledger, 'idle') };
}

test('an idle parent moves to an archive of many frames, and comes back whole', async (t) => {
  const { db, ledger, files, before } = idleParent(t);
  await archiveIdle(db, IDLE_SINCE);
  for (const table of ['parents', 'events', 'plans', 'tasks', 'notices'])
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
  assert.equal(statusOf(ledger.recall('idle', 'new')), 'queued');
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

/** Rewrites an archive's lines. Node's own zstd reads only one frame at a time. */
function rewrite(file: string, change: (lines: string[]) => string[]) {
  const frames = readFileSync(file).toString('latin1').split(FRAME_START.toString('latin1'));
  const text = frames
    .slice(1)
    .map((frame) => zstdDecompressSync(Buffer.concat([FRAME_START, Buffer.from(frame, 'latin1')])))
    .join('');
  writeFileSync(file, zstdCompressSync(change(text.trimEnd().split('\n')).join('\n')));
}

async function smallArchive(t) {
  const host = openBoards(undefined, () => LONG_AGO);
  t.after(host.close);
  for (const command of [complete('old'), add('a'), add('b', { after: ['a'] })])
    host.boards.execute('idle', command);
  const archive = async () => {
    await archiveIdle(host.db, IDLE_SINCE);
    const folder = join(host.directory, 'archive');
    return join(folder, readdirSync(folder)[0]);
  };
  return { ...host, archive };
}

test('one garbled line of an archive is set aside and named, and the rest comes back', async (t) => {
  const { db, ledger, warnings, archive } = await smallArchive(t);
  const isOfA = (line: string) => line.startsWith('{"table":"tasks","values":["idle","a"');
  rewrite(await archive(), (lines) =>
    lines.map((line) => (isOfA(line) ? line.slice(0, 40) : line)),
  );
  await restore(db, 'idle');
  const { all, inbox } = everythingOf(ledger, 'idle');
  assert.deepEqual(
    all.map(({ id }) => id),
    ['b', 'old'],
  );
  assert.match(inbox.at(-1).text, /archive line "\d+" could not be read.*may be missing/);
  assert.match(warnings.current.join(), /in session idle, and set aside: archive line "\d+"/);
  assert.deepEqual(JSON.parse(db.get('SELECT row FROM set_aside').row), {
    line: '{"table":"tasks","values":["idle","a",nu',
  });
});

test('a row that was damaged before it was archived is set aside when it comes back', async (t) => {
  const { db, ledger, boards, archive } = await smallArchive(t);
  tamper(db.path, `UPDATE tasks SET body = '{' WHERE key = 'a'`);
  await archive();
  await restore(db, 'idle');
  boards.hold('idle');
  assert.deepEqual(
    everythingOf(ledger, 'idle').all.map((task) => `${task.id} ${statusOf(task)}`),
    ['b queued', 'a failed', 'old done'],
  );
});

test('an archive from a newer version is refused by name, and kept', async (t) => {
  const { db, archive } = await smallArchive(t);
  const file = await archive();
  rewrite(file, ([header, ...rows]) => [
    JSON.stringify({ ...JSON.parse(header), format: 99 }),
    ...rows,
  ]);
  const bytes = readFileSync(file);
  await assert.rejects(restore(db, 'idle'), /it has format 99, which needs a newer version/);
  assert.deepEqual(readFileSync(file), bytes);
});
