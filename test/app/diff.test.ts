import assert from 'node:assert/strict';
import { test } from 'node:test';
import { cancel } from '../../lib/app/cancel.ts';
import { diffOfTask } from '../../lib/app/views/diff.ts';
import { until } from '../../testkit/wait.ts';
import { checking, namesInData, project, working } from '../support/writers.ts';

/** The files in a task's diff, when `meanwhile` comes between the request and the look at its checkout. */
async function filesOfDiff(t, { rig, parent }, id: string, meanwhile: () => Promise<unknown>) {
  const { checkouts, boards } = rig.app;
  const peek = checkouts.peek.bind(checkouts);
  const { mock } = t.mock.method(checkouts, 'peek', async (...args) => {
    mock.restore();
    await meanwhile();
    return peek(...args);
  });
  const { files } = await diffOfTask(rig.app, boards.held(parent.id), id);
  assert.equal(mock.callCount(), 1);
  return files;
}

test("a cancelled task's diff is whole, though its checkout is given back as it is read", async (t) => {
  const { rig, parent } = await project(t);
  await working(parent, 'a', { 'a.js': 'a\n' });
  const files = await filesOfDiff(t, { rig, parent }, 'a', () => {
    parent.execute((draft) => cancel(draft, 'a', 'parent'));
    return until('the checkout to go', async () => {
      await rig.clock.advance(2_000);
      return !namesInData(rig, 'checkouts').some((name) => name.startsWith('task'));
    });
  });
  assert.deepEqual(files, ['a.js']);
});

test("a task's diff holds no change of another, though its check begins as it is read", async (t) => {
  const { rig, parent } = await project(t);
  await checking(parent, 'a', { 'a.js': 'a\n' });
  const run = await working(parent, 'b', { 'b.js': 'b\n' });
  const files = await filesOfDiff(t, { rig, parent }, 'b', async () => {
    await run.report();
    await parent.check('check b');
  });
  assert.deepEqual(files, ['b.js']);
});
