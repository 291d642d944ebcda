import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { type TestContext, test } from 'node:test';
import { userApproves } from '../../lib/app/user.ts';
import { runEventFile } from '../../lib/entry/forge/event-file.ts';
import { followForgeSettings } from '../../lib/entry/forge/service.ts';
import { GitHub, TOKEN } from '../../testkit/forge/github.ts';
import { deliver, freePort, SECRET } from '../../testkit/forge/hooks.ts';
import { Repository, reviewerFile } from '../../testkit/repository.ts';
import { until } from '../../testkit/wait.ts';
import { Rig } from '../support/rig.ts';
import { finding, type ScriptedParent } from '../support/scripted-parent.ts';

const env = { SISYPHUS_FORGE_TOKEN: TOKEN, SISYPHUS_FORGE_SECRET: SECRET };
const bot = { login: 'bot' };
const from = (login: string) => ({ sender: { login }, repository: { full_name: 'Acme/Shop' } });
const textOf = ({ body }) => body.slice(body.indexOf('\n\n') + 2);

/** The plugin without a host, against the stand-in for GitHub. */
async function start(t: TestContext, files = {}, config = {}) {
  const repo = Repository.create({ 'a.js': 'old\n', ...files });
  const [github, port] = await Promise.all([GitHub.start(repo), freePort()]);
  const forge = { api: github.url, listen: port, user: 'bot', allow: ['alice'] };
  const stops = [];
  t.after(() => Promise.all(stops.map((stop) => stop())).then(() => github.close()));
  const rig = new Rig(t, {
    ...config,
    forge: { ...forge, repositories: { 'acme/shop': repo.root } },
  });
  const sessions: ScriptedParent[] = [];
  const openSession = async ({ id, workspace }) =>
    void sessions.push(await rig.open(id, workspace));
  stops.push(followForgeSettings(rig.app, openSession, env));
  await until('the listener', () => deliver(port, 'ping', {}).catch(() => false));
  const eventually = (what: string, probe) =>
    until(() => `${what}\n${rig.printed.join('\n')}`, probe);
  const send = (name: string, payload: object, login = 'alice') =>
    deliver(port, name, { ...payload, ...from(login) });
  return {
    ...{ repo, github, port, rig, sessions, openSession, send, eventually },
    session: (index: number) => eventually(`session ${index}`, () => sessions[index]),
    comment: async (thread, index: number) =>
      textOf(
        await eventually(
          `comment ${index}`,
          () => thread.comments.filter(({ user }) => user.login === 'bot')[index],
        ),
      ),
    async assign() {
      const thread = github.open({ assignees: [bot] });
      await send('issues', { action: 'assigned', issue: thread.issue, assignee: bot });
      return thread;
    },
    say: (thread, body: string, login = 'alice') =>
      send(
        'issue_comment',
        { action: 'created', issue: thread.issue, comment: github.say(thread, login, body) },
        login,
      ),
    /** A pull request from a new branch with these files. */
    propose(changed: object, login = 'bot', source = 'acme/shop') {
      repo.git('checkout', '--quiet', '-b', 'topic');
      repo.commit(changed, 'Propose');
      repo.git('push', '--quiet', github.origin.root, 'topic', 'topic:refs/pull/1/head');
      return github.open({ user: { login } }, { head: 'topic', base: 'main', from: source });
    },
    /** Lets time pass until the probe holds. */
    patiently: (what: string, probe) =>
      eventually(what, async () => (await rig.clock.advance(1_000)) ?? probe()),
  };
}

test('while forge is off, nothing is made and nothing is said', async (t) => {
  const rig = new Rig(t);
  const timers = rig.clock.pending;
  const stop = followForgeSettings(rig.app, assert.fail, {});
  await rig.clock.advance(0);
  assert.deepEqual([existsSync(join(rig.app.dataDirectory, 'forge')), rig.printed], [false, []]);
  assert.ok(rig.clock.pending <= timers);
  rig.set({
    forge: { api: 'http://127.0.0.1:9', listen: 9, user: 'bot', allow: [], repositories: {} },
  });
  await until('the warning', () => rig.warnings.length);
  assert.match(rig.warnings[0], /listener is off: SISYPHUS_FORGE_TOKEN is not set/);
  await stop();
});

test('nobody gets in who does not belong', async (t) => {
  const { port, github, say } = await start(t);
  assert.match(await deliver(port, 'issues', {}, { secret: '' }), /^401/);
  assert.match(await deliver(port, 'issues', {}, { secret: 'another' }), /^401/);
  assert.match(await deliver(port, 'issues', ' '.repeat(2_000_001)), /^413/);
  assert.match(await deliver(port, 'issues', 'payload=%7B'), /^400 .*application\/json/);
  const thread = github.open({});
  assert.equal(
    await say(thread, '@bot', 'mallory'),
    '202 Ignored: its sender is not in forge.allow.',
  );
  assert.equal(await say(thread, '@bot', 'bot'), "202 Ignored: it is the bot's own event.");
  const elsewhere = { ...from('alice'), repository: { full_name: 'acme/other' } };
  assert.equal(
    await deliver(port, 'issues', {
      action: 'assigned',
      issue: thread.issue,
      assignee: bot,
      ...elsewhere,
    }),
    '202 Ignored: the repository is not in forge.repositories.',
  );
  assert.deepEqual(github.requests, []);
});

test('outages and lost replies neither drop nor repeat a push, a pull request or a comment', async (t) => {
  const { github, session, assign, say, patiently, sessions } = await start(t);
  const thread = await assign();
  for (const word of ['one', 'two', 'three']) github.say(thread, 'alice', word);
  await say(thread, '@bot And?');
  const run = await (await session(0)).run('resolve');
  assert.doesNotMatch(
    readFileSync(join(sessions[0].workspace, '.git/config'), 'utf8'),
    /token|Authorization/i,
  );
  github.faults.push(
    { on: 'git-receive-pack', status: 502, isLate: true },
    { on: 'POST /pulls', status: 503 },
    { on: 'POST /pulls', status: 502, isLate: true },
    { on: 'POST /issues/1/comments', status: 504, isLate: true },
  );
  assert.equal(sessions.length, 1, 'the mention waits for its turn');
  await (await run.write({ 'a.js': 'new\n' })).report('Closes #9.');
  await (await (await patiently('the mention', () => sessions[1])).run('answer')).report('So.');
  await patiently(
    'the last look',
    () => github.faults.length === 0 && github.requests.at(-1) === 'GET /issues/1/comments',
  );
  assert.deepEqual(thread.comments.slice(4).map(textOf), ['So.']);
  assert.equal(github.threads.length, 2);
  assert.match(github.threads[1].issue.body, /\*\*unverified\*\*[\s\S]*Closes \(see\) #9/);
  assert.equal(
    github.origin.git('log', '--format=%an %B', 'main..sisyphus/issue-1'),
    'bot Title (#1)',
  );
});

test('nothing is asked of the forge until its rate limit ends', async (t) => {
  const { github, rig, assign, eventually, session } = await start(t);
  const reset = String(Math.ceil(rig.clock.now() / 1000) + 600);
  const headers = { 'x-ratelimit-remaining': '0', 'x-ratelimit-reset': reset };
  github.faults.push({ on: 'GET /issues/1', status: 403, headers });
  await assign();
  await eventually('the first wait', () => rig.warnings.length === 1);
  await assign();
  await eventually('the second wait', () => rig.warnings.length === 2);
  await rig.clock.advance(599_000);
  assert.deepEqual(github.requests, ['GET /issues/1']);
  await rig.clock.advance(3_000);
  await (await session(1)).run('resolve');
  assert.deepEqual(rig.warnings, []);
});

test('a failed check becomes a comment, and nothing is pushed', async (t) => {
  const settings = { '.dsh/sisyphus/settings.yaml': 'checks: npm test' };
  const { github, session, assign, comment } = await start(t, settings, { maxRework: 0 });
  const thread = await assign();
  const parent = await session(0);
  await (await (await parent.run('resolve')).write({ 'a.js': 'new\n' })).report();
  await (await parent.check('npm test')).exit(1, { stdout: `wrong, ${TOKEN}` });
  assert.match(
    await comment(thread, 0),
    /could not finish[\s\S]*check_failed[\s\S]*wrong, \[secret\]/,
  );
  assert.equal(github.origin.git('branch', '--format=%(refname:short)'), 'main');
});

test('only a mention that comes after a question answers it, and long text is cut to fit', async (t) => {
  const { session, assign, say, comment } = await start(t);
  const thread = await assign();
  const parent = await session(0);
  const run = await parent.run('resolve');
  await say(thread, `@bot Early ${'a < b & '.repeat(8_000)}`);
  await run.ask('Which colour?');
  assert.match(await comment(thread, 0), /Which colour\?/);
  const early = await (await session(1)).run('answer');
  assert.ok(early.task.prompt.length < 30_000);
  await early.report('Soon.');
  await say(thread, '@bot Blue.');
  assert.match((await parent.run('resolve')).told, /Blue\./);
});

test('work that waits for approval says so, and goes on once it is approved', async (t) => {
  const { github, session, assign, comment, eventually } = await start(
    t,
    {},
    { approvePlans: true },
  );
  assert.match(await comment(await assign(), 0), /Waiting for your approval: resolve/);
  const parent = await session(0);
  parent.execute(userApproves);
  await (await (await parent.run('resolve')).write({ 'a.js': 'new\n' })).report();
  await eventually('the pull request', () => github.threads[1]);
});

test("templates and settings are the default branch's, and a branch that moved is worked on anew", async (t) => {
  const rules = (word: string) => ({
    '.dsh/sisyphus/settings.yaml': `checks: ${word}`,
    '.dsh/sisyphus/plans/Forge-Changes.yaml': `tasks: [{ id: own, agent: hermes, prompt: ${word} }]`,
  });
  const { repo, github, propose, send, session, comment } = await start(t, rules('trusted'));
  const thread = propose(rules('proposed'));
  const review = { id: 7, state: 'changes_requested', body: 'Nearly.' };
  const comments = [1, 2, 3].map((line) => ({ path: 'a.js', line, body: `Point ${line}` }));
  thread.reviews.push({ ...review, comments });
  await send('pull_request_review', {
    action: 'submitted',
    review,
    pull_request: github.pullOf(thread),
  });
  for (const round of [0, 1]) {
    const parent = await session(round);
    const run = await parent.run('own');
    assert.match(run.task.prompt, /^trusted\n[\s\S]*Nearly\.[\s\S]*line="3">Point 3/);
    if (round === 0) {
      repo.commit({ 'b.js': 'theirs\n' }, 'Meanwhile');
      repo.git('push', '--quiet', github.origin.root, 'topic');
    }
    await (await run.write({ 'a.js': 'new\n' })).report();
    await (await parent.check('trusted')).exit(0);
  }
  assert.match(await comment(thread, 0), /^I pushed/);
  assert.equal(
    github.origin.git('log', '--format=%s', 'main..topic'),
    'Make the requested changes\nMeanwhile\nPropose',
  );
  assert.equal(github.origin.git('diff', '--name-only', 'topic~', 'topic'), 'a.js');
});

test('CI is fixed from the failing log, for three rounds', async (t) => {
  const { github, propose, send, say, session, sessions, comment } = await start(t);
  const thread = propose({ 'a.js': 'proposed\n' });
  github.logs.push(`${'noise\n'.repeat(9_000)}\u001b[31mexpected 1\u001b[0m with ${TOKEN}`);
  const failed = (id: number, head_sha: string) =>
    send(
      'workflow_run',
      { action: 'completed', workflow_run: { id, head_sha, conclusion: 'failure' } },
      'bot',
    );
  await failed(1, github.origin.git('rev-parse', 'main'));
  await failed(2, github.pullOf(thread).head.sha);
  for (const round of [0, 1, 2]) {
    const run = await (await session(round)).run('fix');
    assert.match(run.task.prompt, round ? /\[CI\] red/ : /expected 1 with \[secret\]<\/forge>/);
    await (await run.write({ 'a.js': `round ${round}\n` })).report();
    assert.match(await comment(thread, round), /^I pushed/);
    await say(thread, '[CI] red');
  }
  assert.match(await comment(thread, 3), /still fails after 3 rounds/);
  assert.equal(sessions.length, 3);
});

test("a fork is reviewed without being checked out, and only the diff's lines get comments", async (t) => {
  const rule = 'docs/rules/review/money.md';
  const { github, propose, send, session, eventually } = await start(
    t,
    {},
    { trustedWorkspaces: ['/'] },
  );
  const thread = propose(
    { 'a.js': 'forked\n', [rule]: reviewerFile('money') },
    'mallory',
    'mallory/shop',
  );
  await send('pull_request', {
    action: 'review_requested',
    requested_reviewer: bot,
    pull_request: github.pullOf(thread),
  });
  const parent = await session(0);
  await (await parent.run('requirements')).report('It must be new.');
  assert.equal(readFileSync(join(parent.workspace, 'a.js'), 'utf8'), 'old\n');
  const found = [finding('blocking'), finding('non_blocking', 'Far off.', { location: 'a.js:90' })];
  const decided = found.map((each, index) => ({
    ...each,
    merges: [index + 1],
    fix: true,
    reason: 'So.',
  }));
  let answered = 1;
  const review = await eventually('the review', async () => {
    const run = parent.runs[answered];
    if (!run) return thread.reviews[0];
    answered += 1;
    assert.ok(!run.task.reviewer.tools.includes('bash') && !run.task.id.includes('money'));
    await run.submit(
      ...(run.task.reviewer.leads ? decided : run.task.id.includes('correctness') ? found : []),
    );
  });
  assert.deepEqual(
    [review.state, review.comments],
    ['COMMENTED', [{ path: 'a.js', line: 1, body: '**Blocker:** Wrong.' }]],
  );
  assert.match(review.body, /Far off\./);
});

test('after a headless run has asked, the answer starts the work again, and a rerun starts nothing', async (t) => {
  const { repo, github, rig, openSession, session, sessions, comment } = await start(t);
  const thread = github.open({ assignees: [bot] });
  const handle = (name: string, payload: object, app = rig.app) => {
    repo.write({
      'event.json': JSON.stringify({ issue: thread.issue, ...payload, ...from('alice') }),
    });
    return runEventFile(app, openSession, {
      workspace: repo.root,
      text: `${name} event.json`,
      print() {},
      env,
    });
  };
  const asking = handle('issues', { action: 'assigned', assignee: bot });
  await (await (await session(0)).run('resolve')).ask('Which colour?');
  assert.equal((await asking).report.outcome, 'needs_person');
  assert.match(await comment(thread, 0), /Which colour\?/);

  const answer = { action: 'created', comment: github.say(thread, 'alice', '@bot Blue.') };
  const answered = handle('issue_comment', answer);
  const run = await (await session(1)).run('resolve');
  assert.match(run.task.prompt, /Which colour\?[\s\S]*Blue\./);
  await (await run.write({ 'a.js': 'blue\n' })).report();
  assert.equal((await answered).report.outcome, 'done');

  const { app: freshRunner } = new Rig(t, { forge: rig.app.settings.config.forge });
  assert.equal((await handle('issue_comment', answer, freshRunner)).report.outcome, 'done');
  assert.deepEqual([sessions.length, github.threads.length, thread.comments.length], [2, 2, 2]);
});
