import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { call, write } from '../../testkit/model.ts';
import { goWork } from '../../testkit/session.ts';

let host: WebHost;
before(async () => {
  host = await startWeb({
    plugins: [fileURLToPath(new URL('../support/shell-policy.mjs', import.meta.url))],
  });
});
afterEach(() => host.reset());
after(() => host.close());

const checking = (check: string, more = {}) =>
  goWork('hermes', 'Make it', { id: 'make', check, ...more });

test('a child that claims files which do not exist is sent back, then fails, and holds its dependants', async () => {
  const parent = await host.open();
  const child = parent.child('Make it').always('I wrote made.txt.');
  await parent.respond([
    checking('cat made.txt'),
    goWork('explore', 'Use it', { id: 'use', after: ['make'], wait: true }),
  ]);
  const { news } = await parent.hears('status="failed" cause="check_failed"');
  assert.match(news, /after 2 round.*ended="exit code 1">cat: made.txt.*Held behind it: use/s);
  assert.deepEqual(
    child.requests.map(({ turn }) => turn),
    [0, 1, 2],
  );
  assert.equal((await parent.task('use')).reason, 'held because make failed');
});

test('the child gets the exit code and the end of a flood of output, and its repair is verified', async () => {
  const parent = await host.open();
  const check = 'test -f made.txt || { seq 200000; echo "<oops>" >&2; exit 3; }';
  await parent.respond(checking(check, { wait: true }));
  await parent.child('Make it').answer('Made.');
  const { news } = await parent.child('Make it').answer(write('made.txt', ''));
  assert.match(news, /ended="exit code 3">….*\n200000\n.*&lt;oops&gt;/s);
  assert.ok(news.length < 4_000);
  await parent.child('Make it').answer('Repaired.');
  await parent.hears('status="done" gates="check passed" proof="unproven">Repaired.');
  assert.equal(parent.self.requests.length, 2);
});

test('a check that runs out of time fails, even if it then exits with 0', async () => {
  await host.set({ checkSeconds: 1, maxRework: 0 });
  const parent = await host.open();
  parent.child('Make it').always('Made.');
  await parent.respond(checking("trap 'exit 0' TERM; sleep 600 & wait", { wait: true }));
  assert.match((await parent.hears('check_failed')).news, /a time-out after 1 s/);
});

test("a check runs under the parent's sandbox as it is at that time", async () => {
  await host.set({ maxRework: 0 });
  const parent = await host.open();
  await parent.act(checking('touch made.txt'));
  await parent.idle();
  assert.equal((await parent.command('/permission read-only')).kind, 'success');
  await parent.child('Make it').answer('Made.');
  assert.match((await parent.hears('check_failed')).news, /denied by the read-only sandbox/);
  assert.equal(existsSync(join(parent.workspace, 'made.txt')), false);
});

test("a check cannot get round a plugin's guard or approval on the shell tool", async () => {
  const parent = await host.open();
  const [guarded, rejected, approved] = await parent.act(
    checking('touch guarded'),
    checking('touch asked-first'),
    checking('touch asked-again'),
  );
  assert.match(guarded, /The check is refused.*The policy forbids that/);
  assert.match(rejected, /The check is refused.*rejected/);
  assert.equal(approved, 'Accepted make.');
  const made = () =>
    ['guarded', 'asked-first', 'asked-again'].filter((file) =>
      existsSync(join(parent.workspace, file)),
    );
  assert.deepEqual(made(), []);
  await parent.child('Make it').answer('Made.');
  await parent.reaches('make', 'done');
  assert.deepEqual(made(), ['asked-again']);
});

test('cancelling a task stops its check and frees its slot', async () => {
  await host.set({ slots: 1 });
  const parent = await host.open();
  await parent.act(checking('sleep 600'), goWork('explore', 'Next', { id: 'next' }));
  await parent.child('Make it').answer('Made.');
  await parent.reaches('make', 'checking');
  assert.equal((await parent.task('next')).reason, 'waiting for a slot');
  await parent.act(call('cancel_work', { id: 'make' }));
  await parent.child('Next').next();
  assert.deepEqual((await parent.task('make')).checks, []);
});
