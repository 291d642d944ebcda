/** SISYPHUS_SEED and SISYPHUS_RUNS search further than the quick default. */

import assert from 'node:assert/strict';
import {
  appendFileSync,
  existsSync,
  linkSync,
  mkdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository } from '../../testkit/repository.ts';
import { beforeWrites, whenWriting } from '../support/file-calls.ts';
import type { Layout, Stop } from '../support/landings.ts';
import {
  everyStop,
  goBackTo,
  homeIn,
  layoutOf,
  prepared,
  reboot,
  stopOf,
} from '../support/landings.ts';

/** Hundreds of recoveries would each wait for the disk. */
const IN_MEMORY = existsSync('/dev/shm') ? '/dev/shm' : undefined;

async function holdsAtEveryStop(before: Layout, after: Layout, isRebooted = false) {
  const [root, data] = ['repo', 'data'].map((name) => scratch(name, IN_MEMORY));
  new Repository(root).git('init', '--quiet');
  const landing = await prepared(before, after, { root, home: homeIn(data) });
  const takenBack = await everyStop(landing, false);
  assert.deepEqual(layoutOf(landing.root), before);
  const landed = await everyStop(landing, true);
  assert.deepEqual(layoutOf(landing.root), after);
  for (const stop of [...takenBack, ...landed.filter(({ recorded }) => recorded.length > 0)]) {
    goBackTo(landing, stop);
    if (isRebooted) reboot(landing.journal);
    await landing.recover();
    assert.deepEqual(layoutOf(landing.root), stop.recorded.length > 0 ? after : before);
    assert.equal(existsSync(landing.journal), false);
  }
  assert.deepEqual(landing.warnings, []);
}

test('every kind of change lands as it is, and a kill at any step leaves all of it or none', () =>
  holdsAtEveryStop(
    {
      ...{ gone: '644 x', 'old/name': '644 same', case: '644 c', tool: '644 t', secret: '600 1' },
      ...{
        link: 'link gone',
        bin: '644 \0\xff',
        crlf: '644 a\r\n',
        file: '644 f',
        'folder/x': '644 x',
      },
    },
    {
      ...{ 'new/deep/name': '644 same', CASE: '644 c', tool: '755 t', secret: '600 2' },
      ...{
        link: 'link tool',
        bin: '644 \0\xfe',
        crlf: '644 b\r\n',
        'file/x': '644 f',
        folder: 'link new',
      },
    },
  ));

const layouts = fc
  .dictionary(
    fc.constantFrom('a', 'a/b', 'a/b/c', 'a/d', 'e', 'e/f', '新'),
    fc.constantFrom(
      '644 one\n',
      '644 two\r\n',
      '755 one\n',
      '644 \0\xff',
      '644 ',
      'link a',
      'link ../e',
    ),
    { noNullPrototype: true },
  )
  .map((layout) =>
    Object.fromEntries(
      Object.entries(layout).filter(
        ([path]) => !Object.keys(layout).some((other) => path.startsWith(`${other}/`)),
      ),
    ),
  );

test('between any two trees, a kill or a reboot at any step of landing or taking back leaves one of them', () =>
  fc.assert(fc.asyncProperty(layouts, layouts, fc.boolean(), holdsAtEveryStop), {
    seed: Number(process.env.SISYPHUS_SEED ?? 1),
    numRuns: Number(process.env.SISYPHUS_RUNS ?? 8),
  }));

test('what the user does after a kill stays, and the change is taken out around it', async () => {
  const text = (first: string) => `644 ${first}\n-\n-\n`;
  const landing = await prepared(
    { apart: text('old'), same: text('old') },
    { apart: text('new'), same: text('new'), yet: '644 to come', zero: '644 to come' },
  );
  const { root, warnings } = landing;
  const stops = await everyStop(landing, false);
  goBackTo(
    landing,
    stops.find(({ layout }) => layout.same === text('new')),
  );
  appendFileSync(join(root, 'apart'), 'user\n');
  writeFileSync(join(root, 'same'), 'user\n-\n-\n');
  writeFileSync(join(root, 'zero'), 'to come');
  await landing.recover();
  assert.deepEqual(layoutOf(root), {
    apart: `${text('old')}user\n`,
    same: text('user'),
    zero: '644 to come',
  });
  assert.equal(warnings.length, 1);
  const [, kept] = warnings[0].match(/\/same was edited .* The earlier version is (.*)\.$/);
  assert.equal(readFileSync(kept, 'utf8'), 'old\n-\n-\n');
  assert.equal(existsSync(join(landing.data, 'replaced')), false);
});

for (const isKilled of [false, true])
  test(`a line written to a file as it is replaced is kept beside a later one${isKilled ? ', also after a kill' : ''}`, async () => {
    const landing = await prepared(
      { a: '644 one\n-\n-\n', b: '644 b\n' },
      { a: '644 ONE\n-\n-\n', b: '644 B\n' },
    );
    const [a, b] = ['a', 'b'].map((name) => join(landing.root, name));
    let stop: Stop;
    whenWriting(a, () => {
      appendFileSync(a, 'late\n');
      whenWriting(b, () => {
        appendFileSync(a, 'later\n');
        stop = stopOf(landing);
      });
    });
    await assert.rejects(landing.land(true), /a is in the way/);
    if (isKilled) {
      goBackTo(landing, stop);
      await landing.recover();
    }
    assert.deepEqual(layoutOf(landing.root), { a: '644 one\n-\n-\nlate\nlater\n', b: '644 b\n' });
    assert.deepEqual(landing.warnings, []);
  });

test('on a disk without hard links, a change is taken back and a late write is kept', async (t) => {
  const { root, land } = await prepared({ a: '644 one\n' }, { a: '644 ONE\n' });
  t.after(
    beforeWrites((call) => {
      if (call === 'linkSync') throw Object.assign(new Error('No links'), { code: 'EPERM' });
    }),
  );
  whenWriting(join(root, 'a'), () => appendFileSync(join(root, 'a'), 'late\n'));
  await assert.rejects(land(true), /a is in the way/);
  assert.deepEqual(layoutOf(root), { a: '644 one\nlate\n' });
});

test('a change to two files that are hard links to each other lands', async () => {
  const after = { a: '644 A', b: '644 B' };
  const { root, land, snapshot } = await prepared({ a: '644 same', b: '644 same' }, after);
  rmSync(join(root, 'b'));
  linkSync(join(root, 'a'), join(root, 'b'));
  await snapshot();
  await land(true);
  assert.deepEqual(layoutOf(root), after);
});

test("taking a change back keeps the user's empty folder that it had filled", async () => {
  const { root, land } = await prepared({}, { 'empty/new/file': '644 x' });
  mkdirSync(join(root, 'empty'));
  await land(false);
  assert.deepEqual(layoutOf(root), { empty: 'an empty folder' });
});

/** Cut off at its last step. It had replaced `a`, the ignored `.env`, and a file of a nested repository. */
async function leftByTheFirstRelease() {
  const before = { a: '644 old', '.env': '644 mine', z: '644 old' };
  const landing = await prepared(before, before);
  const { root, journal } = landing;
  const receipt = '0b0e7a52-6f0c-4f6b-9d55-1d1f2f1c9a10';
  const nested = 'node_modules/x/.git/HEAD';
  const steps = [
    { path: 'a', removes: false, replaces: '3:1:1:1' },
    { path: '.env', removes: false, replaces: '4:1:1:2', isIgnored: true, isPrecious: true },
    { path: nested, removes: false, isIgnored: true },
  ];
  writeFiles(journal, {
    'intent.json': `${JSON.stringify({ parentId: 'parent', taskId: 'a', root, receipt })}\n`,
    'steps.jsonl': steps.map((step) => `${JSON.stringify(step)}\n`).join(''),
    ...{ begun: '..', 'old/0': 'old', 'old/0.late': 'old', 'old/1': 'mine' },
    ...{ 'new/a': 'new', 'new/.env': 'theirs', [`new/${nested}`]: 'ref' },
  });
  writeFiles(root, {
    a: 'new',
    '.env': 'theirs',
    [`${dirname(nested)}/.dsh-sisyphus-landing`]: 'r',
  });
  return { ...landing, before, receipt };
}

test('a landing that the first release left half written is taken back, ignored files too', async () => {
  const { root, before, recover, warnings } = await leftByTheFirstRelease();
  await recover();
  assert.deepEqual([layoutOf(root), warnings], [before, []]);
});

test("a landing that the first release recorded stands, and the user's ignored file is kept", async () => {
  const { root, data, receipt, receipts, recover } = await leftByTheFirstRelease();
  receipts.add(receipt);
  await recover();
  assert.equal(layoutOf(root).a, '644 new');
  assert.deepEqual(layoutOf(join(data, 'replaced')), { [`${receipt}/.env`]: '644 mine' });
});
