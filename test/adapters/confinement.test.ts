import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { grantArgs, launcherPath, probe } from '@deepseek-ai/node-addon-landlock-run';
import { confined } from '../../lib/adapters/sandbox/sealing/confinement.ts';
import { within } from '../../lib/adapters/sandbox/walls.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';

const skip = probe(launcherPath()) === 'unusable' && 'this machine has no Landlock';

test("under Landlock a check reads all but the user's code, by whichever path", { skip }, () => {
  const files = ['tree/code', 'tree/.git/objects/one', 'tree-2/file', 'checkout/code'];
  const home = writeFiles(scratch('home'), Object.fromEntries(files.map((file) => [file, ''])));
  symlinkSync(join(home, 'tree'), join(home, 'link'));
  writeFileSync(Buffer.from(`${home}/not-utf8-\xff`, 'latin1'), '');
  const [tree, checkout, objects] = ['tree', 'checkout', 'tree/.git/objects'].map((path) =>
    join(home, path),
  );
  const grants = grantArgs({ readOnly: ['/'], readWrite: ['/dev/null', checkout] });
  const reading = `for f in link/code ${files.join(' ')}; do cat $f && echo $f; done`;
  const [program, ...args] = confined([launcherPath(), ...grants, '--', 'sh', '-c', reading], {
    cover: { tree, checkout, objects, isWritable: true },
  });
  const { stdout } = spawnSync(program, args, { cwd: home, encoding: 'utf8' });
  assert.deepEqual(stdout.trim().split('\n'), files.slice(1));
});

test('under Landlock a check reads all but the logins', { skip }, () => {
  const files = ['.ssh/id', '.aws/credentials', '.aws/config', '.npmrc'];
  const home = writeFiles(scratch('home'), Object.fromEntries(files.map((file) => [file, ''])));
  const grants = grantArgs({ readOnly: ['/'], readWrite: ['/dev/null'] });
  const reading = `for f in ${files.join(' ')}; do cat $f && echo $f; done`;
  const [program, ...args] = confined([launcherPath(), ...grants, '--', 'sh', '-c', reading], {
    hidden: ['.ssh', '.aws/credentials', 'removed/since/.env'].map((path) => join(home, path)),
  });
  const { stdout } = spawnSync(program, args, { cwd: home, encoding: 'utf8' });
  assert.deepEqual(stdout.trim().split('\n'), files.slice(2));
});

test('under Landlock a check reads its own checkout and snapshots, and no others', { skip }, () => {
  const files = ['pool/other/.env', 'kept/other/one', 'pool/own/tree/code', 'kept/own/one'];
  const home = writeFiles(
    scratch('home'),
    Object.fromEntries([...files, 'tree/objects/one'].map((file) => [file, ''])),
  );
  const [tree, objects, checkout, snapshots, ...copies] = [
    'tree',
    'tree/objects',
    'pool/own/tree',
    'kept/own',
    'pool',
    'kept',
  ].map((path) => join(home, path));
  const grants = grantArgs({ readOnly: ['/'], readWrite: ['/dev/null'] });
  const reading = `for f in ${files.join(' ')}; do cat $f && echo $f; done`;
  const [program, ...args] = confined([launcherPath(), ...grants, '--', 'sh', '-c', reading], {
    cover: { tree, checkout, objects, snapshots, isWritable: false },
    copies,
  });
  const { stdout } = spawnSync(program, args, { cwd: home, encoding: 'utf8' });
  assert.deepEqual(stdout.trim().split('\n'), files.slice(2));
});

test("under Seatbelt the user's tree is denied last, but for its history, and its name stays text", () => {
  const tree = '/Users/me/a "b"';
  const cover = { tree, checkout: '/c', objects: `${tree}/.git/objects`, isWritable: true };
  const argv = ['sandbox-exec', '-p', '(version 1) (allow default)', '--', 'bash', '-p', 'x'];
  assert.deepEqual(
    confined(argv, { cover }),
    argv.with(
      2,
      '(version 1) (allow default) (deny file-read-data process-exec (subpath "/Users/me/a \\"b\\"")) ' +
        '(allow file-read-data (subpath "/Users/me/a \\"b\\"/.git/objects"))',
    ),
  );
});

test("under Seatbelt an agent's sockets are open in its own folder, within one that is hidden", (t) => {
  const all = writeFiles(scratch('checkouts'), { 'own/file': '' });
  const own = join(all, 'own');
  t.mock.property(process, 'platform', 'darwin');
  const [, , profile] = within({ hidden: [all], readOnly: [], writable: [own] }, ['true']);
  assert.deepEqual(
    profile.match(/\(\w+ network-outbound [^)]*\)\)/g).filter((rule) => rule.includes(all)),
    [`(deny network-outbound (subpath "${all}"))`, `(allow network-outbound (subpath "${own}"))`],
  );
});

test('a hidden file that has gone needs no stand-in', {
  skip:
    spawnSync('bwrap', ['--ro-bind', '/', '/', 'true']).status !== 0 &&
    'this machine has no bubblewrap',
}, () => {
  const gone = '/usr/no-such-home/.profile';
  const standIns = new Map([[gone, '/dev/null']]);
  const [program, ...args] = within({ hidden: [gone], readOnly: [], writable: [], standIns }, [
    'true',
  ]);
  assert.equal(spawnSync(program, args).status, 0);
});
