import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { whyUnrunnable } from '../../lib/verify/command/unrunnable.ts';
import { scratch } from '../../testkit/install.ts';

function why(command: string) {
  const cwd = scratch('check');
  const env = { PATH: process.env.PATH, LC_ALL: 'C' };
  const ran = spawnSync('bash', ['--norc', '-c', command], { cwd, env, encoding: 'utf8' });
  const stderr = `.bashrc: line 1: pyenv: command not found\n${ran.stderr}`;
  return whyUnrunnable({ ...ran, stderr, exitCode: ran.status, ending: '' }, command, cwd);
}

test('a missing program is not the fault of the child, whatever becomes of its exit code', () => {
  for (const command of ['nosuch test', 'nosuch 2>&1', 'for t in a; do nosuch $t || exit 1; done'])
    assert.equal(why(command), 'nosuch: command not found');
  assert.match(why('env nosuch'), /^'?nosuch'?: No such file or directory$/);
  assert.equal(why('/no/such test'), '/no/such: No such file or directory');
  assert.match(why('if true'), /syntax error/);
});

test('a file that the task should have written, or a test that prints such words, is a failure', () => {
  const commands = ['./run.sh', 'bash run.sh', '$PWD/run.sh', 'echo "user: not found" >&2; exit 1'];
  assert.deepEqual(commands.filter(why), []);
});
