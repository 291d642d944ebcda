import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { WebHost } from '../../testkit/dsh.ts';
import { ROOT, WHEEL } from '../../testkit/hosts.ts';
import { ScriptedModel } from '../../testkit/model.ts';
import { until } from '../../testkit/wait.ts';

test('npm start opens the project with Sisyphus chosen, and SIGTERM to npm stops its host', {
  skip: process.platform === 'win32' && 'Windows has no SIGTERM',
}, async (t) => {
  const flags = ['--demo', '--no-open', '--port', '0', '--host', WHEEL ?? 'npm'];
  // In a group of its own, so that a failure here leaves nothing running.
  const npm = spawn('npm', ['start', '--', ...flags], { cwd: ROOT, detached: true });
  let [output, isClosed] = ['', false];
  for (const stream of [npm.stdout, npm.stderr]) stream.on('data', (text) => (output += text));
  // The host holds these pipes too, so they close only once it has ended.
  npm.on('close', () => (isClosed = true));
  t.after(() => isClosed || process.kill(-npm.pid, 'SIGKILL'));

  const address = await until(
    () => `the host's address in:\n${output}`,
    () => output.match(/http:\/\/\S+(?=\s)/)?.[0],
    120_000,
  );
  const [, project, home] = output.match(/Project: (.*)\nHome: +(.*)/);
  const model = await ScriptedModel.start();
  t.after(() => model.close());
  const client = new WebHost('web', { home }, model);
  client.url = new URL(address).origin;
  const login = await fetch(address, { redirect: 'manual' });
  client.cookie = login.headers.getSetCookie()[0]?.split(';')[0] ?? '';
  const stored = readdirSync(join(home, 'storages'), { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'));
  assert.ok(stored.join().includes(project), 'the project is among the workspaces');

  const { sessionId } = await client.api('session.create', { cwd: project });
  const content = [{ type: 'text', text: 'Go.' }];
  await client.api('session.prompt', { sessionId, mode: 'queue', content });
  await until('Sisyphus to dispatch', async () => (await client.boards())[sessionId]?.active[0]);

  npm.kill('SIGTERM');
  await until('the host to end', () => isClosed);
  await assert.rejects(fetch(address), ({ cause }) => cause.code === 'ECONNREFUSED');
  assert.equal(existsSync(home), false);
});
