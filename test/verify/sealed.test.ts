import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { type TestContext, test } from 'node:test';
import { isPass } from '../../lib/core/model/check.ts';
import { CannotSeal } from '../../lib/engine/ports.ts';
import { workspaceSite } from '../../lib/engine/site.ts';
import { tryLockFile } from '../../lib/store/files.ts';
import { runSealed } from '../../lib/verify/command/run.ts';
import { settle } from '../support/manual-clock.ts';
import { Rig } from '../support/rig.ts';

async function open(t: TestContext, { canSeal = true } = {}) {
  const rig = new Rig(t);
  const parent = await rig.open();
  const scripted = parent.runCommand.bind(parent);
  const log: string[] = [];
  parent.runCommand = async (command, seconds, signal, directory, isSealed) => {
    if (isSealed && !canSeal) throw new CannotSeal();
    log.push(isSealed ? `sealed ${command}` : command);
    return scripted(command, seconds, signal, directory);
  };
  const run = (command: string, signal = new AbortController().signal) =>
    runSealed({ ...rig.app, ...parent.ports, signal }, workspaceSite(parent), command, {
      reset: async () => void log.push('reset'),
    });
  return { rig, parent, log, run };
}

test('a pass without the network that it wanted is void, and is not tried again', async (t) => {
  const { parent, log, run } = await open(t);
  const first = run('a');
  await (await parent.check()).exit(0, { needsNetwork: true });
  await (await parent.check()).exit(1);
  assert.equal((await first).exitCode, 1);
  const second = run('a');
  await (await parent.check()).exit(0);
  await second;
  assert.deepEqual(log, ['sealed a', 'reset', 'a', 'a']);
});

test('checks that cannot be sealed run one at a time, in order', async (t) => {
  const { parent, log, run } = await open(t, { canSeal: false });
  const results = Promise.all(['a', 'b', 'c'].map((command) => run(command)));
  for (const started of ['a', 'ab', 'abc']) {
    const check = await parent.check();
    await settle();
    assert.equal(log.join(''), started);
    await check.exit(0);
  }
  await results;
});

test('a check that is stopped while it waits for its turn ends at once, and never runs', async (t) => {
  const { parent, log, run } = await open(t, { canSeal: false });
  const stop = new AbortController();
  const [, stopped, last] = [run('a'), run('b', stop.signal), run('c')];
  const first = await parent.check();
  stop.abort();
  assert.ok('error' in (await stopped));
  await first.exit(0);
  await (await parent.check()).exit(0);
  await last;
  assert.deepEqual(log, ['a', 'c']);
});

test("a check waits for another host's turn to end", async (t) => {
  const { rig, parent, log, run } = await open(t, { canSeal: false });
  const theirs = tryLockFile(join(rig.app.dataDirectory, 'network.lock'));
  const result = run('a');
  await settle();
  assert.deepEqual(log, []);
  theirs.close();
  await (await parent.check()).exit(0);
  assert.equal((await result).exitCode, 0);
});

test("a check that cannot be sealed does not pass on my dev server, and may use my database's port", async (t) => {
  const { parent, run } = await open(t, { canSeal: false });
  const mine = createServer((socket) => socket.destroy()).listen(0, '127.0.0.1');
  t.after(() => mine.close());
  await once(mine, 'listening');
  const { port } = mine.address();
  const passes = async (command: string) => {
    const result = run(command);
    await (await parent.check()).exit(0);
    return isPass(await result);
  };
  assert.equal(await passes(`serve & curl localhost:${port}`), false);
  assert.equal(await passes(`(serve &); curl "http://127.0.0.1:${port}/"`), false);
  assert.equal(await passes(`DB=postgres://localhost:${port} serve & curl localhost:$PORT`), true);
  assert.equal(await passes(`build && SEARCH=http://localhost:${port} tests 2>&1`), true);
});
