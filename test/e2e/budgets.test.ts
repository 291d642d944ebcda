import assert from 'node:assert/strict';
import { after, afterEach, before, test } from 'node:test';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { MODELS } from '../../testkit/hosts.ts';
import { call } from '../../testkit/model.ts';
import { goWork } from '../../testkit/session.ts';

let host: WebHost;
before(async () => {
  host = await startWeb();
});
afterEach(() => host.reset());
after(() => host.close());

const spending = (input: number, cached = 0) => ({
  calls: [call('glob', { pattern: '*' })],
  usage: { input, cached, output: 0 },
});
const spender = (budget?: object, more = {}) =>
  goWork('explore', 'Spend', { id: 'spend', budget, ...more });

test('a child is warned once at 80% of its tokens and stopped at the limit, and continue grants them again', async () => {
  const parent = await host.open();
  const child = parent.child('Spend');
  await parent.act(spender({ tokens: 1_000 }));
  for (const tokens of [790, 20, 100, 200]) await child.answer(spending(tokens));
  assert.match((await parent.hears('cause="over_budget"')).news, /tokens budget \(1110 of 1000\)/);
  assert.deepEqual(
    child.requests.map(({ news }) => news.includes('Wrap up now')),
    [false, false, true, false],
  );
  await parent.act(call('continue', { id: 'spend', prompt: 'Finish' }));
  await child.answer('Finished.');
  await parent.reaches('spend', 'done');
});

test('a budget in seconds stops a child in the middle of a request', async () => {
  await host.set({ taskBudget: { seconds: 1 } });
  const parent = await host.open();
  await parent.act(spender());
  assert.match((await parent.hears('cause="over_budget"')).news, /task's seconds budget/);
});

test('a cost budget needs no set-up on a model of DeepSeek, and is refused on one with no price', async () => {
  await host.set({ roles: { oracle: { model: 'unheard-of' } } });
  const parent = await host.open();
  parent.child('Spend').always(spending(10_000));
  const [refused] = await parent.act(
    goWork('oracle', 'Think', { budget: { cost: 1 } }),
    spender({ cost: 0.001 }),
  );
  assert.match(refused, /has no price\. Set prices\.unheard-of/);
  // Off-peak, or at peak.
  const { news } = await parent.hears('cause="over_budget"');
  assert.match(news, /cost budget \(0\.00(15|3) of 0\.001\)/);
});

test('a price in the settings replaces the list price, and counts cached input at its own', async () => {
  const parent = await host.open();
  await host.set({ prices: { [MODELS.usual]: { input: 1_000, cachedInput: 100, output: 0 } } });
  parent.child('Spend').always(spending(500, 1_000));
  await parent.act(spender({ cost: 1 }));
  assert.match((await parent.hears('cause="over_budget"')).news, /cost budget \(1\.2 of 1\)/);
});

test('helpers, reviewers and rework count towards their task, and status shows who spent what', async () => {
  await host.set({ roles: { oracle: { model: MODELS.other } } });
  const parent = await host.open();
  await parent.act(spender({ tokens: 550 }, { review: 'single' }));
  await parent.child('Spend').answer(call('need_help', { intent: 'read_doc', content: 'How?' }));
  await parent.hears('How?');
  parent.child('Spend').always('Done.');
  parent.child('Answer the forwarded').always('So.');
  const findings = [{ kind: 'blocking', location: 'a', issue: 'No.', confidence: 'high' }];
  parent.child('Review the work').always(call('submit_review', { findings }));
  await parent.act(call('forward', { from: 'help-1', target: 'librarian' }));
  await parent.hears('id="spend" status="failed" cause="over_budget"');
  const [status] = await parent.act(call('orchestration_status'));
  assert.match(status, /^spend \(explore\): failed, over_budget; 550 tokens/m);
  assert.match(
    status,
    /By role: sisyphus \d+ tokens.*explore 330 tokens.*librarian 110 tokens.*oracle 110 tokens/,
  );
  assert.match(
    status,
    new RegExp(
      `By model: ${MODELS.usual} ${440 + 110 * (parent.self.requests.length - 1)} tokens.*${MODELS.other} 110 `,
    ),
  );
});

test("a session's spent budget holds its plan, and raising it finishes the plan with the same child", async () => {
  await host.set({ slots: 1, budget: { tokens: 5_000 } });
  const parent = await host.open();
  await parent.act(spender(), goWork('explore', 'Next', { id: 'next' }));
  const first = await parent.child('Spend').answer(spending(5_000));
  await parent.hears('Dispatch has stopped');
  const refusals = await parent.act(
    goWork('explore', 'More', { budget: { tokens: 9_000 } }),
    call('continue', { id: 'spend', prompt: 'More' }),
  );
  for (const refusal of refusals) assert.match(refusal, /only they can raise it/);
  for (const id of ['spend', 'next'])
    assert.equal((await parent.task(id)).reason, "the session's budget is spent");
  await parent.userActs('raiseBudget', { budget: { tokens: 9_000 } });
  const second = await parent.child('Spend').answer('Finished.');
  assert.deepEqual([second.sessionId, second.turn], [first.sessionId, 1]);
  await parent.child('Next').answer('Went on.');
  assert.match((await parent.hears('Went on.')).told, /Finished\./);
});

test("the orchestrator's own tokens spend the budget, and a raise in the settings wakes it", async () => {
  await host.set({ budget: { tokens: 100 } });
  const parent = await host.open();
  const [refusal] = await parent.act(spender());
  assert.match(refusal, /tokens budget \(110 of 100\) is spent/);
  await parent.idle();
  await host.set({ budget: { tokens: 9_000 } });
  await parent.hears('budget has been raised');
});

test("a session's time budget holds a child in the middle of a request, which goes on after a raise", async () => {
  const parent = await host.open();
  await parent.act(spender());
  const first = await parent.child('Spend').next();
  await host.set({ budget: { seconds: 0.001 } });
  await parent.reaches('spend', 'queued');
  await host.set({});
  assert.equal((await parent.child('Spend').answer('Done.')).sessionId, first.sessionId);
  const { runs } = await parent.reaches('spend', 'done');
  assert.deepEqual(
    runs.map(({ ending }) => ending),
    ['held', 'completed'],
  );
});

test('a budget in seconds stops a running check, and counts its time', async () => {
  const parent = await host.open();
  parent.child('Spend').always('Done.');
  await parent.act(spender({ seconds: 4 }, { check: 'sleep 600' }));
  assert.match((await parent.hears('cause="over_budget"')).news, /task's seconds budget/);
  const { runs, usage } = await parent.task('spend');
  assert.deepEqual(
    runs.map(({ ending }) => ending),
    ['completed'],
  );
  assert.ok(usage.seconds >= 4);
});
