import assert from 'node:assert/strict';
import { after, afterEach, before, test } from 'node:test';
import { startHeadless, startWeb, type WebHost } from '../../testkit/dsh.ts';
import { call } from '../../testkit/model.ts';
import { countOf, goWork } from '../../testkit/session.ts';

let host: WebHost;
before(async () => {
  host = await startWeb();
});
afterEach(() => host.reset());
after(() => host.close());

const waits = async (parent) => (await parent.board()).queue.map(({ id, reason }) => [id, reason]);

const CHAIN = [
  goWork('explore', 'First', { id: 'a' }),
  goWork('explore', 'Second', { id: 'b', after: ['a'] }),
  goWork('explore', 'Third', { id: 'c', after: ['b'], wait: true }),
];

test('a plan of 12 tasks in 4 chains costs the orchestrator 2 requests', async () => {
  const parent = await host.open();
  const steps = parent
    .child('Step')
    .always(({ opening }) => `Result of ${opening}.\nOpen points: none.`);
  const chains = ['a', 'b', 'c', 'd'];
  await parent.respond(
    chains.flatMap((chain) =>
      [1, 2, 3].map((step) =>
        goWork('explore', `Step ${chain}${step}`, {
          id: chain + step,
          after: step > 1 ? [chain + (step - 1)] : null,
          wait: chain + step === 'd3',
        }),
      ),
    ),
  );
  const { news } = await parent.hears('<task-result');
  await parent.idle();
  assert.deepEqual([parent.self.requests.length, steps.requests.length], [2, 12]);
  assert.equal(countOf(news, 'status="done"'), 12);
  assert.deepEqual(
    news.match(/(?<=Result of Step )\w+/g).sort(),
    chains.map((chain) => `${chain}3`),
  );
  for (const chain of chains) {
    const last = steps.requests.find(({ opening }) => opening === `Step ${chain}3`);
    assert.deepEqual(last.news.match(/(?<=">Result of Step )\w+/g), [`${chain}2`]);
  }
});

test('a failure holds its dependants, and continue revives the plan', async () => {
  const parent = await host.open();
  await parent.respond(CHAIN);
  await parent.child('First').answer({ status: 400 });
  assert.match((await parent.hears('cause="model_error"')).news, /Held behind it: b\./);
  assert.deepEqual(await waits(parent), [
    ['b', 'held because a failed'],
    ['c', 'held because a failed'],
  ]);
  await parent.act(call('continue', { id: 'a', prompt: 'Try again' }));
  await parent.child('First').answer('One.\nOpen points: none.');
  assert.match(
    (await parent.child('Second').answer('Two.\nOpen points: none.')).news,
    /id="a" status="done".*>One\./,
  );
  await parent.child('Third').answer('Three.');
  assert.doesNotMatch((await parent.hears('Three.')).told, /One\.|Two\./);
});

test('cancelling a failed task cancels all that waits for it, and nothing else', async () => {
  const parent = await host.open();
  await parent.respond([...CHAIN, goWork('explore', 'Other', { id: 'other' })]);
  await parent.child('First').answer({ status: 400 });
  await parent.hears('Held behind it');
  assert.equal(parent.self.requests.length, 2, 'wait counts on any call of the step');
  const [cancelled, late] = await parent.act(
    call('cancel_work', { id: 'a' }),
    goWork('explore', 'Late', { after: ['c'] }),
  );
  assert.equal(cancelled, 'Cancelled b, c.');
  assert.match(late, /after names "c", which was cancelled/);
  assert.deepEqual(await waits(parent), []);
  assert.equal((await parent.task('other')).status, 'running');
});

test('a refused call keeps a waiting turn going, and after cannot name a later task', async () => {
  const parent = await host.open();
  const results = await parent.act(
    goWork('explore', 'Early', { after: ['later'] }),
    goWork('explore', 'Later', { id: 'later', wait: true }),
  );
  assert.match(results[0], /after names "later", which is no earlier task/);
  assert.equal(results[1], 'Accepted later.');
});

test('headless exits, saying why, when nothing can advance', async (t) => {
  const run = await startHeadless('The goal');
  t.after(() => run.close());
  run.model.on(({ opening, turn }) =>
    opening === 'First' ? { status: 400 } : turn === 0 ? CHAIN : 'It failed.',
  );
  await run.exited;
  assert.equal(run.stdout.trim(), 'It failed.');
  assert.match(
    run.stderr,
    /nothing can advance:\n {2}b \(explore\): queued, held because a failed/,
  );
});

test('a headless run waits for the final check, and hears of it with the results', async (t) => {
  const run = await startHeadless('The goal');
  t.after(() => run.close());
  const plan = [
    goWork('hermes', 'First', { id: 'a', check: 'mkdir once' }),
    goWork('hermes', 'Second', { id: 'b', after: ['a'], wait: true }),
  ];
  const heard: string[] = [];
  run.model.on(({ opening, turn, news }) => {
    if (opening !== 'The goal') return 'Done.';
    if (turn > 0) heard.push(news);
    return turn === 0 ? plan : 'It broke.';
  });
  await run.exited;
  assert.deepEqual([run.stdout.trim(), heard.length], ['It broke.', 1]);
  assert.match(heard[0], /id="b" status="done".*fails on the final tree: mkdir once/s);
});
