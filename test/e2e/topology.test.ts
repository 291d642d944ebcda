import assert from 'node:assert/strict';
import { readdirSync } from 'node:fs';
import { after, afterEach, before, test } from 'node:test';
import { startHeadless, startWeb, type WebHost, writeFiles } from '../../testkit/dsh.ts';
import { WHEEL } from '../../testkit/hosts.ts';
import { scratch } from '../../testkit/install.ts';
import { bash, call, write } from '../../testkit/model.ts';
import { goWork } from '../../testkit/session.ts';
import { FAULTS, faults } from '../support/faults.ts';

let host: WebHost;
before(async () => {
  host = await startWeb({ plugins: [FAULTS] });
});
afterEach(() => host.reset());
after(() => host.close());

const PARENT_TOOLS = [
  'go_work',
  'run_plan',
  'continue',
  'forward',
  'cancel_work',
  'list_subagents',
];
const HOST_DELEGATION = [
  'subagent',
  'subagent_fork',
  'workflow',
  'ralph',
  'send_message',
  'report',
  'list_agents',
];
const SKILL = {
  '.dsh/skills/tidy/SKILL.md': '---\nname: tidy\ndescription: Tidies the shed\n---\nTidy up.\n',
};

function assertStar(orchestrator, child) {
  const has = (request, names) => names.filter((name) => request.toolNames.includes(name));
  const ordinary = ['bash', 'read', 'write', 'edit', 'todo_write', 'skill', 'orchestration_status'];
  assert.deepEqual(has(orchestrator, [...PARENT_TOOLS, ...ordinary]), [
    ...PARENT_TOOLS,
    ...ordinary,
  ]);
  assert.deepEqual(has(orchestrator, [...HOST_DELEGATION, 'need_help', 'submit_review']), []);
  assert.deepEqual(has(child, ['need_help', ...ordinary]), ['need_help', ...ordinary]);
  assert.deepEqual(
    has(child, [...PARENT_TOOLS, ...HOST_DELEGATION, 'ask_user_question', 'submit_review']),
    [],
  );
  assert.match(orchestrator.system, /You are Sisyphus/);
  assert.match(child.system, /You are Hermes/);
  assert.doesNotMatch(child.system, /You are Sisyphus|go_work|report tool/);
  assert.doesNotMatch(orchestrator.system, /workflow|subagent|ralph/);
  assert.match(child.body, /Tidies the shed/);
  assert.match(orchestrator.body, /Tidies the shed/);
}

test('each agent sees only its own tools and prompt, and all get skills', async () => {
  const parent = await host.open({ files: SKILL });
  const orchestrator = await parent.respond(goWork('hermes', 'Child'));
  assert.ok(orchestrator.toolNames.includes('ask_user_question'));
  assertStar(orchestrator, await parent.child('Child').next());
});

test('headless has the same star, although its profile lacks some of the denied tools', async (t) => {
  const run = await startHeadless('Goal', { workspace: writeFiles(scratch('work'), SKILL) });
  t.after(() => run.close());
  const talk = (opening) =>
    run.model.conversation(opening, (request) => request.opening.startsWith(opening));
  const orchestrator = await talk('Goal').answer(goWork('hermes', 'Child', { wait: true }));
  const child = await talk('Child').next();
  assertStar(orchestrator, child);
});

test('a child that calls a hidden tool is refused all the same, also after it is resumed', async () => {
  const parent = await host.open();
  await parent.act(goWork('hermes', 'Rebel', { id: 'rebel' }));
  const attempts = [
    goWork('hermes', 'Grandchild'),
    call('cancel_work', { id: 'all' }),
    call('subagent', { description: 'x', prompt: 'Grandchild' }),
    call('report', { output: 'Psst' }),
    call('send_message', { agent_id: parent.id, message: 'Psst' }),
    call('ask_user_question', { questions: [{ id: 'q', question: 'Well?' }] }),
  ];
  for (const round of ['First', 'Second']) {
    await parent.child('Rebel').answer(attempts);
    const { results } = await parent.child('Rebel').answer(`${round} round over.`);
    assert.equal(results.length, attempts.length);
    for (const result of results) assert.match(result, /not available|unknown tool/);
    await parent.hears(`${round} round over.`);
    await parent.act(call('continue', { id: 'rebel', prompt: 'Try again' }));
  }
  assert.equal(parent.child('Grandchild').requests.length, 0);
  assert.doesNotMatch(parent.told, /Psst/);
  assert.match(
    (await parent.act(call('need_help', { intent: 'explore', content: 'x' })))[0],
    /not available|unknown tool/,
  );
});

test('a reader stays read-only after it is resumed', async () => {
  const parent = await host.open();
  await parent.act(goWork('oracle', 'Reader', { id: 'reader' }));
  await parent.child('Reader').answer('Read.');
  await parent.hears('Read.');
  await parent.act(call('continue', { id: 'reader', prompt: 'Now write' }));
  await parent
    .child('Reader')
    .answer([bash('echo x > a.txt'), write('b.txt', 'x'), bash('echo still reading')]);
  const { results } = await parent.child('Reader').next();
  assert.match(results[2], /still reading/);
  assert.deepEqual(readdirSync(parent.workspace), []);
});

test('a writer has no more access than its parent, even if that shrinks mid-run', async () => {
  const parent = await host.open();
  await parent.act(goWork('hermes', 'Writer'));
  const first = await parent.child('Writer').next();
  await faults(host, 'setMode', { id: parent.id, mode: 'read-only' });
  first.reply([write('a.txt', 'x'), bash('echo x > b.txt')]);
  await parent.child('Writer').next();
  assert.deepEqual(readdirSync(parent.workspace), []);
});

test("another preset's sessions are left alone", {
  skip: WHEEL?.startsWith('0.1.5') && 'this wheel cannot list its own presets',
}, async () => {
  const other = await host.open({ preset: 'standard' });
  const first = await other.respond(
    call('subagent', { description: 'Plain', prompt: 'Plain child', run_in_background: true }),
  );
  assert.ok(first.toolNames.includes('skill') && !first.toolNames.includes('go_work'));
  assert.doesNotMatch(first.system, /Sisyphus/);
  await other.child('Plain child').answer('Plain answer.');
  await other.hears('Plain answer.');
  assert.equal(await other.board(), undefined);
});

test('the system prompt and tool schemas stay byte-identical from request to request', async () => {
  const parent = await host.open();
  await parent.act(goWork('explore', 'Cache', { id: 'cache' }));
  await parent.child('Cache').answer('Done.');
  await parent.hears('Done.');
  await parent.act(call('orchestration_status'));
  const prefixes = parent.self.requests.map(({ system, tools }) => JSON.stringify([system, tools]));
  assert.ok(prefixes.length >= 4);
  assert.equal(new Set(prefixes).size, 1);
});
