import assert from 'node:assert/strict';
import { after, afterEach, before, test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { startWeb, type WebHost, writeFiles } from '../../testkit/dsh.ts';
import { bash, call } from '../../testkit/model.ts';
import { countOf, goWork } from '../../testkit/session.ts';
import { until } from '../../testkit/wait.ts';
import { arm, FAULTS, faults } from '../support/faults.ts';

let host: WebHost;
before(async () => {
  host = await startWeb({ plugins: [FAULTS] });
});
afterEach(() => host.reset());
after(() => host.close());

async function running(role = 'explore') {
  const parent = await host.open();
  await parent.act(goWork(role, 'Job', { id: 'job' }));
  const request = await parent.child('Job').next();
  return { parent, request, childId: request.sessionId };
}

async function failure(parent, cause) {
  const { news } = await parent.hears('<task-result id="job"');
  assert.match(news, new RegExp(`<task-result id="job" status="failed" cause="${cause}">`));
  assert.match(news, /continue/);
  assert.equal((await parent.task('job')).cause, cause);
  return news;
}

async function* endless(first) {
  yield first;
  await new Promise(() => {});
}

test("a model error is recorded with the model's words, and continue resumes that child", async () => {
  const { parent, request, childId } = await running();
  request.reply({ status: 400, message: 'Malformed banana' });
  assert.match(await failure(parent, 'model_error'), /HTTP 400\): Malformed banana/);
  await parent.act(call('continue', { id: 'job', prompt: 'Try again' }));
  assert.equal((await parent.child('Job').answer('Better.')).sessionId, childId);
  await parent.hears('Better.');
});

test('an answer that is cut off by the output limit every time fails as max_tokens, and is kept', async () => {
  const { parent } = await running();
  const child = parent.child('Job').always({ text: 'Half an ans', maxTokens: true });
  assert.match(await failure(parent, 'max_tokens'), /Half an ans/);
  assert.equal(child.requests.length, 4);
});

test('a step that the host rejects fails as refused', async () => {
  const { parent, request, childId } = await running();
  await arm(host, 'step is rejected', childId);
  request.reply(bash('true'));
  await failure(parent, 'refused');
});

test('a child disposed with no end fails as disposed, and the queue moves on', async () => {
  const { parent, childId } = await running('hermes');
  await parent.act(goWork('hermes', 'Next'));
  await faults(host, 'dispose', { id: childId });
  await failure(parent, 'disposed');
  await parent.child('Next').next();
});

test('an end with no finished turn is ambiguous, with the candidates and what the child said', async () => {
  const { parent, request, childId } = await running();
  await arm(host, 'turn end is lost', childId);
  request.reply('I think I finished.');
  assert.match(
    await failure(parent, 'ambiguous'),
    /I think I finished\.[\s\S]*either completed, was interrupted or/,
  );
});

test('a turn that ends without a report is not taken for done', async () => {
  const { parent, request } = await running();
  request.reply({ text: 'Let me look.', calls: [bash('true')] });
  parent.child('Job').always(' ');
  assert.match(await failure(parent, 'ambiguous'), /Let me look\./);
});

test("a reason that no live event gave is read from the child's session", async () => {
  const { parent, request, childId } = await running();
  await arm(host, 'turn end is not announced', childId);
  request.reply({ status: 400 });
  await failure(parent, 'model_error');
  assert.equal(await faults(host, 'left', { fault: 'turn end is not announced' }), 0);
});

test('a start that fails is retried, and keeps its place', async () => {
  await host.set({ slots: 1 });
  await arm(host, 'start fails', 'Flaky', 2);
  const parent = await host.open();
  const jobs = parent.child('Job').always('Done.');
  await parent.act(
    goWork('explore', 'Job Flaky'),
    goWork('explore', 'Job Behind', { id: 'behind' }),
  );
  await parent.reaches('behind', 'done');
  assert.deepEqual(
    jobs.requests.map(({ opening }) => opening.slice(0, 9)),
    ['Job Flaky', 'Job Behin'],
  );
});

test('of five dispatches, one whose start never resolves fails visibly, and four finish', async () => {
  await arm(host, 'start hangs', 'Stuck', 3);
  await host.set({ stallSeconds: 2 });
  const parent = await host.open();
  parent.child('Fine').always('Done.');
  await parent.act(
    goWork('explore', 'Stuck', { id: 'job' }),
    ...[1, 2, 3, 4].map((n) => goWork('explore', `Fine ${n}`)),
  );
  assert.match(
    await failure(parent, 'start_failed'),
    /3 attempts: the host did not start it within 2 s/,
  );
  await parent.until('four results', () => countOf(parent.told, 'status="done"') === 4);
  await parent.act(call('continue', { id: 'job', prompt: 'Once more' }));
  assert.match((await parent.child('Stuck').next()).news, /Once more/);
});

test('only the mute child is stalled: not one that streams, nor one inside a long tool call', async () => {
  await host.set({ stallSeconds: 2 });
  const parent = await host.open();
  let isOver = false;
  parent.child('Streaming').always({
    text: (async function* () {
      while (!isOver) yield await delay(50, '.');
    })(),
  });
  parent
    .child('Busy')
    .always(({ turn }) => (turn ? 'Done.' : bash('until [ -e over ]; do sleep 0.05; done')));
  await parent.act(
    goWork('explore', 'Streaming', { id: 'streaming' }),
    goWork('explore', 'Busy', { id: 'busy' }),
  );
  await Promise.all([parent.child('Streaming').next(), parent.child('Busy').next()]);
  // Started last, so that by its stall the others have been at it for longer.
  await parent.act(goWork('explore', 'Mute', { id: 'job' }));
  await failure(parent, 'stalled');
  await until('the mute request to be dropped', () => parent.child('Mute').requests[0].aborted);
  isOver = true;
  writeFiles(parent.workspace, { over: '' });
  await Promise.all([parent.reaches('streaming', 'done'), parent.reaches('busy', 'done')]);
});

const asUser = (method, parent, childSessionId, more = {}) =>
  host.api(method, { parentSessionId: parent.id, childSessionId, mode: 'continuable', ...more });
const saying = (text) => ({ content: [{ type: 'text', text }] });

for (const [moment, reply] of [
  ['before the response begins', undefined],
  ['mid-stream', { text: endless('So far') }],
]) {
  test(`a child that the user stops ${moment} is interrupted, never done`, async () => {
    const { parent, request, childId } = await running();
    if (reply) request.reply(reply);
    await parent.board();
    await asUser('subagent.interrupt', parent, childId);
    assert.match(await failure(parent, 'interrupted'), /The user stopped the child/);
  });
}

test('a stop with a message of the user queued behind it still ends the run and frees the slot', async () => {
  await host.set({ slots: 1 });
  const { parent, childId } = await running();
  await parent.act(goWork('explore', 'Next'));
  await asUser('subagent.prompt', parent, childId, saying('By the way'));
  await asUser('subagent.interrupt', parent, childId);
  await failure(parent, 'interrupted');
  await parent.child('Next').answer('Done.');
  await parent.act(call('continue', { id: 'job', prompt: 'Carry on' }));
  parent
    .child('Job')
    .always(({ told }) => (told.includes('Carry on') ? 'Carried on.' : 'Small talk.'));
  assert.equal((await parent.reaches('job', 'done')).result, 'Carried on.');
});

test("a disposed parent's children stop and are recorded, and other parents go on", async () => {
  const [doomed, other] = [await running(), await running()];
  await faults(host, 'dispose', { id: doomed.parent.id });
  assert.equal((await doomed.parent.reaches('job', 'failed')).cause, 'disposed');
  await until('its child to be stopped', () => doomed.request.aborted);
  other.request.reply('Unharmed.');
  await other.parent.hears('Unharmed.');
  await doomed.parent.prompt('I am back');
  await failure(doomed.parent, 'disposed');
});

test('a child that has begun is not started again when only the reply to its start is late', async () => {
  await arm(host, 'start never replies', 'Late');
  await host.set({ stallSeconds: 3 });
  const parent = await host.open();
  const child = parent.child('Late').always('Done once.');
  await parent.act(goWork('hermes', 'Late'));
  await parent.hears('Done once.');
  assert.equal(child.requests.length, 1);
});

test('a child that ends its turn with a background job running is told, once, that the job would end', async () => {
  const { parent, request } = await running('hermes');
  request.reply(
    call('bash', { command: 'sleep 600', description: 'Serve', run_in_background: true }),
  );
  await parent.child('Job').answer('I will report when it finishes.');
  assert.match(
    (await parent.child('Job').answer('It is only a server.')).news,
    /these still run: \S+\. Wait/,
  );
  assert.equal((await parent.reaches('job', 'done')).result, 'It is only a server.');
});

test('time in which the machine slept is no stall', async () => {
  await host.set({ stallSeconds: 3 });
  const { parent, request } = await running();
  host.child.kill('SIGSTOP');
  // The sleep is the fault itself, not a wait for something.
  await delay(3_500);
  host.child.kill('SIGCONT');
  await parent.board();
  request.reply('Still here.');
  await parent.reaches('job', 'done');
});
