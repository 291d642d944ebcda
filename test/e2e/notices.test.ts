import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { startHeadless, startWeb, type WebHost, writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { bash } from '../../testkit/model.ts';
import { countOf, goWork } from '../../testkit/session.ts';
import { until } from '../../testkit/wait.ts';
import { arm, FAULTS, faults } from '../support/faults.ts';

let host: WebHost;
before(async () => {
  host = await startWeb({ plugins: [FAULTS] });
});
afterEach(() => host.reset());
after(() => host.close());

const undelivered = async (parent) => (await parent.board()).undelivered;

test('results of one step wake the parent together, but a failure wakes it at once', async () => {
  const parent = await host.open();
  await parent.respond([
    goWork('explore', 'A', { id: 'a' }),
    goWork('explore', 'B'),
    goWork('explore', 'C'),
    goWork('explore', 'D', { wait: true }),
  ]);
  await parent.child('A').answer('Result A.');
  await parent.reaches('a', 'done');
  assert.equal((await undelivered(parent)).length, 1);
  await parent.child('B').answer({ status: 400 });
  assert.match((await parent.hears('model_error')).news, /Result A\./);
  await parent.child('C').answer('Result C.');
  await parent.child('D').answer('Result D.');
  assert.match((await parent.hears('Result D.')).news, /Result C\./);
  assert.equal(parent.self.requests.length, 3);
});

test("a result that comes during the parent's last step is not missed", async () => {
  const parent = await host.open();
  await parent.act(goWork('explore', 'Job', { id: 'job' }));
  const speaking = Promise.withResolvers<string>();
  await parent.respond(() => speaking.promise);
  await parent.child('Job').answer('Meanwhile.');
  await parent.reaches('job', 'done');
  speaking.resolve('As I was saying.');
  await parent.hears('Meanwhile.');
});

for (const fault of ['step is rejected', 'request throws']) {
  test(`a notice whose ${fault} is retried, and arrives once`, async () => {
    const parent = await host.open();
    await parent.act(goWork('explore', 'Job'));
    await parent.idle();
    await arm(host, fault, parent.id, 2);
    await parent.child('Job').answer('Precious.');
    await until('a failed delivery', async () => (await faults(host, 'left', { fault })) < 2);
    if (fault === 'step is rejected') assert.match((await undelivered(parent))[0].text, /Precious/);
    await until('the delivery', async () => (await undelivered(parent)).length === 0);
    await faults(host, 'disarm');
    await parent.idle();
    assert.equal(countOf((await parent.respond('Hello.')).told, 'Precious.'), 1);
  });
}

test('a parent that the user has stopped stays stopped, and hears everything when they return', async () => {
  const parent = await host.open();
  await parent.act(
    goWork('explore', 'Good', { id: 'good' }),
    goWork('explore', 'Bad', { id: 'bad' }),
  );
  await parent.respond(() => new Promise(() => {}));
  await host.api('session.cancel', { sessionId: parent.id });
  await parent.idle();
  const steps = parent.self.requests.length;
  const good = await parent.child('Good').answer('Good news.');
  await parent.child('Bad').answer({ status: 400 });
  await Promise.all([parent.reaches('good', 'done'), parent.reaches('bad', 'failed')]);
  await until(
    'the child to settle',
    async () => !(await faults(host, 'isLive', { id: good.sessionId })),
  );
  await parent.idle();
  assert.equal(parent.self.requests.length, steps);
  assert.equal((await parent.board()).stopped, true);
  const { news } = await parent.respond('Welcome back.');
  assert.equal(countOf(news, '<task-result'), 2);
  assert.equal(parent.self.requests.length, steps + 1);
});

test("the user's messages are never stranded, whenever they meet a child's end", async () => {
  const parent = await host.open();
  for (let round = 0; round < 12; round += 1) {
    await parent.act(
      goWork('explore', `Round ${round}.`),
      goWork('explore', 'Keeps the batch open'),
    );
    await parent.child(`Round ${round}.`).answer(round % 2 ? 'Fine.' : { status: 400 });
    for (let trip = 0; trip < round; trip += 1) await parent.board();
    await parent.prompt(`Message ${round}.`);
    await parent.hears(`Message ${round}.`);
    await parent.userActs('cancel', { id: 'all' });
    await parent.userActs('resume');
  }
  assert.equal(countOf((await parent.respond('Hello.')).told, '<task-result'), 12);
});

test("a user's message that waits behind a failing step is not stranded", async () => {
  const parent = await host.open();
  const failing = Promise.withResolvers();
  await parent.respond(() => failing.promise);
  await parent.prompt('Are you there?');
  failing.resolve({ status: 400 });
  await parent.hears('Are you there?');
});

async function headless(t, rejections) {
  const rejects = `let left = ${rejections};
    export const apply = (ctx) => void ctx.on('agent/pre-step', ({ agent, turn, step }, next) =>
      agent.session.header.origin !== 'subagent' && turn + step > 2 && left-- > 0 ? { kind: 'reject' } : next());`;
  const plugin = join(writeFiles(scratch('plugin'), { 'rejects.mjs': rejects }), 'rejects.mjs');
  const run = await startHeadless('Goal', { plugins: [plugin] });
  t.after(() => run.close());
  const talk = (opening) =>
    run.model.conversation(opening, (request) => request.opening === opening);
  return { run, parent: talk('Goal'), child: talk('Job') };
}

test('a headless run retries a rejected notice', async (t) => {
  const { run, parent, child } = await headless(t, 2);
  await parent.answer(goWork('explore', 'Job', { wait: true }));
  await child.answer('Precious.');
  assert.equal(countOf((await parent.answer('Got it.')).told, 'Precious.'), 1);
  assert.deepEqual([await run.exited, run.stdout.trim()], [0, 'Got it.']);
});

test('a headless run whose notices are always rejected gives up, and says so', async (t) => {
  const { run, parent, child } = await headless(t, 1000);
  await parent.answer(goWork('explore', 'Job', { wait: true }));
  await child.answer('Precious.');
  assert.equal(await run.exited, 1);
  assert.match(run.stderr, /steps keep failing:\n {2}1 notice\(s\) undelivered/);
});

test("a headless run does not abandon its children when the orchestrator's model fails", async (t) => {
  const { run, parent, child } = await headless(t, 0);
  await parent.answer(goWork('hermes', 'Job'));
  await parent.answer({ status: 400 });
  await child.answer(bash('echo x > made.txt'));
  await child.answer('Made it.');
  assert.match((await parent.answer('All done.')).news, /Made it\./);
  assert.deepEqual([await run.exited, run.stdout.trim()], [0, 'All done.']);
});
