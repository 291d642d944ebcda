import assert from 'node:assert/strict';
import { after, afterEach, before, test } from 'node:test';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { bash, call, type Reply, type Request, type Script } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { countOf, goWork, type Session } from '../../testkit/session.ts';

let host: WebHost;
before(async () => {
  host = await startWeb();
});
afterEach(() => host.reset());
after(() => host.close());

const LEAK =
  '<｜DSML｜tool_calls>\n<｜DSML｜invoke name="bash">\n<｜DSML｜parameter name="command" string="true">ls</｜DSML｜parameter>\n</｜DSML｜invoke>\n</｜DSML｜tool_calls>';
const WARNING = 'repeated earlier calls';
const read = call('read', { file_path: 'a.txt' });
const open = () => host.open({ files: { 'a.txt': 'one\ntwo\nthree\n' } });
const warnedAt = (requests: Request[]) =>
  requests.flatMap(({ news }, index) => (news.includes(WARNING) ? [index] : []));

async function running(script: Script) {
  const parent = await open();
  const child = parent.child('Job').always(script);
  await parent.act(goWork('explore', 'Job', { id: 'job' }));
  return { parent, child };
}

test('arguments of the wrong type are understood, in our tools and in those of the host', async () => {
  const parent = await open();
  await parent.respond([
    goWork('explore', 'First', { id: 1, budget: '{"tokens": "90000"}', check: null }),
    goWork('explore', 'Second', { id: 'second', after: '["1"]', wait: 'true' }),
  ]);
  const first = parent.child('First');
  await first.answer(call('read', { file_path: 'a.txt', offset: '2', limit: '1' }));
  const [shown] = (await first.answer('It is two.')).results;
  assert.deepEqual(shown.match(/\b(one|two|three)\b/g), ['two']);
  assert.match((await parent.child('Second').answer('Agreed.')).told, /It is two\./);
  await parent.hears('Agreed.');
  assert.equal(parent.self.requests.length, 2);
});

test('an argument that could mean two things is refused by name', async () => {
  const parent = await open();
  const results = await parent.act(
    goWork('explore', 'Job', { wait: 'soon' }),
    goWork('explore', 'Job', { budget: '5000' }),
  );
  assert.match(results[0], /wait/);
  assert.match(results[1], /budget/);
  assert.doesNotMatch(results.join(), /Accepted/);
});

test('a report that comes before the last tool call reaches the parent and dependants', async () => {
  const parent = await open();
  const report = 'The limit is 42, in a.txt.';
  parent
    .child('Find')
    .always(({ turn }) => (turn ? 'My report is above.' : { text: report, calls: [read] }));
  await parent.respond([
    goWork('explore', 'Find alone'),
    goWork('explore', 'Find first', { id: 'find' }),
    goWork('explore', 'Use', { after: ['find'], wait: true }),
  ]);
  assert.match((await parent.child('Use').answer('Used.')).told, /The limit is 42/);
  assert.match((await parent.hears('Used.')).news, /The limit is 42/);
});

for (const [what, flawed, order] of [
  ['a leaked tool call', LEAK, /arrived as plain text/],
  ['an empty report', ' ', /was empty/],
  ['a report that is cut off', { text: 'The ans', maxTokens: true }, /cut off/],
] as const) {
  test(`after ${what} a child is asked again, and can still use its tools`, async () => {
    const { parent, child } = await running(
      () => [flawed, read, 'The answer.'][child.requests.length - 1],
    );
    assert.equal((await parent.reaches('job', 'done')).result, 'The answer.');
    assert.match(child.requests[1].news, order);
    assert.match(child.requests[2].results[0], /three/);
  });
}

test('a child that only ever leaks fails after three more requests, with no markup as its result', async () => {
  const { parent, child } = await running(() => `Let me look.\n${LEAK}`);
  const { news } = await parent.hears('cause="ambiguous"');
  assert.match(news, /tool calls as plain text/);
  assert.doesNotMatch(news, /DSML/);
  assert.equal(child.requests.length, 4);
});

test('a report about tool call markup is a report', async () => {
  const report = `The adapter leaves <｜DSML｜tool_calls> in the text:\n\`\`\`\n${LEAK}\n\`\`\``;
  const { parent, child } = await running(() => report);
  assert.equal((await parent.reaches('job', 'done')).result, report);
  assert.equal(child.requests.length, 1);
});

test('a child that is cut off just as an order arrives still finishes', async () => {
  const { parent, child } = await running(() => undefined);
  const first = await child.next();
  await parent.act(call('continue', { id: 'job', prompt: 'Read a.txt too' }));
  first.reply({ text: 'The ans', maxTokens: true });
  assert.match((await child.answer(read)).news, /Read a\.txt too/);
  child.always('The answer.');
  assert.equal((await parent.reaches('job', 'done')).result, 'The answer.');
});

for (const [what, flawed, order] of [
  ['leaks its call', LEAK, 'arrived as plain text'],
  ['says nothing', ' ', 'was empty'],
  [
    'is cut off in a call',
    { text: 'My plan:', calls: [goWork('explore', 'Lost')], maxTokens: true },
    'cut off',
  ],
] satisfies [string, Reply, string][]) {
  test(`an orchestrator that ${what} is asked again, and its plan starts`, async () => {
    const parent = await open();
    parent.child('Job').always('The answer.');
    parent.self.always(({ news }) =>
      news.includes(order) ? goWork('explore', 'Job', { wait: true }) : undefined,
    );
    await parent.respond(flawed);
    await parent.hears('The answer.');
    assert.equal(parent.self.requests.length, 3);
  });
}

test('an orchestrator may say nothing while its tasks are at work', async () => {
  const { parent, child } = await running(() => undefined);
  await child.next();
  await parent.respond(' ');
  await parent.idle();
  assert.doesNotMatch(parent.told, /was empty/);
});

test('a child that repeats one call is warned, then fails as looping, and can be continued', async () => {
  const { parent, child } = await running(({ told }) =>
    told.includes('Stop it') ? 'Done.' : read,
  );
  assert.match((await parent.hears('cause="looping"')).news, /earlier calls \(read\)/);
  assert.deepEqual([warnedAt(child.requests), child.requests.length], [[7], 12]);
  await parent.act(call('continue', { id: 'job', prompt: 'Stop it' }));
  await parent.reaches('job', 'done');
});

test('polling a result that changes is no loop', async () => {
  const parent = await open();
  const child = parent
    .child('Poll')
    .always(({ turn }) => (turn < 13 ? bash('echo >> ticks; wc -l ticks') : 'Ready.'));
  await parent.act(goWork('hermes', 'Poll', { id: 'poll' }));
  await parent.reaches('poll', 'done');
  assert.deepEqual(warnedAt(child.requests), []);
});

test('a lead that keeps resubmitting a refused review is stopped, and the findings are still reported', async () => {
  const repo = Repository.create({ 'sum.js': 'a + b\n' });
  repo.write({ 'sum.js': 'a - b\n' });
  const parent = await host.open({ workspace: repo.root });
  const finding = {
    kind: 'blocking',
    location: 'sum.js:1',
    issue: 'It subtracts',
    confidence: 'high',
  };
  const submit = (...findings: object[]) => call('submit_review', { findings });
  parent.child('Review as ').always(submit());
  parent.child('Review as correctness').always(submit(finding));
  const lead = parent
    .child('Review as lead')
    .always(({ turn }) => submit({ ...finding, issue: `Wording ${turn}`, merges: [99] }));
  await parent.act(call('deep_review', { requirements: 'Add numbers' }));
  const { news } = await parent.hears('<review-report');
  assert.match(news, /It subtracts/);
  assert.match(news, /looping/);
  assert.deepEqual([warnedAt(lead.requests), lead.requests.length], [[7], 12]);
});

const poll = call('orchestration_status');
const isStopped = (parent: Session) =>
  parent.until('its turn to be ended', () => host.stderr.includes(`${parent.id} kept repeating`));

test('an orchestrator that polls is warned, has its turn ended, and still hears the result', async () => {
  const { parent, child } = await running(() => undefined);
  const request = await child.next();
  parent.self.always(({ news }) => (news.includes('The answer.') ? 'Noted.' : poll));
  await parent.prompt('How is it going?');
  await isStopped(parent);
  assert.equal(countOf(parent.told, WARNING), 1);
  request.reply('The answer.');
  await parent.hears('The answer.');
});

test('under /goal the orchestrator makes no request while its children work, and can complete the goal', async () => {
  const parent = await open();
  parent.self.always(({ news, results: [result = ''], turn }) => {
    if (turn === 0) return goWork('explore', 'Job', { wait: true });
    if (news.includes('The answer.')) return call('get_goal');
    if (!result.includes('"active"')) return 'Noted.';
    const { id, revision } = JSON.parse(result).goal;
    return call('update_goal', { goal_id: id, revision, action: 'complete' });
  });
  await parent.command('/goal Find the answer');
  const child = parent.child('Job');
  // Rounds would follow each other faster than these steps do.
  for (const offset of [1, 2, 3]) await child.answer(call('read', { file_path: 'a.txt', offset }));
  const last = await child.next();
  assert.equal(parent.self.requests.length, 1);
  assert.ok(!last.toolNames.includes('update_goal'));
  last.reply('The answer.');
  await parent.until('the goal to be complete', async () =>
    /complete/.test((await parent.command('/goal')).text.split('\n').slice(0, 2).join()),
  );
  assert.equal(countOf(parent.told, '<goal_round>'), 1);
});

test('under /goal the user is still answered while children work', async () => {
  const parent = await open();
  parent.self.always(({ turn }) => (turn ? undefined : goWork('explore', 'Job', { wait: true })));
  await parent.command('/goal Find the answer');
  const child = parent.child('Job');
  const first = await child.next();
  await parent.respond('It is under way.');
  first.reply(read);
  await child.answer(bash('true'));
  await child.next();
  assert.equal(parent.self.requests.length, 2);
  await parent.command('/goal clear');
  await parent.idle();
});

test('a goal does not restart an orchestrator that was stopped for looping', async () => {
  const parent = await open();
  parent.self.always(read);
  await parent.command('/goal Find the answer');
  await isStopped(parent);
  await parent.idle();
  assert.match((await parent.command('/goal')).text, /disarmed/);
  assert.equal(parent.self.requests.length, 12);
});
