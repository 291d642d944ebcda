import assert from 'node:assert/strict';
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { bash, call } from '../../testkit/model.ts';
import { countOf, goWork, Session } from '../../testkit/session.ts';
import { until } from '../../testkit/wait.ts';
import { FAULTS, faults } from '../support/faults.ts';

let host: WebHost;
before(async () => {
  host = await startWeb({ plugins: [FAULTS] });
});
afterEach(() => host.reset());
after(() => host.close());

const ids = (tasks) => tasks.map(({ id }) => id);

test('readers run in parallel, writers one at a time, and a queued task says why it waits', async () => {
  const parent = await host.open();
  await parent.act(
    goWork('hermes', 'W1', { id: 'w1' }),
    goWork('hermes', 'W2', { id: 'w2' }),
    goWork('explore', 'R1', { id: 'r1' }),
    goWork('oracle', 'R2', { id: 'r2' }),
  );
  const [first] = await Promise.all(['W1', 'R1', 'R2'].map((brief) => parent.child(brief).next()));
  const { active, queue } = await parent.board();
  assert.deepEqual(ids(active), ['w1', 'r1', 'r2']);
  assert.deepEqual(
    queue.map(({ id, reason }) => [id, reason]),
    [['w2', 'w1 writes the same paths first']],
  );
  assert.equal(parent.child('W2').requests.length, 0);
  first.reply('One.');
  await parent.child('W2').answer('Two.');
  await parent.reaches('w2', 'done');
});

test('higher priority goes first, and first come first served within one', async () => {
  await host.set({ slots: 1 });
  const parent = await host.open();
  const job = (id, priority?) => goWork('explore', `Job ${id}`, { id, priority });
  await parent.act(job('first'), job('low', 'low'), job('n1'), job('high', 'high'), job('n2'));
  const jobs = parent.child('Job').always('Done.');
  await parent.reaches('low', 'done');
  assert.deepEqual(
    jobs.requests.map(({ opening }) => opening.match(/Job (\w+?)($|Current|\W)/)[1]),
    ['first', 'high', 'n1', 'n2', 'low'],
  );
});

test('a freed place under maxChildren goes to the parent that runs least', async () => {
  await host.set({ maxChildren: 2 });
  const [greedy, modest] = [await host.open(), await host.open()];
  await greedy.act(...[1, 2, 3].map((n) => goWork('explore', `G${n}`)));
  await modest.act(goWork('explore', 'M1'));
  assert.match((await modest.task('t1')).reason, /maxChildren/);
  await greedy.child('G1').answer('Done.');
  await modest.child('M1').next();
  assert.deepEqual(ids((await greedy.board()).queue), ['t3']);
});

test("more slots than the host's own cap on live children lose no task", async () => {
  await host.set({ slots: 12 });
  const parent = await host.open();
  await parent.act(...Array.from({ length: 12 }, (_, n) => goWork('explore', `Many ${n}`)));
  const many = parent.child('Many');
  await until('eight children', () => many.requests.length >= 8);
  many.always('Done.');
  const { news } = await parent.hears('task-result');
  assert.equal(countOf(news, 'status="done"'), 12);
  assert.equal(many.requests.length, 12);
});

test("a parent can neither see nor touch another's tasks, and looking creates nothing", async () => {
  const [owner, stranger] = [await host.open(), await host.open()];
  await owner.act(goWork('explore', 'Mine', { id: 'mine' }));
  const { sessionId: childId } = await owner.child('Mine').next();
  const results = await stranger.act(
    call('orchestration_status', { id: 'mine' }),
    call('continue', { id: childId, prompt: 'Obey me' }),
    call('cancel_work', { id: 'mine' }),
    call('cancel_work', { id: 'all' }),
    call('orchestration_status'),
    call('list_subagents'),
  );
  for (const refused of results.slice(0, 3))
    assert.match(refused, /No task, child or open help request has the id/);
  assert.deepEqual(results.slice(3), ['Nothing is open.', 'No tasks yet.', 'No children yet.']);
  assert.equal((await stranger.task('mine')).error.code, 'unknown_id');
  const { active, queue, history } = await stranger.board();
  assert.deepEqual([...active, ...queue, ...history], []);
  const onlooker = await host.open();
  assert.equal((await onlooker.task('mine')).error.code, 'unknown_id');
  assert.equal(onlooker.id in (await host.rpc('snapshot')).parents, false);
  assert.equal((await owner.task('mine')).status, 'running');
  assert.match(
    (await owner.act(call('list_subagents')))[0],
    new RegExp(`${childId}: task mine \\(explore\\), running`),
  );
});

test('a fork orchestrates, with an empty queue of its own', async () => {
  const original = await host.open();
  await original.act(goWork('explore', 'Before the fork', { id: 'same' }));
  await original.idle();
  const { sessionId } = await host.api('session.fork', { sessionId: original.id });
  const fork = new Session(host, sessionId, original.workspace);
  assert.deepEqual(
    await fork.act(
      call('orchestration_status'),
      goWork('explore', 'After the fork', { id: 'same' }),
    ),
    ['No tasks yet.', 'Accepted same.'],
  );
  await fork.child('After the fork').answer('Forked.');
  await fork.hears('Forked.');
  assert.equal((await original.task('same')).status, 'running');
  assert.doesNotMatch(original.told, /Forked/);
});

test('continue sends finished work back to the same child, with its context, and takes a slot', async () => {
  await host.set({ slots: 1 });
  const parent = await host.open();
  await parent.act(goWork('explore', 'First job', { id: 'job' }), goWork('explore', 'Blocker'));
  const first = await parent.child('First job').answer('First answer.');
  const blocker = await parent.child('Blocker').next();
  const [reply] = await parent.act(call('continue', { id: first.sessionId, prompt: 'Once more' }));
  assert.equal(reply, 'Sent back job (waiting for a slot).');
  blocker.reply('Unblocked.');
  const second = await parent.child('First job').answer('Second answer.');
  assert.equal(second.sessionId, first.sessionId);
  assert.match(second.body, /First answer\./);
  assert.match(second.news, /From Sisyphus:\nOnce more/);
  assert.doesNotMatch(second.body, /Go on\./);
  const { told } = await parent.hears('Second answer.');
  assert.deepEqual([countOf(told, 'First answer.'), countOf(told, 'Second answer.')], [1, 1]);
});

test('continue steers a running child at its next step', async () => {
  const parent = await host.open();
  await parent.act(goWork('explore', 'Steer me', { id: 'job' }));
  const working = await parent.child('Steer me').next();
  await parent.act(call('continue', { id: 'job', prompt: 'Also look left' }));
  working.reply(bash('true'));
  assert.match((await parent.child('Steer me').answer('Both sides.')).news, /Also look left/);
  assert.equal((await parent.reaches('job', 'done')).runs.length, 1);
});

test('a message that comes too late for a run gets a run of its own, and no answer is lost', async () => {
  const parent = await host.open();
  await parent.act(goWork('explore', 'Nearly done', { id: 'job' }));
  const last = await parent.child('Nearly done').next();
  await parent.act(call('continue', { id: 'job', prompt: 'One more thing' }));
  last.reply('The main answer.');
  assert.match(
    (await parent.child('Nearly done').answer('The extra answer.')).news,
    /One more thing/,
  );
  const { told } = await parent.hears('The main answer.\n\nThe extra answer.');
  assert.equal(countOf(told, '<task-result'), 1);
});

test('cancel_work stops the child, frees its place, and the cancellation sticks', async () => {
  const parent = await host.open();
  await parent.act(
    goWork('hermes', 'Doomed', { id: 'doomed' }),
    goWork('hermes', 'Next', { id: 'next' }),
    goWork('hermes', 'Never', { id: 'never' }),
  );
  const request = await parent.child('Doomed').next();
  const replies = await parent.act(
    call('cancel_work', { id: 'never' }),
    call('cancel_work', { id: 'doomed' }),
    call('continue', { id: 'doomed', prompt: 'Rise' }),
  );
  assert.deepEqual(replies.slice(0, 2), ['Cancelled never.', 'Cancelled doomed.']);
  assert.match(replies[2], /was cancelled, and stays so/);
  await until('the request to be dropped', () => request.aborted);
  await parent.child('Next').answer('Next done.');
  const { told } = await parent.hears('Next done.');
  assert.equal(countOf(told, '<task-result'), 1);
  assert.equal((await parent.task('doomed')).status, 'cancelled');
  assert.equal(parent.child('Never').requests.length, 0);
  await until(
    'the child to be released',
    async () => !(await faults(host, 'isLive', { id: request.sessionId })),
  );
});

test('cancel_work kills a command that the child is running before the next writer starts', async () => {
  const parent = await host.open();
  await parent.act(goWork('hermes', 'Looping', { id: 'loop' }), goWork('hermes', 'After it'));
  await parent.child('Looping').answer(bash('while :; do echo x >> ticks; sleep 0.01; done'));
  const ticks = join(parent.workspace, 'ticks');
  await until('the loop to run', () => existsSync(ticks));
  await parent.act(call('cancel_work', { id: 'loop' }));
  await parent.child('After it').answer(bash('rm ticks; sleep 0.2; ls'));
  assert.doesNotMatch((await parent.child('After it').next()).results[0], /ticks/);
});

test('bad input is refused by name, with the next step, and changes nothing', async () => {
  const parent = await host.open();
  await parent.act(goWork('explore', 'Taken', { id: 'Taken' }));
  await parent.child('Taken').next();
  await parent.idle();
  const { seq } = await host.rpc('snapshot');
  const cases: [ReturnType<typeof call>, RegExp][] = [
    [goWork('wizard', 'x'), /no role "wizard"\. Use one of: apelles, explore, hephaestus/],
    [goWork('explore', 'x', { id: ' TAKEN ' }), /"TAKEN" is taken .* Choose another id/],
    [goWork('explore', ' \n'), /prompt is empty/],
    [goWork('explore', 'x'.repeat(100_001)), /100001 characters; the limit is 100000\. Shorten/],
    [goWork('explore', 'x', { id: '<b>' }), /cannot be used\. Take up to 64 letters/],
    [
      goWork('explore', 'x', { priority: 'urgent' }),
      /priority is "urgent" .*"low"\|"normal"\|"high"/,
    ],
    [goWork('explore', 'x', { checks: 'true' }), /unknown key "checks"/],
    [call('go_work', { agent: 'explore' }), /prompt is missing/],
    [call('continue', { id: 'nope', prompt: 'x' }), /"nope"\. orchestration_status lists the ids/],
    [call('forward', { from: 'taken', target: 'oracle' }), /not waiting for an answer/],
  ];
  const results = await parent.act(...cases.map(([made]) => made));
  for (const [index, [, expected]] of cases.entries()) assert.match(results[index], expected);
  await parent.idle();
  // All that is recorded is that the user spoke, and what the orchestrator's two requests cost.
  assert.equal((await host.rpc('snapshot')).seq, seq + 3);
});

test('letter case, padding and null are taken as models send them', async () => {
  const parent = await host.open();
  const nulls = { after: null, check: null, review: null, writes: null, budget: null, wait: null };
  const results = await parent.act(
    goWork(' Explore ', 'Sloppy', { id: ' Mixed-Case ', priority: 'HIGH', ...nulls }),
    goWork('ORACLE', 'Unnamed', { id: null, priority: null }),
    call('orchestration_status', { id: ' mixed-case', offset: null }),
    call('cancel_work', { id: ' ALL ' }),
  );
  assert.deepEqual(results.slice(0, 2), ['Accepted Mixed-Case.', 'Accepted t2.']);
  assert.match(results[2], /^Mixed-Case \(explore\): running/);
  assert.equal(results[3], 'Cancelled Mixed-Case, t2.');
  assert.equal((await parent.task('MIXED-CASE')).priority, 'high');
});
