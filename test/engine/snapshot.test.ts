import assert from 'node:assert/strict';
import { test } from 'node:test';
import { createEndpoints } from '../../lib/adapters/rpc/endpoints.ts';
import { settle } from '../support/manual-clock.ts';
import { Rig } from '../support/rig.ts';

test('a poll that waits is answered by the next change, or when its time is up', async (t) => {
  const rig = new Rig(t);
  const parent = await rig.open();
  const rpc = createEndpoints(rig.app);
  const replies = [];
  const poll = (since?: number) =>
    rpc('snapshot', { parentId: parent.id, since, waitMs: 300 }).then((r) => replies.push(r));
  await poll();
  const [{ seq }] = replies.splice(0);

  void poll(seq);
  await rig.clock.advance(299);
  assert.deepEqual(replies, []);
  await rig.clock.advance(1);
  await settle();
  assert.deepEqual(replies.splice(0), [{ seq }]);

  void poll(seq);
  await parent.dispatch('a');
  await parent.run('a');
  await rig.clock.advance(20);
  await settle();
  assert.equal(replies[0].parents[parent.id].active[0].id, 'a');
});
