import assert from 'node:assert/strict';
import { join } from 'node:path';
import { after, afterEach, before, test } from 'node:test';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { WHEEL } from '../../testkit/hosts.ts';
import { bash, call } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { countOf, goWork, Session } from '../../testkit/session.ts';
import { FAULTS, faults } from '../support/faults.ts';

let host: WebHost;
before(async () => {
  host = await startWeb({ plugins: [FAULTS] });
});
afterEach(() => host.reset());
after(() => host.close());

const IS_CURRENT = WHEEL?.startsWith('0.2') ?? false;

const types = (parent: Session, childSessionId: string, text: string) =>
  host.api('subagent.prompt', {
    ...{ parentSessionId: parent.id, childSessionId, mode: 'continuable' },
    content: [{ type: 'text', text }],
  });

function steersWithImage(parent: Session, childSessionId: string) {
  const data =
    'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
  const request = {
    ...{ parentSessionId: parent.id, childSessionId, mode: 'continuable' },
    ...{ requestId: crypto.randomUUID(), delivery: 'steer' },
    content: [
      { type: 'text', text: 'Like this' },
      { type: 'image', mediaType: 'image/png', data },
    ],
  };
  return host.call('/api', 'subagents/prompt', { args: { request } });
}

test('archiving a session pauses its queue, and its children go on from where they were once it is resumed', {
  skip: !IS_CURRENT && 'before 0.2, archiving only hides a session',
}, async () => {
  await host.set({ slots: 1 });
  const repo = Repository.create({ 'a.txt': 'old\n' });
  const parent = await host.open({ workspace: repo.root });
  const { id } = parent;
  await parent.act(
    goWork('hermes', 'Edit it', { id: 'edit', check: 'grep -q new a.txt' }),
    goWork('explore', 'Look', { id: 'look' }),
  );
  const child = parent.child('Edit it');
  await child.answer(bash('echo new > a.txt'));
  const cut = await child.next();
  await parent.idle();
  assert.match(String(await faults(host, 'archive', { id })), /is active .*Sisyphus/);
  await faults(host, 'archive', { id, stopActivity: true });
  await parent.until('the child to be stopped', () => cut.aborted);
  assert.deepEqual((await parent.reaches('edit', 'queued')).wait, { kind: 'paused' });

  await parent.userActs('resume');
  assert.equal((await parent.board())?.paused, 'user');
  await faults(host, 'unarchive', { id });
  assert.deepEqual((await parent.reaches('look', 'queued')).wait, { kind: 'paused' });
  assert.equal(parent.self.requests.length, 2);

  await parent.userActs('resume');
  parent.child('Look').always('Looked.');
  const resumed = await child.answer('Edited.');
  assert.equal(resumed.sessionId, cut.sessionId);
  assert.match(resumed.news, /You were paused/);
  const { told } = await parent.hears('Edited.');
  assert.match(told, /The user archived this session/);
  assert.doesNotMatch(told, /status="failed"/);
  assert.equal(repo.read('a.txt'), 'new\n');
});

test('a host that cannot unarchive lets the work of an archived session go on', {
  skip: IS_CURRENT && 'this host can unarchive',
}, async () => {
  await host.set({ slots: 1 });
  const parent = await host.open();
  await parent.act(goWork('explore', 'First'), goWork('explore', 'Second'));
  assert.equal(await faults(host, 'archive', { id: parent.id }), undefined);
  await parent.child('First').answer('One.');
  await parent.child('Second').answer('Two.');
  await parent.hears('Two.');
});

test("what the user types into a finished writer's transcript is an attempt: counted, checked and landed", async () => {
  const repo = Repository.create({ 'a.txt': 'old\n' });
  const parent = await host.open({ workspace: repo.root });
  await parent.act(goWork('hermes', 'Edit it', { id: 'edit', check: 'grep -q good a.txt' }));
  const child = parent.child('Edit it');
  const { sessionId } = await child.answer(bash('echo good > a.txt'));
  await child.answer('Edited.');
  await parent.hears('Edited.');
  const first = await parent.reaches('edit', 'done');

  await parent.userActs('pause');
  await types(parent, sessionId, 'Make it longer');
  await parent.reaches('edit', 'queued');
  await types(parent, sessionId, 'And be quick');
  await parent.until('both messages to reach the ledger', async () =>
    (await parent.board())?.undelivered.some(({ text }) => text.includes('And be quick')),
  );
  await parent.userActs('resume');
  const asked = await child.answer(bash('echo bad > a.txt'));
  assert.match(asked.news, /From the user:\nMake it longer/);
  await child.answer('Made it bad.');
  const rework = await child.answer(bash('echo good and long > a.txt'));
  assert.equal(repo.read('a.txt'), 'good\n');
  assert.match(rework.news, /grep -q good a\.txt/);
  for (const words of ['Make it longer', 'And be quick'])
    assert.equal(countOf(rework.told, words), 1);
  await child.answer('Made it long.');

  const { told } = await parent.hears('Made it long.');
  assert.match(told, /The user sent back edit: Make it longer/);
  assert.doesNotMatch(told, /Background subagent/);
  assert.equal(repo.read('a.txt'), 'good and long\n');
  const second = await parent.reaches('edit', 'done');
  assert.equal(second.attempts.length, 2);
  assert.ok(second.usage.output > first.usage.output);
});

test('what the user types to a child at work is read before its task ends, and no report is lost', async () => {
  const parent = await host.open();
  await parent.act(goWork('explore', 'Job', { id: 'job' }));
  const child = parent.child('Job');
  const request = await child.next();
  await types(parent, request.sessionId, 'And the tests?');
  await types(parent, request.sessionId, 'And the docs?');
  child.always(({ turn, told }) => {
    if (turn > 0) return told.includes('And the docs?') ? 'The docs too.' : 'The tests too.';
  });
  request.reply('The code is fine.');
  const { told } = await parent.hears('The docs too.');
  assert.match(told, /The code is fine\./);
  assert.match(told, /The user (wrote to|sent back) job: And the tests\?/);
  assert.doesNotMatch(told, /status="failed"/);
  const last = child.requests.at(-1)?.told ?? '';
  assert.deepEqual([countOf(last, 'And the tests?'), countOf(last, 'And the docs?')], [1, 1]);
});

test('what the user steers into a turn is told once, with its image, and to the parent too', {
  skip: !IS_CURRENT && 'before 0.2, a transcript is not steered with images',
}, async () => {
  const parent = await host.open();
  await parent.act(goWork('explore', 'Job', { id: 'job' }));
  const child = parent.child('Job');
  const first = await child.next();
  await steersWithImage(parent, first.sessionId);
  first.reply(bash('true'));
  const { told, body } = await child.answer('Seen.');
  assert.equal(countOf(told, 'Like this'), 1);
  assert.match(body, /"type":"image"/);
  assert.match((await parent.hears('Seen.')).told, /The user wrote to job: Like this/);
  assert.equal((await parent.reaches('job', 'done')).runs.length, 1);
});

test('an image that the user sends to a child outlasts the host, and is shown once', {
  skip: !IS_CURRENT && 'before 0.2, a transcript is not steered with images',
}, async () => {
  const parent = await host.open();
  await parent.act(goWork('explore', 'Job', { id: 'job' }));
  const child = parent.child('Job');
  const { sessionId } = await child.answer('Looked.');
  await parent.hears('Looked.');
  await parent.userActs('pause');
  await steersWithImage(parent, sessionId);
  await parent.reaches('job', 'queued');
  await host.restart();
  await parent.respond('Hello.');
  await parent.userActs('resume');
  const { told, body } = await child.answer('Seen.');
  assert.deepEqual([countOf(told, 'Like this'), countOf(body, '"type":"image"')], [1, 1]);
  await parent.hears('Seen.');
  await types(parent, sessionId, 'Once more');
  assert.equal(countOf((await child.answer('Again.')).body, '"type":"image"'), 1);
});

test("a cancelled task's child may answer the user within the budget, but changes nothing", async () => {
  const parent = await host.open({ workspace: Repository.create({ 'a.txt': 'words\n' }).root });
  await parent.act(goWork('hermes', 'Job', { id: 'job' }));
  const child = parent.child('Job');
  const { sessionId } = await child.next();
  await parent.userActs('cancel', { id: 'job' });
  const cancelled = await parent.reaches('job', 'cancelled');
  await parent.until(
    'the child to be stopped',
    async () => !(await faults(host, 'isLive', { id: sessionId })),
  );

  await types(parent, sessionId, 'Do it anyway');
  const chat = await child.answer([
    bash('touch x'),
    call('need_help', { intent: 'explore', content: 'x' }),
    call('read', { file_path: join(parent.workspace, 'a.txt') }),
  ]);
  assert.match(chat.news, /Do it anyway[\s\S]*"job" was cancelled/);
  const { results } = await child.next();
  assert.match(results[0], /you can only read files and answer/);
  assert.match(results[1], /not running a task/);
  assert.match(results[2], /words/);
  assert.ok((await parent.reaches('job', 'cancelled')).usage.output > cancelled.usage.output);
  const { told } = await parent.respond('Hello.');
  assert.match(told, /The user spoke to the child of job: Do it anyway/);

  await host.set({ budget: { tokens: 1 } });
  child.requests.at(-1)?.reply(call('read', { file_path: 'a.txt' }));
  await parent.until('the warning', () => host.stderr.includes('cannot answer you until'));
  assert.equal(child.requests.length, 3);
});

test('a fork is told once that the tasks in its history are not its own, if there are any', async () => {
  const NOTICE = 'This session is a fork.';
  const forkOf = async (source: Session): Promise<Session> => {
    await source.idle();
    const { sessionId } = await host.api('session.fork', { sessionId: source.id });
    return new Session(host, sessionId, source.workspace);
  };
  const timesTold = async (session: Session): Promise<number> =>
    countOf((await session.respond('Hello.')).told, NOTICE);

  const original = await host.open();
  await original.respond('Hello.');
  const early = await forkOf(original);
  original.child('Job').always('Done.');
  await original.act(goWork('explore', 'Job'));
  await original.hears('Done.');
  const late = await forkOf(original);
  assert.deepEqual([await timesTold(late), await timesTold(late)], [1, 1]);
  early.child('Own').always('Mine.');
  await early.act(goWork('explore', 'Own'));
  await early.hears('Mine.');
  await Promise.all([late.idle(), early.idle()]);

  await host.restart();
  assert.deepEqual(
    [await timesTold(late), await timesTold(early), await timesTold(original)],
    [1, 0, 0],
  );
});
