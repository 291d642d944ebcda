import assert from 'node:assert/strict';
import { test } from 'node:test';
import { HostBusy } from '../../lib/engine/ports.ts';
import { Rig } from '../support/rig.ts';

const timesOf = ({ starts }) => starts.map(({ id, at }) => `${id} ${at - starts[0].at}`);
const faults = (count: number, fault: Error | 'hang') => Array(count).fill(fault);

test('a start that fails is tried again after a pause, and no later task overtakes it', async (t) => {
  const rig = new Rig(t, { slots: 1 });
  const parent = await rig.open();
  parent.startFaults.push(...faults(2, new Error('no room')));
  for (const id of ['a', 'b']) await parent.dispatch(id);
  await rig.clock.advance(2_000);
  await (await parent.run('a')).report();
  assert.deepEqual(timesOf(parent), ['a 0', 'a 250', 'a 1250', 'b 2000']);
  assert.deepEqual(parent.stages('a'), [['work completed']]);
});

test('a start that hangs is given up after 15 seconds, and the third failure fails the task', async (t) => {
  const rig = new Rig(t);
  const parent = await rig.open();
  parent.startFaults.push(...faults(3, 'hang'));
  await parent.dispatch('a');
  await rig.clock.advance(60_000);
  assert.deepEqual(timesOf(parent), ['a 0', 'a 15250', 'a 31250']);
  assert.deepEqual(
    [parent.state('a'), parent.task('a').reason],
    [
      'failed start_failed',
      'The child did not start in 3 attempts: the host did not start it within 15 s',
    ],
  );
});

test('a host that is full is waited for, up to stallSeconds', async (t) => {
  const rig = new Rig(t, { stallSeconds: 2 });
  const parent = await rig.open();
  parent.startFaults.push(...faults(19, new HostBusy('full')));
  await parent.dispatch('patient');
  await rig.clock.advance(1_900);
  await (await parent.run('patient')).report();
  parent.startFaults.push(...faults(99, new HostBusy('full')));
  await parent.dispatch('unlucky');
  await rig.clock.advance(3_250);
  assert.deepEqual(
    [parent.state('patient'), parent.state('unlucky')],
    ['done', 'failed start_failed'],
  );
});

test('a task that is cancelled between two tries is not started again', async (t) => {
  const rig = new Rig(t, { slots: 1 });
  const parent = await rig.open();
  parent.startFaults.push(new Error('no room'));
  for (const id of ['a', 'b']) await parent.dispatch(id);
  await parent.cancel('a');
  await rig.clock.advance(5_000);
  assert.deepEqual([timesOf(parent), parent.state('a')], [['a 0', 'b 0'], 'cancelled']);
});

test('a child is stopped after stallSeconds of silence, counted from its last sign of life', async (t) => {
  const rig = new Rig(t, { stallSeconds: 10 });
  const parent = await rig.open();
  await parent.dispatch('a');
  await rig.clock.advance(9_000);
  (await parent.run('a')).observer.active(0);
  await rig.clock.advance(10_000);
  assert.equal(parent.state('a'), 'running');
  await rig.clock.advance(250);
  assert.deepEqual(
    [parent.state('a'), parent.task('a').reason],
    ['failed stalled', 'The child was silent for 10 s (stallSeconds).'],
  );
});

test('neither a long tool call nor a sleeping machine is a stall', async (t) => {
  const rig = new Rig(t, { stallSeconds: 10 });
  const parent = await rig.open();
  await parent.dispatch('a');
  const { observer } = await parent.run('a');
  observer.active(1);
  await rig.clock.advance(60_000);
  observer.active(0);
  rig.clock.jump(3_600_000);
  await rig.clock.advance(1_000);
  assert.equal(parent.state('a'), 'running');
});

test('a time budget warns at 80%, stops the run at its limit, and is granted again by continue', async (t) => {
  const rig = new Rig(t);
  const parent = await rig.open();
  await parent.dispatch('a', { budget: { seconds: 10 } });
  const run = await parent.run('a');
  await rig.clock.advance(8_000);
  await run.request();
  assert.match(run.told, /^You have nearly spent the task's seconds budget \(8 of 10\)/);
  await rig.clock.advance(5_000);
  assert.deepEqual(
    [parent.state('a'), parent.task('a').reason],
    ['failed over_budget', "Reached the task's seconds budget (10 of 10)."],
  );
  await parent.continue('a');
  await rig.clock.advance(9_000);
  await (await parent.run('a')).report();
  const { status, usage, spent } = parent.task('a');
  assert.deepEqual([status, usage.seconds, spent.seconds], ['done', 19, 9]);
});

test("the session's time budget counts all running tasks, and not the time in the queue", async (t) => {
  const rig = new Rig(t, { slots: 2, budget: { seconds: 10 } });
  const parent = await rig.open();
  for (const id of ['a', 'b', 'c']) await parent.dispatch(id);
  await rig.clock.advance(60_000);
  assert.deepEqual(
    ['a', 'b', 'c'].map((id) => [parent.state(id), parent.task(id).usage.seconds]),
    [
      ['queued', 5],
      ['queued', 5],
      ['queued', 0],
    ],
  );
});

test('a model that fails hands over to its fallback, and is passed over for a minute', async (t) => {
  const roles = { explore: { model: 'first', fallbacks: [{ model: 'spare' }] } };
  const rig = new Rig(t, { roles });
  const parent = await rig.open();
  await parent.dispatch('a');
  const { observer } = await parent.run('a');
  assert.equal(observer.modelFailed({ code: 'SERVER', message: 'Down', status: 500 }), true);
  await rig.clock.advance(59_000);
  await parent.dispatch('soon');
  await rig.clock.advance(1_000);
  await parent.dispatch('later');
  assert.deepEqual(
    ['a', 'soon', 'later'].map((id) => parent.task(id).model),
    ['spare', 'spare', 'first'],
  );
  assert.deepEqual(parent.task('a').runs[0].modelErrors, ['first: SERVER (HTTP 500): Down']);
});
