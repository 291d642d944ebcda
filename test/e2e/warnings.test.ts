import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startWeb } from '../../testkit/dsh.ts';
import { goWork } from '../../testkit/session.ts';

test('the warning of an orchestrator that dispatched in a loop clears when the user speaks', async (t) => {
  const host = await startWeb({ config: { maxDispatches: 1 } });
  t.after(() => host.close());
  const warnings = async () => (await host.rpc('snapshot')).warnings;
  const parent = await host.open();
  let isLooping = true;
  parent.self.always(() => (isLooping ? goWork('explore', 'Again') : undefined));
  await parent.prompt('Loop');
  await parent.until('the loop to be ended', () => host.stderr.includes('past maxDispatches'));
  await parent.idle();
  assert.deepEqual(await warnings(), [
    `Session ${parent.id} kept dispatching past maxDispatches, so its turn was ended.`,
  ]);
  isLooping = false;
  await parent.respond('Sorry.');
  assert.deepEqual(await warnings(), []);
});
