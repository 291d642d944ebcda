import assert from 'node:assert/strict';
import { test } from 'node:test';
import { writeFiles } from '../../testkit/dsh.ts';
import { settle } from '../support/manual-clock.ts';
import { Rig } from '../support/rig.ts';

test('tasks start as slots come free, and a dependant gets the result that it waited for', async (t) => {
  const parent = await new Rig(t, { slots: 2 }).open();
  await parent.dispatch('a');
  await parent.dispatch('next', { after: ['a'] });
  for (const id of ['b', 'c']) await parent.dispatch(id);
  assert.deepEqual(parent.started, ['a', 'b']);
  await (await parent.run('a')).report('Found.');
  assert.deepEqual(parent.started, ['a', 'b', 'next']);
  assert.equal(
    (await parent.run('next')).told,
    '<task-result id="a" status="done" gates="unverified">Found.</task-result>',
  );
});

test('under maxChildren a free place goes to the session that runs least, then in turn', async (t) => {
  const rig = new Rig(t, { maxChildren: 3 });
  const [a, b, c] = [await rig.open('a'), await rig.open('b'), await rig.open('c')];
  for (const parent of [a, b, c]) for (const n of [1, 2, 3, 4]) await parent.dispatch(`t${n}`);
  const counts = () => [a, b, c].map(({ runs }) => runs.length);
  assert.deepEqual(counts(), [3, 0, 0]);
  const after = [];
  for (const [parent, id] of [
    [a, 't1'],
    [a, 't2'],
    [a, 't3'],
    [a, 't4'],
    [c, 't1'],
  ]) {
    await (await parent.run(id)).report();
    after.push(counts());
  }
  assert.deepEqual(after, [
    [3, 1, 0],
    [3, 1, 1],
    [4, 1, 1],
    [4, 2, 1],
    [4, 2, 2],
  ]);
});

test("the host's own cap on a session's children holds that session alone", async (t) => {
  const rig = new Rig(t, {}, { childCap: 1 });
  const [a, b] = [await rig.open('a'), await rig.open('b')];
  for (const parent of [a, b]) for (const id of ['one', 'two']) await parent.dispatch(id);
  await (await a.run('one')).report();
  assert.deepEqual([a.started, b.started], [['one', 'two'], ['one']]);
});

test('a cancelled writer keeps the next one out until it has really stopped', async (t) => {
  const parent = await new Rig(t).open();
  for (const id of ['a', 'b']) await parent.dispatch(id, { agent: 'hermes' });
  const run = await parent.run('a');
  run.lingers = true;
  await parent.cancel('a');
  assert.deepEqual([run.stoppedWith.kind, parent.started], ['interrupted', ['a']]);
  await run.report('Too late.');
  assert.deepEqual(parent.started, ['a', 'b']);
  assert.deepEqual([parent.state('a'), parent.task('a').result], ['cancelled', undefined]);
});

test('more slots in the settings start waiting tasks at once', async (t) => {
  const rig = new Rig(t, { slots: 1 });
  const parent = await rig.open();
  for (const id of ['a', 'b', 'c']) await parent.dispatch(id);
  writeFiles(rig.home, { 'settings.yaml': 'slots: 2' });
  rig.app.settings.reload();
  await settle();
  assert.deepEqual(parent.started, ['a', 'b']);
});
