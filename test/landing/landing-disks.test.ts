/** Landings on real disks that fill up or lose power. Mounting them needs root on Linux. */

import assert from 'node:assert/strict';
import { appendFileSync, existsSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Warnings } from '../../lib/core/warnings.ts';
import { openDatabase } from '../../lib/store/open.ts';
import { isDiskFull } from '../../lib/system/disk-space.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository } from '../../testkit/repository.ts';
import { disk, mountInMemory, needsMount, run } from '../support/disks.ts';
import { beforeWrites } from '../support/file-calls.ts';
import { homeIn, layoutOf, prepared, reboot } from '../support/landings.ts';

function repositoryOn(folder: string): string {
  run('git', 'init', '--quiet', '--template=', join(folder, 'repo'));
  return join(folder, 'repo');
}

const text = (letter: string) => `644 ${letter.repeat(9_000)}`;
const BEFORE = { a: text('a'), b: text('b'), 'gone/x': text('x'), link: 'link a' };
const AFTER = { a: text('A'), b: text('B'), 'new/y': text('Y'), link: 'link b' };

const mountSmall = mountInMemory('1m');
const SMALL = needsMount(mountSmall);

function fill(folder: string): void {
  assert.throws(() => appendFileSync(join(folder, 'filler'), Buffer.alloc(2 ** 21)), {
    code: 'ENOSPC',
  });
}

const PLACES = {
  'the tree and the home': (small: string) => ({
    root: repositoryOn(small),
    home: homeIn(join(small, 'data')),
  }),
  'the tree': (small: string) => ({ root: repositoryOn(small) }),
  'the home': (small: string) => ({ home: homeIn(join(small, 'data')) }),
  'a linked worktree': (small: string) => {
    Repository.create({ a: '' }).git('worktree', 'add', '--quiet', join(small, 'repo'));
    return { root: join(small, 'repo') };
  },
};

for (const [what, placeOn] of Object.entries(PLACES))
  test(
    `whenever the disk of ${what} fills, a change lands whole or asks for room`,
    SMALL,
    async (t) => {
      const small = disk(t, mountSmall);
      const { root, journal, receipts, land, landWith } = await prepared(
        BEFORE,
        AFTER,
        placeOn(small),
      );
      const outcomes = new Set<unknown>();
      for (let from = 0, writes = 1; from < writes; from += 1) {
        writes = 0;
        // Another program takes all room from then on, also what the landing frees.
        const stop = beforeWrites(() => writes++ >= from && fill(small));
        outcomes.add(
          await land(false)
            .catch((error) => (isDiskFull(error) ? 'full' : error))
            .finally(stop),
        );
        assert.deepEqual([layoutOf(root), existsSync(journal)], [BEFORE, false]);
        rmSync(join(small, 'filler'), { force: true });
      }
      assert.deepEqual(outcomes, new Set(['full', false]));
      let stop = () => {};
      await landWith(async (receipt) => {
        receipts.add(receipt);
        stop = beforeWrites(() => fill(small));
      }).finally(() => stop());
      assert.deepEqual([layoutOf(root), existsSync(journal)], [AFTER, false]);
    },
  );

test(
  'a change asks for room when git has too little to stage it, and lands once there is',
  SMALL,
  async (t) => {
    const small = disk(t, mountSmall);
    const large = { large: `644 ${'x'.repeat(300_000)}` };
    const { root, land } = await prepared({}, large, { home: homeIn(join(small, 'data')) });
    for (const bytes of [500_000, undefined]) {
      if (bytes) writeFileSync(join(small, 'filler'), Buffer.alloc(bytes));
      else fill(small);
      await assert.rejects(land(true), isDiskFull);
    }
    rmSync(join(small, 'filler'));
    await land(true);
    assert.deepEqual(layoutOf(root), large);
  },
);

test('a spent quota asks for room as a full disk does', async (t) => {
  const { root, land } = await prepared(BEFORE, AFTER);
  t.after(
    beforeWrites((call, [path]) => {
      if (call === 'mkdirSync' && path === join(root, 'new'))
        throw Object.assign(new Error('Disk quota exceeded'), { code: 'EDQUOT' });
    }),
  );
  await assert.rejects(land(true), isDiskFull);
  assert.deepEqual(layoutOf(root), BEFORE);
});

test(
  'a read-only git directory can be looked at, and a landing there says what it needs',
  SMALL,
  async (t) => {
    const repo = Repository.create();
    const { land, snapshot, shared } = await prepared(BEFORE, AFTER, { root: repo.root });
    rmSync(shared, { recursive: true });
    run('mount', '--bind', '-o', 'ro', repo.path('.git'), repo.path('.git'));
    t.after(() => run('umount', repo.path('.git')));
    await snapshot();
    await assert.rejects(land(true), /dsh-sisyphus takes no writes.*Make it writable/);
    assert.deepEqual(layoutOf(repo.root), BEFORE);
  },
);

const images = scratch('images');
const imageOf = (folder: string) => join(images, folder.split('/').at(-1));

/** With these options ext4 writes nothing out unasked, not even a file that is renamed over another. */
const mountImage = (image: string, folder: string) =>
  run('mount', '-o', 'loop,commit=600,noauto_da_alloc', image, folder);

function mountExt4(folder: string): void {
  run('mkfs.ext4', '-q', '-F', '-b', '1024', '-O', '^fast_commit', imageOf(folder), '4M');
  mountImage(imageOf(folder), folder);
}
const EXT4 = needsMount(mountExt4);

function homeWithLedger(data: string) {
  const db = openDatabase(join(data, 'ledger.db'), new Warnings(assert.fail));
  db.run('CREATE TABLE IF NOT EXISTS receipts (id TEXT)');
  const home = homeIn(data, {
    isRecorded: ({ receipt }) => !!db.get('SELECT 1 FROM receipts WHERE id = ?', receipt),
    flushLedger: () => db.flush(),
  });
  return { db, home };
}

// An image holds what its disk has written, so a copy of it while mounted is what a power cut leaves.
for (const eager of ['tree', 'home'])
  for (const counts of [true, false])
    test(
      `a power cut while a change is ${counts ? 'landed' : 'taken back'} leaves the tree as the ledger says, if the ${eager}'s disk is ahead`,
      EXT4,
      async (t) => {
        const disks = { tree: disk(t, mountExt4), home: disk(t, mountExt4) };
        const folders = Object.values(disks);
        const data = join(disks.home, 'data');
        const { db, home } = homeWithLedger(data);
        const { root, journal, landWith } = await prepared(BEFORE, AFTER, {
          root: repositoryOn(disks.tree),
          home,
        });
        run('sync', '--file-system', ...folders);
        const cuts: string[][] = [];
        const cut = (): void => {
          // Flushing any file writes out all new names on its disk, but no other file's contents.
          writeFileSync(join(disks[eager], `other-${cuts.length}`), '', { flush: true });
          const copies = folders.map((folder) => `${imageOf(folder)}-${cuts.length}`);
          for (const [index, copy] of copies.entries())
            run('cp', '--sparse=always', imageOf(folders[index]), copy);
          cuts.push(copies);
        };
        const stop = beforeWrites(() => existsSync(join(journal, 'intent.json')) && cut());
        await landWith(
          async (receipt) => void (counts && db.run('INSERT INTO receipts VALUES (?)', receipt)),
        ).finally(stop);
        cut();
        db.close();

        let isRecorded: boolean;
        for (const copies of cuts) {
          for (const [index, folder] of folders.entries()) {
            run('umount', folder);
            mountImage(copies[index], folder);
          }
          reboot(journal);
          const next = homeWithLedger(data);
          isRecorded = next.db.number('SELECT count(*) FROM receipts') > 0;
          await next.home.treeLocks.settleAll().finally(() => next.db.close());
          assert.deepEqual([layoutOf(root), next.home.warnings], [isRecorded ? AFTER : BEFORE, []]);
          assert.deepEqual(readdirSync(join(data, 'landings')), []);
        }
        assert.equal(isRecorded, counts);
      },
    );
