import assert from 'node:assert/strict';
import { test } from 'node:test';
import { settle } from '../support/manual-clock.ts';
import { Rig } from '../support/rig.ts';

/** A reader and a writer at work, a task in its check, and one in the queue. */
async function busy(rig: Rig) {
  const parent = await rig.open();
  await parent.dispatch('checked', { check: 'test' });
  await (await parent.run('checked')).report();
  await parent.dispatch('reader');
  await parent.dispatch('writer', { agent: 'hermes' });
  await parent.dispatch('queued', { agent: 'hermes' });
  return parent;
}

const statesIn = (parent) =>
  ['checked', 'reader', 'writer', 'queued'].map((id) => parent.state(id));
const stopsIn = (parent) => [
  parent.commands[0].signal.aborted,
  ...parent.runs.slice(1).map(({ stoppedWith }) => stoppedWith !== undefined),
];

test('closing a session stops its work, and its queue waits until it is opened again', async (t) => {
  const rig = new Rig(t);
  const parent = await busy(rig);
  rig.app.engine.detach(parent.id);
  await rig.clock.advance(60_000);
  assert.deepEqual(stopsIn(parent), [true, true, true]);
  assert.deepEqual(statesIn(parent), ['checking', 'failed disposed', 'failed disposed', 'queued']);
  const reopened = await rig.open();
  assert.deepEqual([reopened.started, reopened.commands.length], [['queued'], 1]);
  assert.equal(reopened.task('checked').usage.seconds, 0);
});

test('after an unload no timer is left, and all but the writer go on in the next plugin', async (t) => {
  const first = new Rig(t);
  const before = await busy(first);
  await first.close();
  assert.deepEqual([stopsIn(before), first.clock.pending], [[true, true, true], 0]);
  const parent = await new Rig(t, {}, { home: first.home }).open();
  assert.deepEqual(statesIn(parent), ['checking', 'running', 'failed interrupted', 'running']);
  assert.deepEqual(parent.stages('checked'), [['work completed', 'check cut_off', 'check open']]);
  assert.equal(
    (await parent.run('reader')).told,
    'You were cut off by a restart. Go on with your task.',
  );
});

test('an unload waits for a child that is slow to stop, even of a closed session', async (t) => {
  const rig = new Rig(t);
  const parent = await rig.open();
  await parent.dispatch('a');
  const run = await parent.run('a');
  run.lingers = true;
  rig.app.engine.detach(parent.id);
  const order = [];
  const closing = rig.app.engine.close().then(() => order.push('closed'));
  await settle();
  order.push('stopped');
  await run.report();
  await closing;
  assert.deepEqual(order, ['stopped', 'closed']);
});

test('attaching a session a second time stops and starts nothing', async (t) => {
  const rig = new Rig(t);
  const parent = await busy(rig);
  const seq = rig.app.ledger.seq();
  const again = await rig.open();
  await rig.clock.advance(5_000);
  assert.deepEqual(stopsIn(parent), [false, false, false]);
  assert.deepEqual([again.starts, again.commands, rig.app.ledger.seq()], [[], [], seq]);
  await (await parent.run('writer')).report('Written.');
  assert.deepEqual([again.task('writer').result, again.started], ['Written.', ['queued']]);
});

test("a second plugin on the same ledger leaves the first one's work alone", async (t) => {
  const first = new Rig(t);
  const parent = await busy(first);
  const seq = first.app.ledger.seq();
  const second = new Rig(t, {}, { home: first.home });
  const rival = await second.open();
  await second.clock.advance(5_000);
  await assert.rejects(rival.dispatch('more'), { code: 'other_host' });
  await second.close();
  await first.clock.advance(5_000);
  assert.deepEqual(stopsIn(parent), [false, false, false]);
  assert.deepEqual([rival.starts, rival.commands, first.app.ledger.seq()], [[], [], seq]);
  assert.deepEqual(statesIn(parent), ['checking', 'running', 'running', 'queued']);
});
