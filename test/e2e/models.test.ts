import assert from 'node:assert/strict';
import { after, afterEach, before, test } from 'node:test';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { MODELS } from '../../testkit/hosts.ts';
import { call } from '../../testkit/model.ts';
import { countOf, goWork } from '../../testkit/session.ts';
import { FAULTS } from '../support/faults.ts';

let host: WebHost;
before(async () => {
  host = await startWeb({ plugins: [FAULTS] });
});
afterEach(() => host.reset());
after(() => host.close());

const PROVIDER = 'deepseek-official';

test('an unpinned role follows the model that the user has switched to', async () => {
  const parent = await host.open();
  await parent.act(goWork('explore', 'Before'));
  assert.equal((await parent.child('Before').next()).model, MODELS.usual);
  const select = (model) =>
    host.api('session.selectModel', { sessionId: parent.id, provider: PROVIDER, model });
  await select(MODELS.other);
  await parent.act(goWork('explore', 'After'));
  assert.equal((await parent.child('After').next()).model, MODELS.other);
  // The host makes the last choice the default of new sessions.
  await select(MODELS.usual);
});

test('a pinned role uses its model and effort in direct, queued, forwarded and resumed runs', async () => {
  await host.set({
    slots: 1,
    roles: { explore: { provider: PROVIDER, model: MODELS.other, reasoningEffort: 'max' } },
  });
  const parent = await host.open();
  await parent.act(goWork('explore', 'Direct', { id: 'direct' }), goWork('explore', 'Queued'));
  const direct = await parent
    .child('Direct')
    .answer(call('need_help', { intent: 'explore', content: '?' }));
  const queued = await parent.child('Queued').answer('Done.');
  await parent.hears('<need_help');
  await parent.act(call('forward', { from: 'help-1', target: 'explore' }));
  const forwarded = await parent.child('Answer the forwarded').answer('Here.');
  const resumed = await parent.child('Direct').answer('Done.');
  for (const { model, effort } of [direct, queued, forwarded, resumed])
    assert.deepEqual([model, effort], [MODELS.other, 'max']);
  assert.equal((await parent.reaches('direct', 'done')).model, MODELS.other);
  assert.equal(parent.self.requests.at(-1).model, MODELS.usual);
});

test('a bad binding gets one clear message, and works as soon as it is mended', async (t) => {
  const roles = {
    explore: { provider: 'nowhere', model: 'm' },
    oracle: { reasoningEffort: 'heroic' },
  };
  const own = await startWeb({ config: { roles } });
  t.after(() => own.close());
  const parent = await own.open();
  const results = await parent.act(goWork('explore', 'A'), goWork('oracle', 'B'));
  assert.match(
    results[0],
    /roles\.explore cannot be used: the host has no provider "nowhere", only .*deepseek-official/,
  );
  assert.match(
    results[1],
    /roles\.oracle cannot be used: .* no reasoning effort "heroic", only off, low, high, max/,
  );
  const { active, queue, history } = await parent.board();
  assert.deepEqual([...active, ...queue, ...history], []);
  await own.set({ roles: { explore: { provider: PROVIDER, model: MODELS.other } } });
  await parent.act(goWork('explore', 'A'));
  assert.equal((await parent.child('A').next()).model, MODELS.other);
});

test('the same task goes on with a fallback, and the failed model cools down', async () => {
  await host.set({ roles: { explore: { model: 'shaky', fallbacks: [{ model: 'steady' }] } } });
  const parent = await host.open();
  await parent.act(goWork('explore', 'Fall back', { id: 'job' }));
  const first = await parent
    .child('Fall back')
    .answer({ status: 402, message: 'Insufficient Balance' });
  const second = await parent.child('Fall back').answer('Done anyway.');
  assert.deepEqual(
    [first.model, second.model, second.sessionId],
    ['shaky', 'steady', first.sessionId],
  );
  const { model, runs } = await parent.reaches('job', 'done');
  assert.deepEqual([model, runs.length], ['steady', 1]);
  await parent.act(goWork('explore', 'Later'));
  assert.equal((await parent.child('Later').next()).model, 'steady');
  assert.doesNotMatch(host.stderr, /This host lacks/);
});

test("when every model fails there is one outcome, naming each error, and the host's retries are not multiplied", async (t) => {
  const retryPolicy = {
    mode: 'normal',
    maxRetries: 2,
    backoff: { initialDelayMs: 1, maxDelayMs: 2 },
  };
  const own = await startWeb({
    config: {
      roles: { explore: { model: 'one', fallbacks: [{ model: 'two' }, { model: 'three' }] } },
    },
    patch: [{ id: 'llm-deepseek', config: { retryPolicy } }],
  });
  t.after(() => own.close());
  const parent = await own.open();
  const child = parent
    .child('Doomed')
    .always(({ model }) => ({ status: 500, message: `${model} is down` }));
  await parent.act(goWork('explore', 'Doomed', { id: 'job' }));
  const { told } = await parent.hears('cause="model_error"');
  assert.match(told, /one is down[\s\S]*two is down[\s\S]*three is down/);
  assert.match(told, /three is not in the host's catalogue/);
  assert.equal(countOf(told, '<task-result'), 1);
  assert.deepEqual(
    child.requests.map(({ model }) => model),
    ['one', 'one', 'one', 'two', 'three'],
  );
});
