import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { test } from 'node:test';
import { ROOT } from '../../testkit/hosts.ts';
import { scratch } from '../../testkit/install.ts';

const SHOW = `import './testkit/choose-host.ts';
  import { WHEEL } from './testkit/hosts.ts';
  console.log(WHEEL ?? 'no wheel');`;

const withOnlyNode = (asked: string) =>
  spawnSync(process.execPath, ['--import', 'tsx', '--input-type=module', '--eval', SHOW], {
    cwd: ROOT,
    env: { ...process.env, PATH: scratch('path'), SISYPHUS_HOST: asked },
    encoding: 'utf8',
  });

const options = { skip: process.platform !== 'linux' && 'a fetched wheel needs nothing more here' };

test('with only Node, the demo takes the host from npm and says why', options, () => {
  const { stdout, stderr } = withOnlyNode('');
  assert.equal(stdout, 'Host: 0.1.0-rc.8, from npm\nno wheel\n');
  assert.match(stderr, /^Host 0\.2\.1rc2 cannot be had: bwrap cannot be run .* It needs Python/);
});

test('a host that was asked for by name is never swapped for another', options, () => {
  const { status, stdout } = withOnlyNode('0.2.1rc2');
  assert.deepEqual([status, stdout], [2, '']);
});
