import assert from 'node:assert/strict';
import { after, before, describe, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { type HostOptions, startHeadless, startWeb, type WebHost } from '../../testkit/dsh.ts';
import { WHEEL } from '../../testkit/hosts.ts';
import { call } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { goWork, Session } from '../../testkit/session.ts';

const skip = !WHEEL?.startsWith('0.2') && 'the rules are laid over the newest host';

const under = (name: string, ...rows: object[]): HostOptions => ({
  plugins: [fileURLToPath(new URL(`../support/${name}.mjs`, import.meta.url))],
  patch: [{ id: 'sisyphus', inject: ['laterHost'] }, ...rows],
});

describe("under later hosts' rules", { skip }, () => {
  let host: WebHost;
  before(async () => {
    host = await startWeb(under('later-host'));
  });
  after(() => host.close());

  test('a child starts, sees only its tools, falls back and is resumed', async () => {
    await host.set({ roles: { explore: { model: 'shaky', fallbacks: [{ model: 'steady' }] } } });
    const parent = await host.open();
    await parent.act(goWork('explore', 'Job', { id: 'job' }));
    const child = parent.child('Job');
    const first = await child.answer({ status: 402, message: 'Insufficient Balance' });
    // The step that ended for the change of model has left no answer in the conversation.
    assert.equal((await child.answer('Done anyway.')).turn, 0);
    await parent.hears('Done anyway.');
    assert.deepEqual(
      ['go_work', 'write', 'need_help'].filter((name) => first.toolNames.includes(name)),
      ['need_help'],
    );

    await host.set({ roles: { explore: { model: 'third' } } });
    await parent.act(call('continue', { id: 'job', prompt: 'Once more' }));
    const resumed = await child.answer('Done again.');
    assert.match(resumed.news, /Once more/);
    assert.equal(resumed.sessionId, first.sessionId);
    await parent.hears('Done again.');
    assert.deepEqual(
      child.requests.map(({ model }) => model),
      ['shaky', 'steady', 'third'],
    );
    const { runs } = await parent.reaches('job', 'done');
    assert.deepEqual(
      runs.map(({ ending }) => ending),
      ['completed', 'completed'],
    );
  });

  test('a fork is told that the tasks in its history are not its own', async () => {
    const original = await host.open();
    await original.act(goWork('explore', 'Job'));
    await original.idle();
    const { sessionId } = await host.api('session.fork', { sessionId: original.id });
    const fork = new Session(host, sessionId, original.workspace);
    assert.match((await fork.respond('Hello.')).told, /This session is a fork/);
  });

  test('a result for a session that is closing is kept, and nothing goes wrong', async () => {
    const parent = await host.open();
    await parent.act(goWork('explore', 'Late', { id: 'late' }));
    await parent.respond('I am closing.');
    await parent.idle();
    await parent.child('Late').answer('Done.');
    await parent.reaches('late', 'done');
    assert.equal((await parent.board()).undelivered.length, 1);
    assert.doesNotMatch(host.stderr, /dsh-sisyphus:|is closed/);
  });
});

test('a headless host with presets runs a plan to its exit code and report, and is told what it lacks', {
  skip,
}, async (t) => {
  const registry = {
    id: 'agent-preset-registry',
    name: '@deepseek-ai/dsh-agent-preset-registry',
    config: { default: 'standard' },
  };
  const repo = Repository.create({
    'plan.yml': 'tasks: [{ id: job, agent: explore, prompt: Job }]',
  });
  const run = await startHeadless('/sisyphus run plan.yml --report report.json', {
    ...under('poorer-host', { insert: [registry] }),
    workspace: repo.root,
  });
  t.after(() => run.close());
  run.model.on(() => ({ status: 400, message: 'Bad request' }));
  assert.equal(await run.exited, 3, run.stderr);
  assert.equal(JSON.parse(repo.read('report.json')).tasks[0].status, 'failed');
  assert.match(run.stderr, /lacks a way to listen first/);
  assert.match(run.stderr, /lacks a way to hear of a failed request/);
  assert.doesNotMatch(run.stderr, /preset/);
});

test('a code mode that hides the tools behind it is named', { skip }, async (t) => {
  const run = await startHeadless('Goal', {
    ...under('poorer-host'),
    env: { DSH_TOOLS_MODE: 'ptc' },
  });
  t.after(() => run.close());
  run.model.on(() => 'Answered.');
  await run.exited;
  assert.match(run.stderr, /Sisyphus cannot work in its code mode/);
});
