import assert from 'node:assert/strict';
import { test } from 'node:test';
import { userRaisesBudget } from '../../lib/app/user.ts';
import { listPrice } from '../../lib/config/prices.ts';
import { awaitBudget, chargeParent } from '../../lib/core/commands/usage.ts';
import { overview } from '../../lib/core/text/status.ts';
import { priced } from '../../lib/core/usage.ts';
import { boardView } from '../../lib/core/views.ts';
import { settle } from '../support/manual-clock.ts';
import { Rig } from '../support/rig.ts';

const NEVER = new AbortController().signal;
const tokens = (input: number) => ({ input, cachedInput: 0, output: 0 });
const PRICE = { input: 1_000, output: 0 };

test("DeepSeek's own models have list prices, which are half outside the weekday peaks", () => {
  const at = (time: string, model = 'deepseek-v4-pro', provider = 'deepseek-official') =>
    listPrice(provider, model, Date.parse(time));
  const peak = '2026-12-21T01:00Z';
  assert.deepEqual(at(peak), { cachedInput: 0.044, input: 1.32, output: 3.96 });
  assert.deepEqual(at(peak, 'deepseek-flash'), { cachedInput: 0.006, input: 0.3, output: 1.2 });
  for (const time of ['21T00:59', '21T04:00', '21T10:00', '26T01:00'])
    assert.deepEqual(at(`2026-12-${time}Z`), { cachedInput: 0.022, input: 0.66, output: 1.98 });
  assert.deepEqual(at(peak, 'deepseek-v4-pro', 'deepseek-account'), at(peak));
  assert.equal(at(peak, 'deepseek-v4-pro', 'reseller'), undefined);
});

test('a cost that lacks some tokens is not shown as the total', async (t) => {
  const rig = new Rig(t, { roles: { explore: { model: 'dear' } }, prices: { dear: PRICE } });
  const parent = await rig.open();
  await parent.dispatch('a');
  (await parent.run('a')).observer.used(tokens(2_000));
  parent.execute((draft) => chargeParent(draft, priced(tokens(500), undefined), 'usual'));
  const text = parent.execute(({ board, rules, now }) =>
    overview(boardView(board, rules, now), []),
  );
  assert.match(text, /2500 tokens, 0 s, cost at least 2 \(500 tokens have no price\)/);
  assert.match(text, /sisyphus 500 tokens/);
});

const RAISES = {
  'the panel': (_, parent) => parent.execute((draft) => userRaisesBudget(draft, { tokens: 900 })),
  'the settings': (rig) => rig.set({ budget: { tokens: 900 } }),
};

for (const [where, raise] of Object.entries(RAISES)) {
  test(`a spent budget holds a plan, and a raise in ${where} finishes it with the same child`, async (t) => {
    const rig = new Rig(t, { budget: { tokens: 100 } });
    const parent = await rig.open();
    await parent.dispatch('a');
    await parent.dispatch('b', { after: ['a'] });
    const first = await parent.run('a');
    first.observer.used(tokens(60));
    parent.execute((draft) => chargeParent(draft, tokens(40), 'usual'));
    await first.request();
    assert.deepEqual([parent.stages('a'), parent.isDue], [[['work held', 'work open']], true]);
    assert.match(await parent.read(), /tokens budget \(100 of 100\) is spent/);
    raise(rig, parent);
    const second = await parent.run('a');
    assert.equal(second.task.attempts[0].childId, 'child-of-a');
    assert.match(second.told, /^You were paused/);
    await second.report();
    await (await parent.run('b')).report();
    assert.deepEqual([parent.state('a'), parent.state('b'), parent.isDue], ['done', 'done', true]);
  });
}

test('a budget that is raised while the host is down wakes the orchestrator that it had stopped', async (t) => {
  const before = new Rig(t, { budget: { tokens: 100 } });
  const stopped = await before.open();
  stopped.execute((draft) => chargeParent(draft, tokens(100), 'usual'));
  stopped.execute(awaitBudget);
  await before.close();
  const parent = await new Rig(t, { budget: { tokens: 900 } }, { home: before.home }).open();
  assert.equal(parent.isDue, true);
  assert.equal(
    await parent.read(),
    "The session's budget has been raised. Go on with what it stopped.",
  );
});

async function lackingAPrice(t) {
  const rig = new Rig(t, { slots: 2 });
  const parent = await rig.open();
  for (const id of 'abcdefgh') await parent.dispatch(id);
  rig.set({ budget: { cost: 5 } });
  await Promise.all(parent.runs.map((run) => run.report()));
  await settle();
  return { rig, parent };
}

test('a missing price pauses the queue once, fails nothing, and the price sets it going', async (t) => {
  const { rig, parent } = await lackingAPrice(t);
  assert.deepEqual(
    [...'cdefgh'].map((id) => parent.state(id)),
    Array(6).fill('queued'),
  );
  assert.equal((await parent.read()).match(/"usual" has no price\. Set prices\.usual/g).length, 1);
  await assert.rejects(parent.dispatch('more'), /"usual" has no price/);
  rig.set({ budget: { cost: 5 }, prices: { usual: PRICE } });
  await parent.run('d');
  assert.deepEqual(parent.started, ['a', 'b', 'c', 'd']);
});

test('a price that is set while the host is down ends that pause too', async (t) => {
  const { rig } = await lackingAPrice(t);
  await rig.close();
  const parent = await new Rig(t, { prices: { usual: PRICE } }, { home: rig.home }).open();
  assert.equal(parent.state('c'), 'running');
});

const ELSEWHERE = { provider: 'other', model: 'far' };

test('providerSlots binds all sessions together, and holds up no other provider', async (t) => {
  const rig = new Rig(t, { providerSlots: { Scripted: 2 }, roles: { oracle: ELSEWHERE } });
  const [one, two] = [await rig.open('one'), await rig.open('two')];
  await Promise.all(['a', 'b', 'c'].map((id) => one.dispatch(id)));
  await two.dispatch('d');
  await two.dispatch('e', { agent: 'oracle' });
  assert.deepEqual([one.started, two.started], [['a', 'b'], ['e']]);
  await one.cancel('a');
  await (await one.run('b')).report();
  assert.deepEqual(
    [one.started, two.started],
    [
      ['a', 'b', 'c'],
      ['e', 'd'],
    ],
  );
});

test('a child that falls back to a full provider waits there, ahead of the queue', async (t) => {
  const roles = { explore: { model: 'first', fallbacks: [ELSEWHERE] }, oracle: ELSEWHERE };
  const parent = await new Rig(t, { providerSlots: { other: 1 }, roles }).open();
  for (const id of ['seated', 'queued']) await parent.dispatch(id, { agent: 'oracle' });
  await parent.dispatch('moved');
  const { observer } = await parent.run('moved');
  observer.modelFailed({ code: 'SERVER', message: 'Down' });
  let isSent = false;
  void observer.beforeSend(NEVER).then(() => {
    isSent = true;
  });
  await settle();
  assert.equal(isSent, false);
  await (await parent.run('seated')).report();
  assert.deepEqual([isSent, parent.state('queued')], [true, 'queued']);
});
