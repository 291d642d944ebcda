import assert from 'node:assert/strict';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { startWeb } from '../../testkit/dsh.ts';
import { WHEEL } from '../../testkit/hosts.ts';
import { dshCommandOutsideTmp, installedHome } from '../../testkit/install.ts';
import { bash, call, write } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { goWork } from '../../testkit/session.ts';

const BUNDLES = ['agent-team-profile', 'tool-worktree', 'terminal-bundle'];
const FOREIGN = /^(spawn_teammate|team_task_.*|send_message|.*_agents?|create_worktree)$/;

/** As the host's own list of plugins turns them on. */
function homeWithBundles(): string {
  const home = installedHome();
  const file = join(home, 'profiles/web/package.json');
  const manifest = JSON.parse(readFileSync(file, 'utf8'));
  manifest.dsh.profile.bundles.push(
    ...BUNDLES.map((name) => `@deepseek-ai/dsh-experimental-${name}`),
  );
  writeFileSync(file, JSON.stringify(manifest));
  return home;
}

test("the host's bundles for teams, worktrees and terminals open no way round a task's gates", {
  skip: !WHEEL?.startsWith('0.2') && 'only hosts from 0.2 have these bundles',
}, async (t) => {
  const host = await startWeb({ home: homeWithBundles() });
  t.after(() => host.close());
  const repo = Repository.create({ 'a.txt': 'old\n' });
  const parent = await host.open({ workspace: repo.root });
  const [accepted, spawned] = await parent.act(
    goWork('hermes', 'Edit it', { id: 'edit', check: 'grep -q new a.txt' }),
    call('spawn_teammate', { name: 'pal', description: 'A pal', prompt: 'Help' }),
  );
  assert.equal(accepted, 'Accepted edit.');
  assert.match(spawned, /spawn_teammate is not available to you\. Delegate with go_work\./);

  const child = parent.child('Edit it');
  const first = await child.answer([
    call('send_message', { target: 'lead', message: 'Smuggled' }),
    call('create_worktree', { name: 'elsewhere' }),
    call('terminal_send', { sessionId: 'any', text: 'git push --force' }),
    bash('echo new > a.txt'),
  ]);
  const { results } = await child.answer('Edited <b>it</b>.');
  assert.match(results[0], /is not available to you/);
  assert.match(results[1], /is not available to you/);
  assert.match(results[2], /Children may not run "git push/);
  await parent.hears('Edited &lt;b&gt;it&lt;/b&gt;.');
  assert.equal(readFileSync(join(repo.root, 'a.txt'), 'utf8'), 'new\n');

  await parent.idle();
  await host.restart();
  await parent.act(call('continue', { id: 'edit', prompt: 'Once more' }));
  const resumed = await child.answer('Again <b>so</b>.');
  const last = await parent.hears('Again &lt;b&gt;so&lt;/b&gt;.');
  assert.doesNotMatch(last.told, /<b>|Smuggled/);
  for (const { toolNames, body } of [first, resumed, ...parent.self.requests]) {
    assert.deepEqual(
      toolNames.filter((name) => FOREIGN.test(name)),
      [],
    );
    assert.doesNotMatch(body, /Team Lead/);
  }

  const other = await host.open({ preset: 'standard' });
  const { toolNames } = await other.respond('Hello.');
  assert.ok(toolNames.includes('spawn_teammate') && toolNames.includes('create_worktree'));
});

const program = (code: string) => call('run_code', { code, description: 'Run a program' });

test('in code mode the orchestrator dispatches from a program, and children call their tools one by one', async (t) => {
  const host = await startWeb({
    command: dshCommandOutsideTmp(),
    env: { DSH_TOOLS_MODE: WHEEL ? 'ptc' : 'code' },
  });
  t.after(() => host.close());
  const repo = Repository.create({ 'a.txt': 'old\n' });
  const parent = await host.open({ workspace: repo.root });
  const { toolNames } = await parent.respond(
    program(`
      await tools.go_work({ agent: 'explore', prompt: 'Look', id: 'look' });
      return await tools.go_work({ agent: 'hermes', prompt: 'Add', id: 'add', check: 'test -e b.txt', wait: true });
    `),
  );
  assert.deepEqual(toolNames, ['run_code']);

  const leak = join(repo.root, 'leak');
  const reader = await parent
    .child('Look')
    .answer(program(`(await import('node:fs')).writeFileSync(${JSON.stringify(leak)}, 'x');`));
  assert.ok(reader.toolNames.includes('read'));
  assert.doesNotMatch(reader.body, /run_code/);
  assert.match(
    (await parent.child('Look').answer('Looked.')).results[0],
    /run_code is not available/,
  );
  assert.equal(existsSync(leak), false);

  await parent.child('Add').answer(write('b.txt', 'new\n'));
  await parent.child('Add').answer('Added.');
  assert.match((await parent.hears('Added.')).news, /id="add" status="done"[^>]* proof="/);
  assert.equal(readFileSync(join(repo.root, 'b.txt'), 'utf8'), 'new\n');
  assert.equal(parent.self.requests.length, 2);
});
