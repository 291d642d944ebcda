import assert from 'node:assert/strict';
import { test } from 'node:test';
import { forwardRequest } from '../../lib/app/help.ts';
import { parentContinues } from '../../lib/app/parent-continues.ts';
import { mindingPlanMode, setPlanning } from '../../lib/app/planning.ts';
import { settle } from '../support/manual-clock.ts';
import { Rig } from '../support/rig.ts';

test('a writer at work finishes in plan mode, and the next waits for the mode to end', async (t) => {
  const parent = await new Rig(t).open();
  for (const id of ['a', 'b']) await parent.dispatch(id, { agent: 'hermes' });
  parent.execute((draft) => setPlanning(draft, true));
  await (await parent.run('a')).report();
  await parent.reaches('a', 'done');
  await settle();
  assert.deepEqual([parent.started, parent.isDue], [['a'], true]);
  parent.execute((draft) => setPlanning(draft, false));
  await parent.run('b');
});

test('in plan mode neither continue nor forward sets a writer to work', async (t) => {
  const parent = await new Rig(t).open();
  await parent.dispatch('writer', { agent: 'hermes' });
  await (await parent.run('writer')).report();
  await parent.reaches('writer', 'done');
  await parent.dispatch('reader');
  await (await parent.run('reader')).ask();
  parent.execute((draft) => setPlanning(draft, true));
  const call = mindingPlanMode(await parent.call());
  const refusal = /no writer starts in plan mode/;
  await assert.rejects(
    async () => parentContinues(call, { id: 'writer', prompt: 'More' }),
    refusal,
  );
  for (const target of ['hermes', 'writer'])
    await assert.rejects(
      async () => forwardRequest(call, { from: 'help-1', target, prompt: 'Help' }),
      refusal,
    );
  assert.deepEqual([parent.state('writer'), parent.state('reader')], ['done', 'waiting']);
});
