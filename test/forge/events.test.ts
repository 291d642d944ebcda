import assert from 'node:assert/strict';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { userApproves } from '../../lib/app/user.ts';
import { push } from '../../lib/forge/clone.ts';
import { runEventFile } from '../../lib/forge/intake/event-file.ts';
import { followForgeSettings } from '../../lib/forge/intake/service.ts';
import { gitText } from '../../lib/git/run.ts';
import { TOKEN } from '../../testkit/forge/github.ts';
import { deliver, SECRET } from '../../testkit/forge/hooks.ts';
import { reviewerFile } from '../../testkit/repository.ts';
import { until } from '../../testkit/wait.ts';
import { bot, env, from, start, textOf } from '../support/forge.ts';
import { Rig } from '../support/rig.ts';
import { finding } from '../support/scripted-parent.ts';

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
    'bot Title (#1)\n\nProof: unverified',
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

for (const source of ['mallory/shop', 'acme/shop'])
  test(`a stranger's change in ${source} is reviewed without being run, and only the diff's lines get comments`, async (t) => {
    const rule = 'docs/rules/review/money.md';
    const { github, propose, send, session, eventually } = await start(
      t,
      {},
      { trustedWorkspaces: ['/'] },
    );
    const thread = propose(
      { 'a.js': 'forked\n', [rule]: reviewerFile('money') },
      'mallory',
      source,
    );
    await send('pull_request', {
      action: 'review_requested',
      requested_reviewer: bot,
      pull_request: github.pullOf(thread),
    });
    const parent = await session(0);
    await (await parent.run('requirements')).report('It must be new.');
    assert.equal(readFileSync(join(parent.workspace, 'a.js'), 'utf8'), 'old\n');
    const found = [
      finding('blocking'),
      finding('non_blocking', 'Far off.', { location: 'a.js:90' }),
    ];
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

test('nothing is pushed to the default branch, even for a pull request that comes from it', async (t) => {
  const { repo, github, say, comment, sessions } = await start(t);
  const before = github.origin.git('rev-parse', 'main');
  github.origin.git('branch', 'release', 'main');
  const thread = github.open({ user: bot }, { head: 'main', base: 'release', from: 'acme/shop' });
  await say(thread, '[CI] red');
  assert.match(await comment(thread, 0), /main is the default branch/);
  assert.equal(sessions.length, 0);

  // The forge's default may also change while the work runs.
  repo.commit({ 'a.js': 'new\n' }, 'Change');
  const remote = {
    ...{ url: `${github.url}/shop.git`, defaultBranch: 'main', signal: t.signal },
    authorization: `Basic ${btoa(`x-access-token:${TOKEN}`)}`,
  };
  const commit = repo.git('rev-parse', 'HEAD');
  await assert.rejects(push(repo.root, remote, { commit, branch: 'main' }), /default branch/);
  assert.equal(await push(repo.root, remote, { commit, branch: 'release' }), true);
  assert.equal(github.origin.git('rev-parse', 'main'), before);
});

test('neither git nor the notify command inherits the secrets', async (t) => {
  Object.assign(process.env, env);
  t.after(() => Object.keys(env).map((name) => delete process.env[name]));
  const notify = 'env > env.tmp && mv env.tmp env.txt';
  const { repo, rig, session, assign, eventually } = await start(t, {}, { notify });
  await assign();
  await (await (await session(0)).run('resolve')).report();
  const file = join(rig.app.dataDirectory, 'env.txt');
  await eventually('the notification', () => existsSync(file));
  const ofGit = await gitText(['shown'], { cwd: repo.root, config: { 'alias.shown': '!env' } });
  for (const seen of [readFileSync(file, 'utf8'), ofGit])
    assert.deepEqual(
      [/^PATH=/m.test(seen), seen.includes(TOKEN), seen.includes(SECRET)],
      [true, false, false],
    );
});

test('a cancellation that cannot be recorded waits, and is tried again', async (t) => {
  const { rig, session, assign, send, eventually, patiently } = await start(t);
  const { issue } = await assign();
  const parent = await session(0);
  await parent.run('resolve');
  const allowWrites = rig.refuseWrites();
  await send('issues', { action: 'closed', issue });
  await eventually('the warning', () => rig.warnings.some((text) => /tried again/.test(text)));
  allowWrites();
  await patiently('the cancellation', () => parent.state('resolve').startsWith('cancelled'));
});

for (const change of [{ state: 'closed' }, { assignees: [] }])
  test(`nothing is pushed if the issue has become ${JSON.stringify(change)}, though no event said so`, async (t) => {
    const { github, session, assign, say } = await start(t);
    const thread = await assign();
    const run = await (await session(0)).run('resolve');
    Object.assign(thread.issue, change);
    await say(thread, '@bot And?');
    await (await run.write({ 'a.js': 'new\n' })).report();
    await (await session(1)).run('answer');
    assert.equal(github.origin.git('branch', '--format=%(refname:short)'), 'main');
  });

test("CI that fails before the pull request is open is not lost, and an issue's title closes nothing", async (t) => {
  const { github, rig, session, sessions, assign, send, eventually, patiently } = await start(t);
  await assign({ title: 'Fixes #9 if a < b' });
  github.faults.push({ on: 'POST /pulls', status: 503 });
  await (await (await (await session(0)).run('resolve')).write({ 'a.js': 'new\n' })).report();
  await eventually('the outage', () => rig.warnings.length);
  const sha = github.origin.git('rev-parse', 'sisyphus/issue-1');
  await send('status', { sha, state: 'failure', context: 'lint' });
  await (await patiently('the fix', () => sessions[1])).run('fix');
  assert.deepEqual(
    [github.threads[1].issue.title, github.origin.git('log', '-1', '--format=%s', sha)],
    ['Fixes (see) #9 if a < b', 'Fixes (see) #9 if a < b (#1)'],
  );
});

test('a second failure of a commit that the last round has replaced is passed over', async (t) => {
  const { github, propose, send, say, session, eventually } = await start(t);
  const thread = propose({ 'a.js': 'proposed\n' });
  for (const id of [1, 2]) github.say(thread, 'bot', `<!-- dsh-sisyphus ci ${id} end -->\n\nRound`);
  const { sha } = github.pullOf(thread).head;
  for (const context of ['lint', 'test']) await send('status', { sha, state: 'failure', context });
  const run = await (await session(0)).run('fix');
  await eventually(
    'both lookups',
    () => github.requests.filter((each) => each === 'GET /pulls').length === 2,
  );
  await say(thread, '@bot And?');
  await (await run.write({ 'a.js': 'fixed\n' })).report();
  await (await session(1)).run('answer');
  assert.deepEqual(thread.comments.map((each) => textOf(each).slice(0, 8)).slice(3), ['I pushed']);
});

test('a mention that was written before the next question does not answer it', async (t) => {
  const { github, rig, session, assign, say, comment, eventually, patiently } = await start(t);
  const thread = await assign();
  const parent = await session(0);
  const run = await parent.run('resolve');
  github.faults.push({ on: 'POST /issues/1/comments', status: 502, isLate: true });
  await run.ask('Which colour?');
  await eventually('the outage', () => rig.warnings.length);
  for (const text of ['@bot Blue.', '@bot Thanks.']) await say(thread, text);
  await patiently('the answer', () => parent.runs.length === 2);
  await (await parent.run('resolve')).ask('Which size?');
  assert.match(await comment(thread, 1), /Which size\?/);
  assert.match((await (await session(1)).run('answer')).task.prompt, /Thanks\./);
});

test('a stored event starts nothing once its sender is no longer allowed', async (t) => {
  const { github, rig, assign, say, session, eventually } = await start(t);
  github.faults.push({ on: 'GET /issues/1', status: 503 });
  const thread = await assign();
  await eventually('the outage', () => rig.warnings.length);
  rig.set({ forge: { ...rig.app.settings.config.forge, allow: ['carol'] } });
  await eventually('the new settings', async () =>
    /Accepted/.test(await say(thread, '@bot And?', 'carol').catch(String)),
  );
  await (await session(0)).run('answer');
});

test('a fresh runner does not repeat an assignment whose pull request was closed', async (t) => {
  const { repo, github, rig, openSession, session } = await start(t);
  const { issue } = github.open({ assignees: [bot] });
  repo.write({
    'e.json': JSON.stringify({ action: 'assigned', issue, assignee: bot, ...from('alice') }),
  });
  const command = { workspace: repo.root, text: 'issues e.json', print() {}, env };
  const first = runEventFile(rig.app, openSession, command);
  await (await (await (await session(0)).run('resolve')).write({ 'a.js': 'new\n' })).report();
  await first;
  github.threads[1].issue.state = 'closed';
  const { app } = new Rig(t, { forge: rig.app.settings.config.forge });
  const { note } = await runEventFile(app, openSession, command);
  assert.equal(note, 'The forge shows that it was handled.');
});

test('an event whose run was stopped begins anew in the next run', async (t) => {
  const { repo, github, rig, openSession, session, eventually } = await start(t);
  const thread = github.open({ assignees: [bot] });
  const payload = { action: 'assigned', issue: thread.issue, assignee: bot, ...from('alice') };
  repo.write({ 'e.json': JSON.stringify(payload) });
  const command = { workspace: repo.root, text: 'issues e.json', print() {}, env };
  const stop = new AbortController();
  const stopped = runEventFile(rig.app, openSession, { ...command, signal: stop.signal });
  await (await session(0)).run('resolve');
  stop.abort();
  await assert.rejects(stopped, { name: 'AbortError' });
  const again = runEventFile(rig.app, openSession, command);
  await (await (await (await session(1)).run('resolve')).write({ 'a.js': 'new\n' })).report();
  await eventually('the pull request', () => github.threads[1]);
  assert.equal((await again).report.outcome, 'done');
  assert.deepEqual([github.threads.length, thread.comments, rig.printed], [2, [], []]);
});
