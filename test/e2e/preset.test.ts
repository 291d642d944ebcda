import assert from 'node:assert/strict';
import { after, afterEach, before, test } from 'node:test';
import { fileURLToPath } from 'node:url';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { WHEEL } from '../../testkit/hosts.ts';
import { bash, call, type Request } from '../../testkit/model.ts';
import { goWork } from '../../testkit/session.ts';
import { FAULTS, faults } from '../support/faults.ts';

const DELEGATION =
  /^(subagent|subagent_fork|send_message|interrupt_agent|list_agents|workflow|ralph)$/;
const IS_CURRENT = WHEEL?.startsWith('0.2') ?? false;

const WITH_STANDARD = {
  plugins: [FAULTS, fileURLToPath(new URL('../support/copy-standard.mjs', import.meta.url))],
  patch: [{ id: 'sisyphus', inject: ['standardCopied'] }],
};

let host: WebHost;
before(async () => {
  host = await startWeb(WHEEL?.startsWith('0.1.5') ? WITH_STANDARD : { plugins: [FAULTS] });
});
afterEach(() => host.reset());
after(() => host.close());

const fixedSize = ({ system, tools }: Request): number =>
  system.length + JSON.stringify(tools).length;

test("Sisyphus has every tool of the host's standard preset but those for delegation, in less text", async (t) => {
  const parent = await host.open();
  const ours = await parent.respond(goWork('hermes', 'Child'));
  const standard = await (await host.open({ preset: 'standard' })).respond('Hello.');
  assert.deepEqual(
    ours.tools.filter(({ name }) => standard.toolNames.includes(name)),
    standard.tools.filter(({ name }) => !DELEGATION.test(name)),
  );
  assert.ok(['exit_plan_mode', 'create_goal'].every((name) => ours.toolNames.includes(name)));
  for (const { told } of [ours, standard]) assert.equal(told.includes('Time sampled'), IS_CURRENT);
  const sizes = `${fixedSize(ours)} characters, and standard has ${fixedSize(standard)}`;
  t.diagnostic(sizes);
  assert.ok(fixedSize(ours) < fixedSize(standard), sizes);

  const { toolNames, body } = await parent.child('Child').next();
  for (const forUsers of ['Web GUI', 'implementation checkout', 'prefixed with @'])
    assert.deepEqual([ours.body.includes(forUsers), body.includes(forUsers)], [true, false]);
  assert.deepEqual(
    toolNames.filter((name) => /plan_mode|present|schedule|goal|working_directory/.test(name)),
    [],
  );
  assert.doesNotMatch(host.stderr, /dsh-sisyphus:/);
});

test('in plan mode readers run and no writer starts, also after a restart, until the plan is approved', async () => {
  const parent = await host.open();
  await parent.act(
    goWork('explore', 'Survey', { id: 'survey' }),
    goWork('hermes', 'Earlier', { id: 'earlier', after: ['survey'] }),
  );
  await parent.idle();
  await parent.command('/plan');
  const [refused, accepted] = await parent.act(
    goWork('hermes', 'Too soon'),
    goWork('explore', 'Reader', { id: 'reader' }),
  );
  assert.match(refused, /"hermes" writes, and no writer starts in plan mode/);
  assert.match(accepted, /Accepted reader/);
  await parent.child('Reader').answer('Read.');
  await parent.child('Survey').answer('Surveyed.');
  await parent.hears('Surveyed.');
  await parent.hears('Read.');
  await parent.idle();

  await host.restart('SIGTERM');
  await parent.respond('Still planning.');
  await parent.idle();
  assert.deepEqual(
    (await parent.board()).queue.map(({ id, wait }) => [id, wait]),
    [['earlier', { kind: 'planning' }]],
  );
  assert.equal(parent.child('Earlier').requests.length, 0);

  await faults(host, 'approvePlans');
  parent.self.always(({ results: [result = ''] }) =>
    result.includes('Plan approved') ? goWork('hermes', 'Approved', { id: 'approved' }) : undefined,
  );
  await parent.respond(call('exit_plan_mode', { plan: '# The plan' }));
  await parent.child('Earlier').answer('Written.');
  await parent.child('Approved').answer('Written too.');
  await parent.reaches('approved', 'done');
  assert.equal(parent.child('Too soon').requests.length, 0);
});

test('plan mode that is switched on in the middle of a step holds for the calls of that step', async () => {
  const parent = await host.open();
  const request = await parent.respond(() => new Promise(() => {}));
  await parent.command('/plan');
  request.reply(goWork('hermes', 'Writer'));
  const next = await parent.until('the result', () => parent.self.requests[1]);
  assert.match(next.results[0], /no writer starts in plan mode/);
});

test('an orchestrator that changes its directory is told that its tasks do not', {
  skip: !IS_CURRENT && 'this host has no such tool',
}, async () => {
  const parent = await host.open({ files: { 'sub/a.txt': '' } });
  await parent.act(call('working_directory', { cd: 'sub' }));
  assert.match(parent.told, /still start in the workspace/);
  await parent.act(goWork('explore', 'Where', { id: 'where', check: 'test -d sub' }));
  await parent.child('Where').answer(bash('pwd'));
  assert.equal((await parent.child('Where').answer('Here.')).results[0].trim(), parent.workspace);
  await parent.reaches('where', 'done');
});

test('context that a later plugin adds to every step does not turn an empty wake-up into a request', async () => {
  const parent = await host.open();
  await faults(host, 'addToEveryStep', { text: 'It is noon.' });
  await parent.respond('Hello.');
  await parent.idle();
  await faults(host, 'nudge', { id: parent.id });
  await parent.idle();
  assert.match(parent.told, /It is noon/);
  assert.equal(parent.self.requests.length, 1);
});
