import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { type TestContext, test } from 'node:test';
import { startHeadless, startWeb } from '../../testkit/dsh.ts';
import { GitHub, TOKEN } from '../../testkit/forge/github.ts';
import { deliver, freePort, SECRET } from '../../testkit/forge/hooks.ts';
import { bash, ScriptedModel } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { until } from '../../testkit/wait.ts';
import { does, writer } from '../support/real-writers.ts';

/** An issue on the stand-in for GitHub, which the bot has just been assigned. */
async function assigned(t: TestContext, listen?: number) {
  const repo = Repository.create({
    'price.txt': '5\n',
    '.dsh/sisyphus/settings.yaml': `checks: 'grep -q 0 price.txt && test -z "$SISYPHUS_FORGE_TOKEN$SISYPHUS_FORGE_SECRET"'`,
  });
  const [github, model] = await Promise.all([GitHub.start(repo), ScriptedModel.start()]);
  t.after(() => [github.close(), model.close()]);
  const { issue } = github.open({ title: 'Free shipping', assignees: [{ login: 'bot' }] });
  const payload = {
    ...{ action: 'assigned', issue, assignee: { login: 'bot' } },
    ...{ sender: { login: 'alice' }, repository: { full_name: 'acme/shop' } },
  };
  const forge = { api: github.url, listen, user: 'bot', allow: 'alice' };
  const options = {
    model,
    config: { forge: { ...forge, repositories: { 'acme/shop': repo.root } } },
    env: { SISYPHUS_FORGE_TOKEN: TOKEN, SISYPHUS_FORGE_SECRET: SECRET },
  };
  return { repo, github, model, payload, options };
}

test('work from a webhook goes on by itself after a kill, and gives one pull request', async (t) => {
  const port = await freePort();
  const { github, model, payload, options } = await assigned(t, port);
  const host = await startWeb(options);
  t.after(() => host.close());
  const send = () =>
    until('the listener', () => deliver(port, 'issues', payload).catch(() => false));
  assert.equal(await send(), '202 Accepted.');
  const writer = model.conversation('the writer', () => true);
  await writer.answer(bash('echo 0 > price.txt'));
  await writer.next();
  await host.restart();
  assert.equal(await send(), '202 Ignored: it is a repeat.');
  await writer.answer('Free.');
  const { issue } = await until(
    () => `the pull request\n${host.stderr}`,
    () => github.threads[1],
  );
  assert.match(issue.body, /Closes #1[\s\S]*\*\*proven\*\*/);
  assert.equal(github.origin.git('show', 'sisyphus/issue-1:price.txt'), '0');
  assert.equal(model.requests.length, 3);
});

test("neither a child nor a check finds the token or the secret in the host's process", {
  skip: process.platform !== 'linux' && 'It reads /proc.',
}, async (t) => {
  const host = await startWeb({
    env: { SISYPHUS_FORGE_TOKEN: TOKEN, SISYPHUS_FORGE_SECRET: SECRET },
  });
  t.after(() => host.close());
  // As the shell that has started the host.
  const shell = spawn('cat', { env: { PATH: process.env.PATH, SISYPHUS_FORGE_TOKEN: TOKEN } });
  t.after(() => shell.kill());
  const own = `/proc/${host.child.pid}`;
  // It counts, since the values themselves would be cut from a check's output.
  const look = `echo "found $({ env; cat ${own}/environ /proc/${shell.pid}/environ; } | grep -ac -e ${TOKEN} -e ${SECRET})"; exit 1`;
  const parent = await host.open({ workspace: Repository.create({ 'look.sh': look }).root });
  assert.match(String(await parent.act(bash('sh look.sh'))), /found 0/);
  await parent.act(writer('look', { check: 'sh look.sh' }));
  assert.match(await does(parent, 'look', 'touch new; sh look.sh'), /found 0/);
  assert.match((await parent.child('Write look').next()).news, /found 0/);
  // A sandbox may hide the process. Without one, it has nothing to show either.
  assert.doesNotMatch(readFileSync(`${own}/environ`, 'utf8'), /SISYPHUS_FORGE/);
});

test('/sisyphus event handles one event from a file, and leaves the workspace alone', async (t) => {
  const { repo, github, model, payload, options } = await assigned(t);
  repo.write({ 'the event.json': JSON.stringify(payload) });
  model.on(({ turn }) => (turn === 0 ? bash('echo 0 > price.txt') : 'Free.'));
  const run = await startHeadless('/sisyphus event issues "the event.json"', {
    ...options,
    workspace: repo.root,
  });
  t.after(() => run.close());
  assert.equal(await run.exited, 0, run.stdout + run.stderr);
  assert.match(run.stdout, /resolve: done, proven/);
  assert.match(github.threads[1].issue.body, /Closes #1/);
  assert.deepEqual([repo.read('price.txt'), model.requests.length], ['5\n', 2]);
});

test("SIGINT stops an event's children, posts nothing, and the report is still written", async (t) => {
  const { repo, github, model, payload, options } = await assigned(t);
  repo.write({ 'event.json': JSON.stringify(payload) });
  const run = await startHeadless('/sisyphus event issues event.json', {
    ...options,
    env: { ...options.env, SISYPHUS_REPORT: 'r.json' },
    workspace: repo.root,
  });
  t.after(() => run.close());
  await until('the child', () => model.requests[0]);
  await run.kill('SIGINT');
  assert.equal(await run.exited, 3, run.stderr);
  const { outcome, tasks } = JSON.parse(repo.read('r.json'));
  assert.deepEqual([outcome, ...tasks.map(({ cause }) => cause)], ['failed', 'interrupted']);
  assert.deepEqual(
    github.requests.filter((each) => /^POST \/(issues|pulls)/.test(each)),
    [],
  );
});
