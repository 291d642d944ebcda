import assert from 'node:assert/strict';
import { test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { startWeb } from '../../testkit/dsh.ts';
import { WHEEL } from '../../testkit/hosts.ts';
import { call } from '../../testkit/model.ts';
import { goWork } from '../../testkit/session.ts';

const LATER_HOST = fileURLToPath(new URL('../support/later-host.mjs', import.meta.url));

test("under later hosts' rules a child starts, sees only its tools, falls back and is resumed", {
  skip: !WHEEL?.startsWith('0.2') && 'the rules are laid over the newest host',
}, async (t) => {
  const host = await startWeb({ plugins: [LATER_HOST] });
  t.after(() => host.close());
  await host.set({ roles: { explore: { model: 'shaky', fallbacks: [{ model: 'steady' }] } } });
  const parent = await host.open();
  await parent.act(goWork('explore', 'Job', { id: 'job' }));
  const child = parent.child('Job');
  const first = await child.answer({ status: 402, message: 'Insufficient Balance' });
  // The step that ended for the change of model has left no answer in the conversation.
  assert.equal((await child.answer('Done anyway.')).turn, 0);
  await parent.hears('Done anyway.');
  assert.deepEqual(
    ['go_work', 'write', 'need_help'].filter((name) => first.toolNames.includes(name)),
    ['need_help'],
  );

  await host.set({ roles: { explore: { model: 'third' } } });
  await parent.act(call('continue', { id: 'job', prompt: 'Once more' }));
  assert.match((await child.answer('Done again.')).news, /Once more/);
  await parent.hears('Done again.');
  assert.deepEqual(
    child.requests.map(({ model }) => model),
    ['shaky', 'steady', 'third'],
  );
  const { runs } = await parent.reaches('job', 'done');
  assert.deepEqual(
    runs.map(({ ending }) => ending),
    ['completed', 'completed'],
  );
});
