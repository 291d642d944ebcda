/** A home that the last version with ledger format 2 really left, with its snapshots and checkouts. */

import assert from 'node:assert/strict';
import { execFileSync, spawnSync } from 'node:child_process';
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { undo } from '../../lib/app/undo.ts';
import { diffOfTask } from '../../lib/app/views/diff.ts';
import { ROOT } from '../../testkit/hosts.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository } from '../../testkit/repository.ts';
import { Rig } from '../support/rig.ts';
import { folderOf, textsIn } from '../support/writers.ts';

const FORMAT_2 = 'b99048c';
const hasHistory = spawnSync('git', ['cat-file', '-e', FORMAT_2], { cwd: ROOT }).status === 0;

/** Runs in that version's own tree, and ends as a killed host does. */
const WORK = `
  import { Rig } from './test/support/rig.ts';
  import { landed, working } from './test/support/writers.ts';
  const [home, root] = process.argv.slice(2);
  const parent = await new Rig({ after() {} }, {}, { home }).open('parent', root);
  await landed(parent, 'done', { 'a.js': 'landed' });
  await (await working(parent, 'reviewed', { 'b.js': 'reviewed' }, { review: 'single' })).report();
  await (await parent.check('check reviewed')).exit(0);
  await parent.run('reviewed#review-1-1');
  await working(parent, 'open', { 'c.js': 'half' });
  process.kill(process.pid, 'SIGKILL');`;

function leaveHome(root: string): string {
  const [old, home] = [scratch('format-2'), scratch('home')];
  const files = execFileSync('git', ['archive', FORMAT_2], { cwd: ROOT, maxBuffer: 2 ** 28 });
  execFileSync('tar', ['-x'], { cwd: old, input: files });
  symlinkSync(join(ROOT, 'node_modules'), join(old, 'node_modules'));
  writeFileSync(join(old, 'work.ts'), WORK);
  const ran = spawnSync(process.execPath, ['--import', 'tsx', 'work.ts', home, root], { cwd: old });
  assert.equal(ran.signal, 'SIGKILL', String(ran.stderr));
  return home;
}

test('what landed under format 2 can be shown and undone, and its open work goes on', {
  skip: !hasHistory && 'this clone lacks that commit',
}, async (t) => {
  const repo = Repository.create({ 'a.js': 'base', 'b.js': 'base', '.gitignore': '.env' });
  repo.write({ '.env': 'KEY=mine' });
  const rig = new Rig(t, {}, { home: leaveHome(repo.root) });
  const parent = await rig.open('parent', repo.root);
  const board = () => rig.app.boards.held(parent.id);

  assert.match((await diffOfTask(rig.app, board(), 'done')).patch, /^\+landed$/m);
  await undo(rig.app, board(), 'done', 'user');
  assert.equal(repo.read('a.js'), 'base');

  const resumed = await parent.run('open');
  assert.deepEqual(textsIn(folderOf(resumed), 'c.js', '.env'), ['half', 'KEY=mine']);
  await resumed.report();
  await (await parent.check('check open')).exit(0);
  assert.deepEqual((await parent.reaches('open', 'done')).changed, ['c.js']);

  // Its old pass ran among the child's own ignored files, so it counts no longer.
  await (await parent.run('reviewed#review-1-1')).submit();
  await (await parent.check('check reviewed')).exit(0);
  await parent.reaches('reviewed', 'done');
  assert.deepEqual(textsIn(repo.root, 'a.js', 'b.js', 'c.js', '.env'), [
    'base',
    'reviewed',
    'half',
    'KEY=mine',
  ]);
});
