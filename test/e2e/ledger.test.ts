import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { after, before, test } from 'node:test';
import { startHeadless, startWeb, type WebHost } from '../../testkit/dsh.ts';
import { call, write } from '../../testkit/model.ts';
import { countOf, goWork } from '../../testkit/session.ts';
import { until } from '../../testkit/wait.ts';
import { openToOthers, tamper } from '../support/stored-boards.ts';

let host: WebHost;
before(async () => {
  host = await startWeb();
});
after(() => host.close());

const data = (path = '.') => join(host.home, 'dsh-sisyphus', path);
const archives = () => (existsSync(data('archive')) ? readdirSync(data('archive')) : []);
const skip = spawnSync('prlimit', ['--version']).error && 'needs prlimit';

test('while writes fail a dispatch is refused, and work goes on when they succeed again', {
  skip,
}, async () => {
  const limitFilesTo = (bytes) =>
    execFileSync('prlimit', ['--pid', String(host.child.pid), `--fsize=${bytes}:`]);
  const parent = await host.open();
  await parent.act(goWork('explore', 'Early job', { id: 'early' }));
  const working = await parent.child('Early job').next();
  await parent.until('the child to be bound', async () => (await parent.task('early')).childId);
  await parent.idle();

  // The ledger's log is the largest file that the host writes, so only it cannot grow.
  limitFilesTo(statSync(data('ledger.db-wal')).size);
  const [refusal] = await parent.act(goWork('explore', 'Late job', { id: 'late' }));
  assert.match(refusal, /The ledger .* failed: .*Nothing was changed\. Free some disk space/);
  working.reply('Early result.');
  await parent.until('a warning', () => host.stderr.includes('Could not record an event'));
  const { active, queue, history } = await parent.board();
  assert.deepEqual([active.map(({ id }) => id), queue, history], [['early'], [], []]);
  assert.deepEqual(parent.child('Late job').requests, []);

  limitFilesTo('unlimited');
  await parent.hears('Early result.');
  assert.deepEqual(await parent.act(goWork('explore', 'Late job', { id: 'late' })), [
    'Accepted late.',
  ]);
  await parent.child('Late job').answer('Late result.');
  const { told } = await parent.hears('Late result.');
  assert.equal(countOf(told, 'Early result.'), 1);
});

test('an idle session moves to an archive, and comes back whole when it is reopened', async () => {
  const parent = await host.open();
  await parent.act(goWork('hermes', 'Write it', { id: 'write' }), goWork('explore', 'Ask it'));
  await parent.child('Write it').answer(write('a.txt', 'a'));
  await parent.child('Write it').answer('Written.');
  await parent.reaches('write', 'done');
  await parent.child('Ask it').answer(call('need_help', { intent: 'ask_user', content: 'Why?' }));
  await parent.hears('Why?');
  await parent.idle();
  const [task, { helpRequests }] = [await parent.task('write'), await parent.board()];

  assert.deepEqual(openToOthers(data()), []);

  await host.kill('SIGTERM');
  host.configure({ config: { retentionDays: 1e-9 } });
  await host.boot();
  await parent.until(
    'the archive',
    async () => Object.keys((await host.rpc('snapshot')).parents).length === 0,
  );
  const { length } = archives();
  assert.match(archives()[0], /\.jsonl\.zst$/);
  assert.deepEqual(openToOthers(data()), []);

  await parent.act(call('continue', { id: 'help-1', prompt: 'Because.' }));
  const resumed = await parent.child('Ask it').answer('Thanks.');
  assert.equal(resumed.sessionId, helpRequests[0].childId);
  const { told } = await parent.hears('Thanks.');
  assert.equal(countOf(told, 'Written.'), 1);
  assert.deepEqual(await parent.task('write'), task);
  assert.equal(archives().length, length - 1);
  assert.doesNotMatch(host.stderr, /archive/);
});

test('a ledger from a newer version is left untouched, and the host works without the plugin', async (t) => {
  await host.kill('SIGTERM');
  const newer = new DatabaseSync(data('ledger.db'));
  newer.exec('PRAGMA user_version = 99');
  newer.close();
  const bytes = readFileSync(data('ledger.db'));

  const run = await startHeadless('Say hello', { home: host.home });
  t.after(() => run.close());
  run.model.on(({ toolNames }) => (toolNames.includes('go_work') ? 'Plugged.' : 'Hello.'));
  assert.equal(await run.exited, 0);
  assert.equal(run.stdout.trim(), 'Hello.');
  assert.match(run.stderr, /has format 99.*left untouched\. Update dsh-sisyphus/);
  await host.boot();
  await until('the refusal', () => host.stderr.includes('has format 99'));
  assert.deepEqual(readFileSync(data('ledger.db')), bytes);
});

test('a damaged ledger is kept aside, the user is told, and work starts afresh', async () => {
  await host.kill();
  const rubbish = 'Not a ledger.\n'.repeat(1_000);
  writeFileSync(data('ledger.db'), rubbish);
  await host.boot();
  const parent = await host.open();
  await parent.act(goWork('explore', 'New job'));
  await parent.child('New job').answer('New result.');
  await parent.hears('New result.');
  const { warnings } = await host.rpc('snapshot');
  const [, aside] = warnings.join().match(/The ledger was damaged .* kept as (\S+),/);
  assert.equal(readFileSync(aside, 'utf8'), rubbish);
  assert.ok(host.stderr.includes(aside));
});

test("a task's row that was cut short is set aside and named, and the rest works", async () => {
  const [parent, bystander] = [await host.open(), await host.open()];
  await bystander.act(goWork('explore', 'Other job', { id: 'other' }));
  await bystander.child('Other job').answer('Other result.');
  await bystander.hears('Other result.');
  await parent.act(
    goWork('explore', 'Cut job', { id: 'cut' }),
    goWork('explore', 'Next job', { id: 'next', after: ['cut'] }),
    goWork('explore', 'Sound job', { id: 'sound' }),
  );
  await Promise.all(['Cut job', 'Sound job'].map((job) => parent.child(job).next()));
  await parent.until('the child to be bound', async () => (await parent.task('cut')).childId);
  await parent.idle();
  await host.kill();
  // An earlier test has every idle session archived at the next start.
  host.configure({ config: {} });
  const [{ body }] = tamper(
    data('ledger.db'),
    `UPDATE tasks SET body = substr(body, 1, 80) WHERE key = 'cut' RETURNING body`,
  );
  await host.boot();

  const warningsOfRows = async () =>
    (await host.rpc('snapshot')).warnings.filter((warning) => warning.includes('set aside'));
  const boards = await host.boards();
  assert.equal(boards[bystander.id].history[0].result, 'Other result.');
  assert.equal(boards[parent.id].queue[0].reason, 'held because cut failed');
  assert.match(
    (await warningsOfRows()).join(),
    /task "cut" \(its JSON is cut short or malformed\)/,
  );
  const [kept] = tamper(data('ledger.db'), 'SELECT row FROM set_aside');
  assert.equal(JSON.parse(kept.row).body, body);

  const [status] = await parent.act(call('orchestration_status'));
  assert.match(status, /cut \(unknown\): failed/);
  await parent.child('Sound job').answer('Sound result.');
  const { told } = await parent.hears('Sound result.');
  await parent.act(call('cancel_work', { id: 'cut' }));
  await parent.reaches('next', 'cancelled');
  assert.equal(countOf(told, 'row for task "cut" could not be read'), 1);
  assert.deepEqual(await warningsOfRows(), []);
});

test('a ledger of 0 bytes is no silent fresh start: the user is told, and its log is kept', async () => {
  const earlier = await host.open();
  await earlier.act(goWork('explore', 'Logged job'));
  await host.kill();
  const log = readFileSync(data('ledger.db-wal'));
  assert.ok(log.includes('Logged job'));
  writeFileSync(data('ledger.db'), '');
  await host.boot();
  const parent = await host.open();
  await parent.act(goWork('explore', 'Fresh job'));
  await parent.child('Fresh job').answer('Fresh result.');
  await parent.hears('Fresh result.');
  const { warnings } = await host.rpc('snapshot');
  const [, aside] = warnings.join().match(/it is empty, though its write-ahead .* kept as (\S+),/);
  assert.deepEqual(readFileSync(`${aside}-wal`), log);
  assert.ok(host.stderr.includes(aside));
});
