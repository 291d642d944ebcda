import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { startHeadless, startWeb, type WebHost, writeFiles } from '../../testkit/dsh.ts';
import { MODELS } from '../../testkit/hosts.ts';
import { scratch } from '../../testkit/install.ts';
import { call, ScriptedModel } from '../../testkit/model.ts';
import { countOf, goWork } from '../../testkit/session.ts';
import { until } from '../../testkit/wait.ts';

/** In seconds. `SISYPHUS_OUTAGE=40 SISYPHUS_RETRY_AFTER=15` tries those that users have reported. */
const OUTAGE = Number(process.env.SISYPHUS_OUTAGE ?? 2);
const RETRY_AFTER = Number(process.env.SISYPHUS_RETRY_AFTER ?? 2);

let host: WebHost;
before(async () => {
  // With no retries of the host's, each one that happens is the plugin's.
  const retryPolicy = { mode: 'normal', maxRetries: 0 };
  const patch = process.env.SISYPHUS_OUTAGE
    ? []
    : [{ id: 'llm-deepseek', config: { retryPolicy } }];
  host = await startWeb({ patch });
});
afterEach(() => host.reset());
after(() => host.close());

const shownLimit = () =>
  until('the panel to show a rate limit', async () => (await host.rpc('snapshot')).rateLimits[0]);

test('through an outage of 429, the orchestrator and its children wait, and the plan finishes by itself', async (t) => {
  const parent = await host.open();
  const ids = ['a', 'b', 'c', 'd', 'e', 'f'];
  await parent.act(...ids.map((id) => goWork('explore', 'Read', { id })));
  const children = parent.child('Read');
  await until('four children', () => children.requests.length === 4);
  await parent.idle();
  const startedAt = performance.now();
  const refused = [];
  children.always((request) => (request.at > startedAt ? 'Read it.' : undefined));
  host.model.on((request) => {
    const isFirst =
      request.news.includes('How goes it?') &&
      !refused.some(({ sessionId }) => sessionId === parent.id);
    if (!isFirst && performance.now() - startedAt > OUTAGE * 1000) return undefined;
    refused.push(request);
    return { status: 429 };
  });
  await parent.prompt('How goes it?');
  assert.equal((await shownLimit()).model, MODELS.usual);
  await until(
    'all results',
    () => countOf(parent.told, 'status="done"') === 6,
    (OUTAGE * 2 + 60) * 1000,
  );
  assert.equal(countOf(parent.told, 'status="failed"'), 0);
  assert.ok(refused.some(({ sessionId }) => sessionId === parent.id));
  assert.deepEqual((await host.rpc('snapshot')).rateLimits, []);
  t.diagnostic(
    `${refused.length} refused; done after ${Math.round(performance.now() - startedAt)} ms`,
  );
});

test('Retry-After is waited out, and the panel says until when', async (t) => {
  const parent = await host.open();
  await parent.act(goWork('explore', 'Patient', { id: 'job' }));
  const child = parent.child('Patient');
  const first = await child.next();
  const [refusedAt, earliest] = [performance.now(), Date.now() + RETRY_AFTER * 1000];
  first.reply({ status: 429, retryAfter: RETRY_AFTER });
  assert.ok((await shownLimit()).until >= earliest);
  const second = await child.answer('Done.');
  assert.ok(Date.now() >= earliest);
  assert.equal((await parent.reaches('job', 'done')).runs.length, 1);
  t.diagnostic(`asked again after ${Math.round(second.at - refusedAt)} ms`);
});

test('a stream that breaks off is asked for again, and its half is no report', async () => {
  const parent = await host.open();
  const half = { text: 'Half a', breaks: 'stream' } as const;
  const replies = [half, goWork('explore', 'Stream', { id: 'job', wait: true })];
  await parent.respond(() => replies.shift());
  await parent.child('Stream').answer(half);
  await parent.child('Stream').answer('The whole.');
  assert.equal((await parent.reaches('job', 'done')).result, 'The whole.');
});

test('providerSlots holds a task of one session until a child of another has ended', async () => {
  const refusal = await host.rpc('saveSettings', { settings: { providerSlots: { deepsek: 1 } } });
  assert.match(
    refusal.error.message,
    /"deepsek", but the host's providers are .*deepseek-official/,
  );
  await host.set({ providerSlots: { 'deepseek-official': 1 } });
  const [one, two] = [await host.open(), await host.open()];
  await one.act(goWork('explore', 'First'));
  await two.act(goWork('explore', 'Second', { id: 'second' }));
  const { status, reason } = await two.task('second');
  assert.deepEqual([status, /providerSlots/.test(reason)], ['queued', true]);
  await one.child('First').answer('Done.');
  await two.child('Second').answer('Done.');
  await two.reaches('second', 'done');
});

function listener(prefix = '') {
  const file = join(scratch('notify'), 'heard');
  const lines = () => (existsSync(file) ? readFileSync(file, 'utf8').split('\n').slice(0, -1) : []);
  return {
    notify: `${prefix}cat >> "${file}"`,
    heard: () => lines().map((line) => JSON.parse(line)),
  };
}

const QUESTION = call('need_help', { intent: 'ask_user', content: 'Tabs?' });

test('notify runs once for a question, and once when the plan ends', async () => {
  const { notify, heard } = listener();
  await host.set({ notify });
  const parent = await host.open();
  await parent.act(goWork('explore', 'Ask', { id: 'job' }));
  await parent.child('Ask').answer(QUESTION);
  await until('a notification', () => heard()[0]);
  await parent.userActs('continue', { id: 'help-1', prompt: 'Spaces' });
  await parent.child('Ask').answer('Done.');
  await parent.hears('status="done"');
  await until('another', () => heard()[1]);
  assert.deepEqual(heard(), [
    { event: 'needs_you', parentId: parent.id, summary: 'job asks: Tabs?' },
    { event: 'plan_ended', parentId: parent.id, summary: `A plan in ${parent.workspace} is done.` },
  ]);
});

for (const [goal, reply, code, event] of [
  ['/sisyphus run plan.yml', 'Done.', 0, 'plan_ended'],
  ['Have it read', QUESTION, 4, 'needs_you'],
] as const) {
  test(`a headless run does not exit before a slow notify command has had its ${event}`, async (t) => {
    const { notify, heard } = listener('sleep 1; ');
    const model = await ScriptedModel.start();
    model.on(({ opening, turn }) => {
      if (opening.startsWith('Read')) return reply;
      return turn === 0 ? goWork('explore', 'Read', { wait: true }) : 'It asks about tabs.';
    });
    const files = { 'plan.yml': 'tasks: [{ agent: explore, prompt: Read }]' };
    const workspace = writeFiles(scratch('work'), files);
    const run = await startHeadless(goal, { workspace, model, config: { notify } });
    t.after(() => run.close().then(() => model.close()));
    assert.equal(await run.exited, code, run.stderr);
    assert.deepEqual(
      heard().map((each) => each.event),
      [event],
    );
  });
}
