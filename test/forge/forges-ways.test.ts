/** What forges are documented or known to do, played by the stand-in for GitHub. */

import assert from 'node:assert/strict';
import { test } from 'node:test';
import { deliver } from '../../testkit/forge/hooks.ts';
import { Repository } from '../../testkit/repository.ts';
import { bot, start } from '../support/forge.ts';

test('a partial clone of mine serves as well as a whole one, and the commit is credited to the bot', async (t) => {
  const { repo, github, rig, session, send, eventually } = await start(t);
  repo.commit({ 'a.js': 'newer\n' });
  repo.git('push', '--quiet', github.origin.root, 'main');
  repo.git('config', 'uploadpack.allowFilter', 'true');
  const partial = Repository.clone(`file://${repo.root}`, '--filter=blob:none');
  const { forge } = rig.app.settings.config;
  rig.set({ forge: { ...forge, repositories: { 'acme/shop': partial.root }, allow: ['carol'] } });
  const { issue } = github.open({ assignees: [bot] });
  await eventually('the new settings', async () =>
    /Accepted/.test(
      await send('issues', { action: 'assigned', issue, assignee: bot }, 'carol').catch(String),
    ),
  );
  const parent = await session(0);
  assert.equal(new Repository(parent.workspace).git('show', 'HEAD~:a.js'), 'old');
  await (await (await parent.run('resolve')).write({ 'a.js': 'new\n' })).report();
  await eventually('the pull request', () => github.threads[1]);
  assert.equal(
    github.origin.git('log', '-1', '--format=%ae %ce', 'sisyphus/issue-1'),
    '4242+Bot@users.noreply.github.com 4242+Bot@users.noreply.github.com',
  );
});

test('a pull request and a comment that GitHub finds too quick are posted later', async (t) => {
  const { github, rig, session, sessions, assign, say, comment, eventually } = await start(t);
  const tooQuick = async (on: string, error: object, act: () => Promise<unknown>) => {
    github.faults.push({
      on,
      status: 422,
      says: { message: 'Validation Failed', errors: [error] },
    });
    await act();
    await eventually('the wait', () => rig.warnings.some((text) => /422/.test(text)));
    await rig.clock.advance(61_000);
  };
  const thread = await assign();
  const run = await (await (await session(0)).run('resolve')).write({ 'a.js': 'new\n' });
  await tooQuick('POST /pulls', { code: 'custom', message: 'was submitted too quickly' }, () =>
    run.report(),
  );
  await eventually('the pull request', () => github.threads[1]);
  await say(thread, '@bot And?');
  const answer = await (await session(1)).run('answer');
  await tooQuick('POST /issues/1/comments', { code: 'abuse' }, () => answer.report('So.'));
  assert.deepEqual([await comment(thread, 0), sessions.length], ['So.', 2]);
});

test("the writer is told the line of each of the review's comments, also of an outdated one", async (t) => {
  const { github, propose, send, session } = await start(t);
  const thread = propose({ 'a.js': 'proposed\n' });
  const review = { id: 7, state: 'changes_requested', body: 'Nearly.' };
  const comments = [
    { path: 'a.js', position: 1, line: 30, body: 'Here' },
    { path: 'a.js', original_line: 40, body: 'Moved' },
  ];
  thread.reviews.push({
    id: 6,
    state: 'COMMENTED',
    comments: [{ path: 'a.js', line: 1, body: 'Other' }],
  });
  thread.reviews.push({ ...review, comments });
  await send('pull_request_review', {
    action: 'submitted',
    review,
    pull_request: github.pullOf(thread),
  });
  const { prompt } = (await (await session(0)).run('revise')).task;
  assert.deepEqual(prompt.match(/line="\d+">\w+/g), ['line="30">Here', 'line="40">Moved']);
});

const check = { name: 'unit', conclusion: 'failure', output: { summary: 'expected 1' } };
const suite = (head_sha: string, slug = 'circleci') => ({
  id: 5,
  head_sha,
  conclusion: 'failure',
  app: { slug, name: slug },
});
const checkRun = (sha: string, slug?: string) => ({
  action: 'completed',
  check_run: { ...suite(sha, slug), ...check, check_suite: { id: 5 } },
});

test('a failed check run is fixed in one round, and that of GitHub Actions is left to its workflow run', async (t) => {
  const { github, propose, send, session } = await start(t);
  const { sha } = github.pullOf(propose({ 'a.js': 'proposed\n' })).head;
  assert.match(await send('check_run', checkRun(sha, 'github-actions'), 'bot'), /asks nothing/);
  await send('check_run', checkRun(sha), 'bot');
  assert.match(
    await send('check_suite', { action: 'completed', check_suite: suite(sha) }, 'bot'),
    /repeat/,
  );
  assert.match((await (await session(0)).run('fix')).task.prompt, /unit: failure\nexpected 1/);
});

test('a failed check suite is fixed from what its failed runs say', async (t) => {
  const { github, propose, send, session } = await start(t);
  const { sha } = github.pullOf(propose({ 'a.js': 'proposed\n' })).head;
  github.checks.push({ name: 'lint', conclusion: 'success' }, check);
  await send('check_suite', { action: 'completed', check_suite: suite(sha) });
  const { prompt } = (await (await session(0)).run('fix')).task;
  assert.deepEqual([/expected 1/.test(prompt), /lint: success/.test(prompt)], [true, false]);
});

test("Forgejo's failed run is fixed, and its cancelled one is not", async (t) => {
  const { github, port, propose, session } = await start(t);
  const run = {
    ...{
      id: 3,
      workflow_id: 'test.yml',
      trigger_user: bot,
      repository: { full_name: 'acme/shop' },
    },
    commit_sha: github.pullOf(propose({ 'a.js': 'proposed\n' })).head.sha,
  };
  const ends = (status: string) =>
    deliver(port, 'action_run_failure', { action: 'failure', run: { ...run, status } });
  github.faults.push({ on: 'GET /actions/runs/3/jobs', status: 404 });
  assert.match(await ends('cancelled'), /asks nothing/);
  await ends('failure');
  assert.match((await (await session(0)).run('fix')).task.prompt, /test\.yml: failure/);
});

test('an old close or unassignment that is delivered late leaves newer work alone', async (t) => {
  const { github, session, assign, send, eventually } = await start(t);
  const { issue } = await assign({ updated_at: '2026-05-02T10:00:00Z' });
  const run = await (await session(0)).run('resolve');
  const then = { ...issue, assignees: [], updated_at: '2026-05-01T10:00:00Z' };
  for (const action of ['closed', 'unassigned'])
    assert.equal(await send('issues', { action, issue: then, assignee: bot }), '202 Accepted.');
  await (await run.write({ 'a.js': 'new\n' })).report();
  await eventually('the pull request', () => github.threads[1]);
});

test('I am told why a fine-grained token may be refused, and what to use', async (t) => {
  const { github, rig, assign, eventually } = await start(t, {}, {}, 'github_pat_for_tests');
  github.faults.push(
    { on: 'GET /issues/1', status: 404 },
    { on: 'GET /issues/1/comments', status: 404 },
  );
  await assign();
  assert.match(
    await eventually('the warning', () => rig.warnings[0]),
    /outside collaborator.*classic token/,
  );
});
