import assert from 'node:assert/strict';
import { after, afterEach, before, test } from 'node:test';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { call, type Reply } from '../../testkit/model.ts';
import { countOf, goWork } from '../../testkit/session.ts';

const SUMMARY = { text: 'Things were said.', usage: { input: 7_000, output: 333 } };
const OVERFLOW = { status: 400, message: "This model's maximum context length is exceeded." };
const COMPACTED = 'Your conversation was compacted';
const read = call('read', { file_path: 'a.txt' });
const words = (count: number) => 'word '.repeat(count);

/** The host keeps the latest sixth of a window of a million tokens, so that much must follow the rest. */
const TRIGGERS: [string, Reply[]][] = [
  ['a full context', [{ text: words(160_000), calls: [read], usage: { input: 950_000 } }]],
  ['a request that is too long', [{ text: words(1_000), calls: [read] }, OVERFLOW]],
];

let host: WebHost;
before(async () => {
  host = await startWeb();
});
afterEach(() => host.reset());
after(() => host.close());

const isSummary = ({ news }) => news.includes('acting as a compaction engine');

/** Gives the replies in turn and any summary, and returns the request that follows the compaction. */
async function compact(parent, sessionId: string, replies: Reply[]) {
  const left = [...replies];
  const own = host.model.conversation('the agent', (request) => request.sessionId === sessionId);
  own.always((request) => (isSummary(request) ? SUMMARY : left.shift()));
  return parent.until('a request after the compaction', () =>
    own.requests.find((request) => request.told.includes(SUMMARY.text) && !isSummary(request)),
  );
}

async function withPlan() {
  const parent = await host.open({ files: { 'a.txt': 'one\n' } });
  parent.child('Survey').always('Surveyed.');
  await parent.act(
    goWork('explore', 'Survey the shed', { id: 'survey' }),
    goWork('explore', 'Count the rakes', { id: 'count', after: ['survey'] }),
    goWork('explore', 'List the rest', { id: 'list', after: ['count'] }),
  );
  const counting = await parent.child('Count').next();
  await parent.respond(words(1_000));
  await parent.respond('Yes.');
  await parent.idle();
  return { parent, counting };
}

function assertPlanIsRestated({ told, body }) {
  assert.doesNotMatch(body, /Accepted count/);
  assert.equal(countOf(told, COMPACTED), 1);
  assert.match(told, /count.*running.*Count the rakes.*\n.*list.*queued.*List the rest/);
  assert.match(told, /survey.*done.*Survey the shed/);
}

test('after /compact the orchestrator is told its tasks, and the summary is counted', async () => {
  const { parent } = await withPlan();
  const spent = async () => (await parent.board()).usage.output;
  const before = await spent();
  const next = compact(parent, parent.id, []);
  assert.equal((await parent.command('/compact')).kind, 'success');
  assert.equal((await spent()) - before, SUMMARY.usage.output);
  await parent.prompt('Go on');
  assertPlanIsRestated(await next);
});

for (const [trigger, replies] of TRIGGERS) {
  test(`after ${trigger} the orchestrator is told its tasks in its very next request`, async () => {
    const { parent } = await withPlan();
    const next = compact(parent, parent.id, replies);
    await parent.prompt('Go on');
    assertPlanIsRestated(await next);
    await parent.idle();
    assert.equal(countOf((await parent.respond('Fine.')).told, COMPACTED), 1);
  });

  test(`after ${trigger} a child is told its brief, inputs and orders, and the summary is counted`, async () => {
    const { parent, counting } = await withPlan();
    await parent.act(call('continue', { id: 'count', prompt: 'Leave out the broken ones' }));
    counting.reply({ text: words(1_000), calls: [read] });
    await parent.child('Count').next();
    const next = await compact(parent, counting.sessionId, replies);
    assert.match(next.told, /was compacted.*Count the rakes.*Surveyed\..*Leave out the broken/s);
    assert.equal(countOf(next.told, 'Count the rakes'), 1);
    next.reply('Seven.');
    const { result, usage } = await parent.reaches('count', 'done');
    assert.match(result, /Seven\.$/);
    assert.equal(usage.output, 3 * 10 + SUMMARY.usage.output);
  });
}
