import assert from 'node:assert/strict';
import { test } from 'node:test';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { call } from '../../testkit/model.ts';
import { countOf, goWork } from '../../testkit/session.ts';
import { until } from '../../testkit/wait.ts';
import { arm, FAULTS, faults } from '../support/faults.ts';

/** One task in each state: a reader and a writer at work, one queued, one waiting, one done. */
async function busyParent(host: WebHost) {
  const parent = await host.open();
  await parent.act(
    goWork('explore', 'Old', { id: 'old' }),
    goWork('explore', 'Asker', { id: 'asker' }),
  );
  await parent.child('Old').answer('Old result.');
  await parent
    .child('Asker')
    .answer(call('need_help', { intent: 'ask_user', content: 'Which one?' }));
  await parent.hears('Old result.');
  await parent.hears('Which one?');
  await parent.act(
    goWork('explore', 'Reader', { id: 'reader' }),
    goWork('hermes', 'Writer', { id: 'writer' }),
    goWork('hermes', 'Queued', { id: 'queued' }),
  );
  const [reader, writer] = await Promise.all([
    parent.child('Reader').next(),
    parent.child('Writer').next(),
  ]);
  await parent.idle();
  return { parent, reader, writer };
}

async function assertRecovers({ parent, reader, writer }) {
  const { news } = await parent.hears('The host restarted');
  assert.match(news, /<task-result id="writer" status="failed" cause="interrupted">/);
  assert.match(
    news,
    /Going on by themselves: reader, queued\.\nStill waiting for help: asker\.\nInterrupted: writer\./,
  );
  assert.equal(
    (await parent.child('Reader').answer('Read after all.')).sessionId,
    reader.sessionId,
  );
  await parent.child('Queued').answer('Queued ran.');
  await parent.hears('Read after all.');
  await parent.hears('Queued ran.');
  assert.equal(parent.child('Writer').requests.length, 1);

  await parent.act(
    call('continue', { id: 'writer', prompt: 'Finish' }),
    call('continue', { id: 'help-1', prompt: 'That one' }),
  );
  assert.equal((await parent.child('Writer').answer('Written.')).sessionId, writer.sessionId);
  await parent.child('Asker').answer('Thanks.');
  await parent.hears('Written.');
  await parent.hears('Thanks.');
  for (const part of [
    'The host restarted',
    'Old result.',
    'Which one?',
    'cause="interrupted"',
    'Read after all.',
  ]) {
    assert.equal(countOf(parent.told, part), 1, part);
  }
  assert.doesNotMatch(parent.told, /Background subagent/);
}

for (const signal of ['SIGKILL', 'SIGTERM'] as const) {
  test(`after ${signal} everything is there, nothing runs until the parent is back, and it is told once`, async (t) => {
    const host = await startWeb();
    t.after(() => host.close());
    const state = await busyParent(host);
    const spent = host.model.requests.length;
    await host.restart(signal);
    await host.restart(signal);
    const { active, queue, helpRequests, history, live } = await state.parent.board();
    const states = (tasks) => tasks.map(({ id, status }) => `${id} ${status}`);
    assert.deepEqual(states([...active, ...queue, ...history]), [
      'asker waiting',
      'reader queued',
      'queued queued',
      'writer failed',
      'old done',
    ]);
    assert.deepEqual([helpRequests[0].content, live], ['Which one?', false]);
    assert.equal(host.model.requests.length, spent);
    await state.parent.prompt('Where were we?');
    await assertRecovers(state);
  });
}

test('a plugin reload is a restart too, and an end reported twice is one outcome', async (t) => {
  const host = await startWeb({ plugins: [FAULTS] });
  t.after(() => host.close());
  await arm(host, 'end is repeated', '', 2);
  const state = await busyParent(host);
  assert.equal(await faults(host, 'left', { fault: 'end is repeated' }), 0);
  await faults(host, 'reload', { config: { maxRework: 1 } });
  await until('the reload to stop the writer', () => state.writer.aborted);
  await assertRecovers(state);
});

test('a crash between logging a notice and recording that does not repeat it', async (t) => {
  const host = await startWeb({ plugins: [FAULTS] });
  t.after(() => host.close());
  const parent = await host.open();
  await parent.act(goWork('explore', 'Job'));
  await parent.idle();
  await arm(host, 'dies after logging', parent.id);
  await parent.child('Job').answer('Once only.');
  await host.exited;
  await host.boot();
  assert.equal((await parent.board()).undelivered.length, 1);
  assert.equal(countOf((await parent.respond('Hello.')).told, 'Once only.'), 1);
  assert.deepEqual((await parent.board()).undelivered, []);
});
