import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type TestContext, test } from 'node:test';
import { userApproves } from '../../lib/app/user.ts';
import { scratch } from '../../testkit/install.ts';
import { settle } from '../support/manual-clock.ts';
import { Rig } from '../support/rig.ts';

async function notifying(t: TestContext, more = {}) {
  const file = join(scratch('notify'), 'heard');
  const config = { notify: `cat >> "${file}"`, ...more };
  const rig = new Rig(t, config);
  let taken = 0;
  /** What the command has been given since the last call. */
  const heard = async ({ app } = rig) => {
    await settle();
    await app.notifier.close();
    const all = existsSync(file) ? readFileSync(file, 'utf8').trim().split('\n') : [];
    const fresh = all.slice(taken).map((line) => JSON.parse(line));
    taken = all.length;
    return fresh.map(({ event, summary }) => `${event}: ${summary}`);
  };
  return { rig, config, heard, parent: await rig.open() };
}

test('the end of a plan is told once, with its failures', async (t) => {
  const { parent, heard } = await notifying(t);
  for (const id of ['a', 'b']) await parent.dispatch(id);
  await (await parent.run('a')).end({ kind: 'model_error', reason: 'Down.' });
  assert.deepEqual(await heard(), []);
  await (await parent.run('b')).report();
  assert.deepEqual(await heard(), [
    `plan_ended: A plan in ${parent.workspace} has failed.\nFailed: a.`,
  ]);
});

test('a final check that could not run is not called failed', async (t) => {
  const { parent, heard } = await notifying(t);
  for (const id of ['a', 'b']) await parent.dispatch(id, { agent: 'hermes', check: id });
  for (const id of ['a', 'b']) {
    await (await parent.run(id)).report();
    await (await parent.check(id)).exit(0);
  }
  await (await parent.check('a')).fail(new Error('No shell.'));
  assert.deepEqual(await heard(), [
    `plan_ended: A plan in ${parent.workspace} has failed.\nThe final check could not run.`,
  ]);
});

test('a question is told once the orchestrator has left it, as data, and not again after a restart', async (t) => {
  const { rig, config, parent, heard } = await notifying(t);
  const question = '$(echo one) `echo two` "; echo three';
  await parent.dispatch('a');
  await (await parent.run('a')).ask(question);
  assert.deepEqual(await heard(), []);
  parent.attention = () => ({ isWorking: true });
  await parent.read();
  assert.deepEqual(await heard(), []);
  parent.attention = () => ({ isWorking: false });
  rig.app.notifier.look(parent.id);
  assert.deepEqual(await heard(), [`needs_you: a asks: ${question}`]);
  await rig.close();
  const again = new Rig(t, config, { home: rig.home });
  await again.open();
  assert.deepEqual(await heard(again), []);
});

test('each wait for approval is told once', async (t) => {
  const { parent, heard } = await notifying(t, { approvePlans: true });
  for (const id of ['a', 'b']) {
    await parent.dispatch(id, { agent: 'hermes' });
    await parent.dispatch(`beside-${id}`);
    assert.deepEqual(await heard(), [`needs_you: Waiting for your approval: ${id}.`]);
    parent.execute(userApproves);
    assert.deepEqual(await heard(), []);
  }
});

test('a spent budget is told once, however many children it holds', async (t) => {
  const { rig, parent, heard } = await notifying(t, { budget: { seconds: 10 } });
  for (const id of ['a', 'b']) await parent.dispatch(id);
  await rig.clock.advance(60_000);
  await parent.read();
  assert.deepEqual(await heard(), [
    "needs_you: Work is held: the session's seconds budget (10 of 10) is spent.",
  ]);
});

test('a command that fails is shown and blocks nothing', async (t) => {
  const { rig, parent, heard } = await notifying(t, { notify: 'echo No such app >&2; exit 7' });
  await parent.dispatch('a');
  await (await parent.run('a')).report();
  await heard();
  assert.deepEqual([parent.state('a'), parent.isDue], ['done', true]);
  assert.deepEqual(rig.warnings, [
    'The notify command failed: it ended with 7. Correct it in the Sisyphus settings.\nNo such app',
  ]);
  rig.set({ notify: '' });
  await parent.read();
  assert.deepEqual(rig.warnings, []);
});
