/** In a file of its own, since zstd is kept from loading in the whole process. */

import assert from 'node:assert/strict';
import { existsSync, utimesSync } from 'node:fs';
import { registerHooks } from 'node:module';
import { join } from 'node:path';
import { test } from 'node:test';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { until } from '../../testkit/wait.ts';
import { Rig } from '../support/rig.ts';

// As on a system for which the package has no prebuilt binary.
registerHooks({
  resolve(specifier, context, next) {
    if (specifier === '@mongodb-js/zstd') throw new Error('Cannot find the native binding');
    return next(specifier, context);
  },
});

/** Returns the folder of a repository's snapshots that have long been idle. */
function idleSnapshots(home: string): string {
  const folder = writeFiles(join(home, 'dsh-sisyphus/snapshots/idle'), { HEAD: '' });
  utimesSync(folder, 0, 0);
  return folder;
}

test('where zstd does not load, idle sessions stay with a warning, and snapshots are still pruned', async (t) => {
  const earlier = new Rig(t);
  const parent = await earlier.open();
  await parent.dispatch('a');
  await (await parent.run('a')).report();
  earlier.app.ledger.db.run('UPDATE parents SET updated_at = 0, owner = NULL');
  const snapshots = idleSnapshots(earlier.home);
  const rig = new Rig(t, {}, { home: earlier.home });
  await until('the pruning', () => !existsSync(snapshots));
  assert.match(rig.printed.join(), /Idle sessions stay in the ledger: Archives need @mongodb-js/);
  assert.equal(rig.app.ledger.recall(parent.id, 'a').outcome.status, 'done');
});

test("the Finder's files in the data folder stop no chore", async (t) => {
  const folders = ['snapshots', 'checkouts', 'landings', 'replaced', 'reviews', 'archive'];
  const files = folders.map((folder) => [`dsh-sisyphus/${folder}/.DS_Store`, '\0']);
  const home = writeFiles(scratch('rig'), Object.fromEntries(files));
  const snapshots = idleSnapshots(home);
  const rig = new Rig(t, {}, { home });
  await until('the pruning', () => !existsSync(snapshots));
  await rig.close();
  assert.deepEqual(rig.printed, []);
});

test('snapshots outlast their term while a task that may need them is open', async (t) => {
  const earlier = new Rig(t);
  const parent = await earlier.open();
  await parent.dispatch('a');
  const weeksAgo = (weeks: number) => Date.now() - weeks * 7 * 86_400_000;
  earlier.app.ledger.db.run(
    `UPDATE tasks SET body = json_set(body, '$.createdAt', ?)`,
    weeksAgo(9),
  );
  const needed = writeFiles(join(earlier.home, 'dsh-sisyphus/snapshots/a-needed'), { HEAD: '' });
  utimesSync(needed, new Date(weeksAgo(9)), new Date(weeksAgo(9)));
  const older = idleSnapshots(earlier.home);
  const rig = new Rig(t, {}, { home: earlier.home });
  await until('the pruning', () => !existsSync(older));
  await rig.close();
  assert.ok(existsSync(needed));
});
