import assert from 'node:assert/strict';
import { readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { makeCheckoutsFolder } from '../../lib/checkout/pool-folder.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { disk, mountInMemory, needsMount } from '../support/disks.ts';

const EDIT = 'task/edit.txt';
const editIn = (folder: string) => readFileSync(join(folder, EDIT), 'utf8');

test('checkouts under a hidden folder move into sight, and are still found at their old place', () => {
  const own = writeFiles(join(scratch('user'), '.dsh/checkouts'), { [EDIT]: 'half done' });
  const visible = makeCheckoutsFolder(own, assert.fail);
  assert.doesNotMatch(visible, /\/\./);
  assert.deepEqual([editIn(visible), editIn(own)], ['half done', 'half done']);
  assert.equal(makeCheckoutsFolder(own, assert.fail), visible);
});

test('the folder is made again if I delete it', () => {
  const user = scratch('user');
  const own = join(user, '.dsh/checkouts');
  const visible = makeCheckoutsFolder(own, assert.fail);
  rmSync(join(user, 'dsh-sisyphus-checkouts'), { recursive: true });
  assert.equal(makeCheckoutsFolder(own, assert.fail), visible);
  assert.equal(statSync(own).mode & 0o777, 0o700);
});

const mount = mountInMemory('1m');

test('where they cannot move, they stay whole and I am told why', needsMount(mount), (t) => {
  const home = disk(t, mount, join(scratch('user'), '.dsh'));
  const own = writeFiles(join(home, 'checkouts'), { [EDIT]: 'half done' });
  const warnings: string[] = [];
  const folder = makeCheckoutsFolder(own, (message) => warnings.push(message));
  assert.deepEqual([folder, editIn(folder)], [own, 'half done']);
  assert.match(warnings.join(), /Checkouts stay in .*EXDEV/);
});
