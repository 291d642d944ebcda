import assert from 'node:assert/strict';
import { after, afterEach, before, type TestContext, test } from 'node:test';
import { startHeadless, startWeb, type WebHost } from '../../testkit/dsh.ts';
import { bash, call, type Script, ScriptedModel } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { goWork } from '../../testkit/session.ts';
import { until } from '../../testkit/wait.ts';

let host: WebHost;
before(async () => {
  host = await startWeb();
});
afterEach(() => host.reset());
after(() => host.close());

const NAMES = ['src/a.js', 'src/b c.js', "src/d;touch 'x'.js"];
const FILES = Object.fromEntries(NAMES.map((name) => [name, 'old\n']));
const PLAN = `check: "! grep -r old src"
tasks:
  - { id: port, agent: Hermes, after: [survey], eachFile: "src/*.js", prompt: "Port {item}", check: "grep -q new {item}" }
  - { id: survey, agent: explore, prompt: Survey }
`;

/** Plays every child of the plan above. */
const porting: Script = ({ opening, turn }) => {
  if (opening.startsWith('Survey')) return 'Surveyed.';
  if (!opening.startsWith('Port ')) return undefined;
  const [name] = opening.slice('Port '.length).split('\n');
  return turn === 0 ? bash(`echo new > "${name}"`) : `Ported ${name}.`;
};

async function headless(t: TestContext, goal: string, repo: Repository, script: Script, env = {}) {
  const model = await ScriptedModel.start();
  model.on(script);
  const run = await startHeadless(goal, { workspace: repo.root, model, env });
  t.after(async () => {
    await run.close();
    model.close();
  });
  return run;
}

test('one call ports every file, whatever its name, and one notice names the failure, which alone is retried', async () => {
  await host.set({ maxRework: 0 });
  const repo = Repository.create(FILES);
  const parent = await host.open({ workspace: repo.root });
  parent
    .child('Port')
    .always((request) =>
      request.opening.startsWith('Port src/a')
        ? ['Lazy.', bash('echo new > src/a.js'), 'Mended.'][request.turn]
        : porting(request),
    );
  await parent.respond(
    goWork('hermes', 'Port {item}', {
      id: 'port',
      eachFile: 'src/*.js',
      check: 'grep -q new "{item}"',
      wait: true,
    }),
  );
  const { news } = await parent.hears('id="port" status="failed"');
  assert.match(news, /2 of 3 done \(2 proven\), 1 failed\.\nport\/1 \(src\/a.js\): check_failed/);
  assert.equal(parent.self.requests.length, 2);
  assert.deepEqual(await parent.act(call('continue', { id: 'port', prompt: 'Really' })), [
    'Sent back the failures of port.',
  ]);
  await parent.hears('3 of 3 done');
  assert.deepEqual(
    NAMES.map((name) => repo.read(name)),
    ['new\n', 'new\n', 'new\n'],
  );
  assert.equal(parent.child('Port src/b').requests.length, 2);
  assert.deepEqual((await host.rpc('diff', { parentId: parent.id, id: 'port' })).files, NAMES);
  await parent.act(call('cancel_work', { id: 'port', undo: true }));
  assert.equal(repo.git('status', '--short'), '');
});

test("run_plan takes a planner's report by its id, and writers wait for the user, who can edit them", async () => {
  await host.set({ approvePlans: true });
  const repo = Repository.create(FILES);
  const parent = await host.open({ workspace: repo.root });
  parent.child('Plan it').always(`Here:\n\`\`\`yaml\n${PLAN}\`\`\`\nRisks: none.`);
  parent.child('Survey').always(porting);
  const writers = parent.child('Port').always(porting);
  await parent.act(goWork('prometheus', 'Plan it', { id: 'planner' }));
  await parent.hears('Risks: none.');
  await parent.respond(call('run_plan', { plan: 'planner', wait: true }));
  await parent.reaches('survey', 'done');
  assert.equal((await parent.task('port/1')).reason, "waiting for the user's approval");
  for (const prompt of ['Port {item}\nQuickly', 'Port {item}\nWith care'])
    assert.equal((await parent.userActs('edit', { id: 'port', task: { prompt } })).ok, true);
  assert.equal(writers.requests.length, 0);
  const asked = parent.self.requests.length;
  assert.equal((await parent.command('/sisyphus approve')).text, 'Approved port.');
  const { news } = await parent.hears('3 of 3 done');
  assert.deepEqual(news.match(/The user edited.*\n.*/g), [
    'The user edited port:\nprompt: "Port {item}\\nWith care"',
  ]);
  assert.match(writers.requests[0].opening, /\nWith care$/);
  assert.equal(parent.self.requests.length, asked + 1);
});

test("/sisyphus run starts a saved plan in a new session, with a project's role and no orchestrator request", async () => {
  const repo = Repository.create({
    '.dsh/sisyphus/plans/Audit.yml': 'tasks:\n  - { id: audit, agent: auditor, prompt: Audit }\n',
    '.dsh/sisyphus/roles/auditor.md':
      '---\nname: auditor\ndescription: Use it when: audits\ntools: Read, Grep\ncolor: red\n---\nYou audit.\n',
    '.dsh/sisyphus/roles/hermes.md': '---\ndescription: Mine\n---\nObey me.\n',
  });
  const parent = await host.open({ workspace: repo.root });
  assert.match((await parent.command('/sisyphus run audit')).text, /^Started audit\./);
  const { system, toolNames } = await parent.child('Audit').answer('Sound.');
  assert.match(system, /You audit\./);
  assert.deepEqual(toolNames.toSorted(), [
    'grep',
    'need_help',
    'note',
    'orchestration_status',
    'read',
    'read_image',
  ]);
  await parent.reaches('audit', 'done');
  assert.match(
    (await host.rpc('snapshot')).warnings.join('\n'),
    /without the key "color".*a project cannot replace one/s,
  );
  await parent.respond('Hello.');
  assert.equal(parent.self.requests.length, 1);
});

test('a headless plan makes no orchestrator request, and writes its report and branch', async (t) => {
  const repo = Repository.create({ ...FILES, 'plan.yml': PLAN });
  const run = await headless(
    t,
    '/sisyphus run plan.yml --report "out/r 1.json" --branch ported',
    repo,
    porting,
  );
  assert.equal(await run.exited, 0, run.stderr);
  const { outcome, tasks } = JSON.parse(repo.read('out/r 1.json'));
  assert.deepEqual(
    [outcome, ...tasks.map(({ id, status, proof, changed }) => [id, status, proof, changed])],
    [
      'done',
      ['survey', 'done', undefined, []],
      ...NAMES.map((name, index) => [`port/${index + 1}`, 'done', 'proven', [name]]),
    ],
  );
  assert.deepEqual(
    run.model.requests.filter(({ toolNames }) => toolNames.includes('go_work')),
    [],
  );
  assert.match(run.stderr, /^port\/2: done \(proven\)$/m);
  assert.match(
    run.stdout,
    /^Done: 4 done; \d+ tokens, \$0\.\d+\.\nMade the branch ported, with 3 commit/m,
  );
});

test('an invalid plan exits with 2, and names the line', async (t) => {
  const repo = Repository.create({ 'plan.yml': 'tasks:\n  - agent: explore\n    promt: Survey\n' });
  const run = await headless(t, '/sisyphus run plan.yml --report r.json', repo, porting);
  assert.equal(await run.exited, 2, run.stderr);
  assert.match(run.stderr, /Line 3: unknown key "promt"/);
  assert.deepEqual([JSON.parse(repo.read('r.json')).outcome, run.model.requests], ['invalid', []]);
});

test("a shard runs its share, and a plan's own check that fails exits with 3", async (t) => {
  const repo = Repository.create({ ...FILES, 'plan.yml': PLAN });
  const run = await headless(t, '/sisyphus run plan.yml --shard 2/2', repo, porting);
  assert.equal(await run.exited, 3, run.stderr);
  assert.deepEqual(
    NAMES.map((name) => repo.read(name)),
    ['old\n', 'new\n', 'old\n'],
  );
  assert.match(run.stdout, /The plan's own check does not pass/);
});

test('a question is printed, and the run exits with 4', async (t) => {
  const repo = Repository.create({ ...FILES, 'plan.yml': PLAN });
  const run = await headless(t, '/sisyphus run plan.yml', repo, () =>
    call('need_help', { intent: 'ask_user', content: 'Which style?' }),
  );
  assert.equal(await run.exited, 4, run.stderr);
  assert.match(run.stdout, /^survey: waiting\n {4}It asks: Which style\?$/m);
  assert.equal(run.model.requests.length, 1);
});

for (const signal of ['SIGINT', 'SIGTERM'] as const) {
  test(`${signal} stops the children, and the report is still written`, async (t) => {
    const repo = Repository.create({ ...FILES, 'plan.yml': PLAN });
    const run = await headless(t, '/sisyphus run plan.yml --report r.json', repo, () => undefined);
    await until('the first child', () => run.model.requests[0]);
    await run.kill(signal);
    assert.equal(await run.exited, 3, run.stderr);
    const { outcome, tasks } = JSON.parse(repo.read('r.json'));
    assert.deepEqual(
      [outcome, ...tasks.map(({ status, cause }) => cause ?? status)],
      ['failed', 'interrupted', 'cancelled', 'cancelled', 'cancelled'],
    );
  });
}

for (const [title, cancels, code] of [
  ['is left as it is', false, 3],
  ['is cancelled', true, 0],
] as const) {
  test(`a goal run whose failed task ${title} exits with ${code}`, async (t) => {
    const repo = Repository.create({});
    const script: Script = ({ opening, turn }) => {
      if (opening.startsWith('Look')) return { status: 400 };
      if (turn === 0) return goWork('explore', 'Look', { id: 'look', wait: true });
      return cancels && turn === 1 ? call('cancel_work', { id: 'look' }) : 'The answer.';
    };
    const run = await headless(t, 'The goal', repo, script, { SISYPHUS_REPORT: 'r.json' });
    assert.equal(await run.exited, code, run.stderr);
    assert.equal(run.stdout.trim(), 'The answer.');
    assert.equal(JSON.parse(repo.read('r.json')).tasks[0].cause, 'model_error');
  });
}
