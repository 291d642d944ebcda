/** Hosts of different homes in one repository. */

import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { latestLanding } from '../../lib/landing/journal/land.ts';
import { tryLockFile } from '../../lib/store/files.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository } from '../../testkit/repository.ts';
import { everyStop, goBackTo, homeIn, layoutOf, prepared } from '../support/landings.ts';

const BEFORE = { a: '644 old', 'gone/x': '644 old' };
const AFTER = { a: '644 new', 'new/x': '644 new' };

const lookFromAnotherHome = async (root: string) =>
  (await homeIn().repositories.open(root)).exclusively(async () => layoutOf(root));

/** Its host was killed with one file still to write. */
async function halfLanded() {
  const landing = await prepared(BEFORE, AFTER);
  const stops = await everyStop(landing, true);
  goBackTo(
    landing,
    stops.find(({ layout }) => layout.a === AFTER.a),
  );
  return landing;
}

test('a host of another home waits until a landing is over', async () => {
  const { root, landWith } = await prepared(BEFORE, AFTER);
  const hasTried = Promise.withResolvers<void>();
  const tryLock = (path: string) => {
    const lock = tryLockFile(path);
    if (!lock) hasTried.resolve();
    return lock;
  };
  const other = await homeIn(undefined, { tryLock }).repositories.open(root);
  let seen: Promise<unknown>;
  await landWith(async () => {
    seen = other.exclusively(async () => layoutOf(root));
    await Promise.race([seen, hasTried.promise]);
  });
  assert.deepEqual(await seen, BEFORE);
});

test('another home can tell that a change has landed', async () => {
  const { root, land } = await prepared(BEFORE, AFTER);
  const other = await homeIn().repositories.open(root);
  const earlier = latestLanding(other);
  await land(false);
  assert.equal(latestLanding(other), earlier);
  await land(true);
  assert.notEqual(latestLanding(other), earlier);
});

test('wherever a host is killed, another home sees all of its change or none, and a recorded one stays', async () => {
  const landing = await prepared(BEFORE, AFTER);
  const stops = [...(await everyStop(landing, false)), ...(await everyStop(landing, true))];
  for (const stop of stops) {
    goBackTo(landing, stop);
    const { gone: _emptied, ...seen } = await lookFromAnotherHome(landing.root);
    assert.deepEqual(seen, seen.a === AFTER.a ? AFTER : BEFORE);
    await landing.recover();
    assert.deepEqual(layoutOf(landing.root), stop.recorded.length > 0 ? AFTER : BEFORE);
  }
});

test('a change that another home took back is not taken back again, out of later work', async () => {
  const { root, recover } = await halfLanded();
  await lookFromAnotherHome(root);
  await (await prepared(BEFORE, AFTER, { root })).land(true);
  await recover();
  assert.deepEqual(layoutOf(root), AFTER);
});

test('half a change whose home is gone stops the work, and the message says how to go on', async () => {
  const { root, data } = await halfLanded();
  rmSync(data, { recursive: true });
  const { message } = await lookFromAnotherHome(root).then(assert.fail, (error) => error);
  rmSync(message.match(/may hold half of a change.* delete (.*)$/)[1]);
  await lookFromAnotherHome(root);
});

test('a journal that a marker leads to changes nothing outside the tree, nor in git', async () => {
  const { root, shared } = await prepared(BEFORE, AFTER);
  const outside = writeFiles(scratch('outside'), { file: 'mine' });
  const head = readFileSync(join(root, '.git/HEAD'), 'utf8');
  const forgeries = [
    { root: outside, path: 'file' },
    { root, path: `../${outside.split('/').at(-1)}/file` },
    { root, path: '.git/HEAD' },
  ];
  const receipt = randomUUID();
  for (const { root: named, path } of forgeries) {
    const journal = writeFiles(scratch('journal'), {
      'intent.json': JSON.stringify({ root: named, receipt, parentId: 'p', taskId: 't' }),
      'steps.jsonl': JSON.stringify({ path, removes: false }),
      [`new/${path}`]: path === '.git/HEAD' ? head : 'mine',
      begun: '.',
    });
    writeFileSync(join(shared, `${receipt}.part`), journal);
    await assert.rejects(lookFromAnotherHome(root), /not of this tree/);
  }
  assert.deepEqual(
    [layoutOf(outside), existsSync(join(root, '.git/HEAD'))],
    [{ file: '644 mine' }, true],
  );
});

for (const name of ['', 'lock', 'latest'])
  test(`a link in place of .git/dsh-sisyphus/${name} is not followed`, async () => {
    const { root, shared, land } = await prepared(BEFORE, AFTER);
    const outside = writeFiles(scratch('outside'), { lock: '', latest: 'mine' });
    const untouched = layoutOf(outside);
    rmSync(join(shared, name), { recursive: true, force: true });
    symlinkSync(join(outside, name), join(shared, name));
    await land(true);
    assert.deepEqual([layoutOf(root), layoutOf(outside)], [AFTER, untouched]);
  });

test("a landing leaves two small files in the user's git directory, and changes nothing else there", async () => {
  const repo = Repository.create();
  const untouched = layoutOf(repo.path('.git'));
  const { land, shared } = await prepared(BEFORE, AFTER, { root: repo.root });
  await land(false);
  await land(true);
  assert.deepEqual(readdirSync(shared), ['latest', 'lock']);
  rmSync(shared, { recursive: true });
  assert.deepEqual(layoutOf(repo.path('.git')), untouched);
});

test('landings at once in a repository and in one within it give each file its own contents', async () => {
  const files = (prefix: string, folder = '') =>
    Object.fromEntries(
      Array.from({ length: 40 }, (_, n) => [`${folder}${prefix}${n}`, `644 ${prefix}${n}`]),
    );
  const outer = await prepared({}, files('outer', 'inner/'));
  const root = writeFiles(join(outer.root, 'inner'), { placeholder: '' });
  new Repository(root).git('init', '--quiet');
  const inner = await prepared({}, files('inner'), { root });
  await Promise.all([outer.land(true), inner.land(true)]);
  assert.deepEqual(layoutOf(root), { ...files('inner'), ...files('outer') });
});
