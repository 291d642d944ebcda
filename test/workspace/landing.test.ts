/** SISYPHUS_SEED and SISYPHUS_RUNS search further than the quick default. */

import assert from 'node:assert/strict';
import {
  appendFileSync,
  chmodSync,
  cpSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { tryLockFile } from '../../lib/store/files.ts';
import { settle } from '../../lib/workspace/landing.ts';
import { Repositories } from '../../lib/workspace/repository.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository } from '../../testkit/repository.ts';
import { beforeWrites, whenWriting } from '../support/file-calls.ts';

/** Each path's kind and content, such as `755 text` or `link target`. */
type Layout = Record<string, string>;

function lay(root: string, layout: Layout) {
  for (const name of readdirSync(root))
    if (name !== '.git') rmSync(join(root, name), { recursive: true });
  for (const [name, entry] of Object.entries(layout)) {
    const [path, kind, content] = [
      join(root, name),
      entry.split(' ')[0],
      entry.slice(entry.indexOf(' ') + 1),
    ];
    mkdirSync(dirname(path), { recursive: true });
    if (kind === 'link') symlinkSync(content, path);
    else {
      writeFileSync(path, content, 'latin1');
      chmodSync(path, kind);
    }
  }
}

function layoutOf(root: string, folder = ''): Layout {
  const names = readdirSync(join(root, folder)).filter((name) => name !== '.git');
  if (folder && names.length === 0) return { [folder]: 'an empty folder' };
  const entries = names.flatMap((name) => {
    const [own, path] = [join(folder, name), join(root, folder, name)];
    const entry = lstatSync(path);
    if (entry.isDirectory()) return Object.entries(layoutOf(root, own));
    if (entry.isSymbolicLink()) return [[own, `link ${readlinkSync(path)}`]];
    return [[own, `${(entry.mode & 0o777).toString(8)} ${readFileSync(path, 'latin1')}`]];
  });
  return Object.fromEntries(entries);
}

/** The tree holds `before`, and a landing would make it `after`. */
async function prepared(before: Layout, after: Layout) {
  const { root } = Repository.create();
  const dataDirectory = scratch('data');
  const receipts = new Set<string>();
  const warnings: string[] = [];
  const settling = {
    isRecorded: ({ receipt }) => receipts.has(receipt),
    warn: (message: string) => void warnings.push(message),
  };
  const repository = await new Repositories({
    dataDirectory,
    tryLock: tryLockFile,
    ...settling,
  }).open(root);
  const treeWith = (layout: Layout) => {
    lay(root, layout);
    return repository.exclusively(({ snapshot }) => snapshot());
  };
  const [tip, base] = [await treeWith(after), await treeWith(before)];
  const journal = join(dataDirectory, 'landings', repository.key);
  const holder = { parentId: 'parent', taskId: 'a' };
  return {
    ...{ root, journal, warnings, receipts },
    land: (counts: boolean) =>
      repository.exclusively(({ land }) =>
        land({
          holder,
          trees: [base, tip],
          record: async (receipt) => void (counts && receipts.add(receipt)),
        }),
      ),
    /** As the next host does. */
    recover: () => settle({ ...settling, journal, keepIn: join(dataDirectory, 'replaced') }),
  };
}

type Prepared = Awaited<ReturnType<typeof prepared>>;

/** Runs the landing, and returns what a kill would have left before each of its writes. */
async function everyStop({ root, journal, receipts, land }: Prepared, counts: boolean) {
  const stops = [];
  const stop = beforeWrites(() => {
    if (!existsSync(join(journal, 'intent.json'))) return;
    const copy = scratch('stop');
    cpSync(journal, copy, { recursive: true, verbatimSymlinks: true });
    stops.push({ copy, layout: layoutOf(root), recorded: [...receipts] });
  });
  await land(counts).finally(stop);
  return stops;
}

function goBackTo({ root, journal, receipts }: Prepared, { copy, layout, recorded }) {
  const entries = Object.entries<string>(layout);
  lay(root, Object.fromEntries(entries.filter(([, entry]) => entry !== 'an empty folder')));
  for (const [path, entry] of entries)
    if (entry === 'an empty folder') mkdirSync(join(root, path), { recursive: true });
  cpSync(copy, journal, { recursive: true, verbatimSymlinks: true });
  receipts.clear();
  for (const receipt of recorded) receipts.add(receipt);
}

async function holdsAtEveryStop(before: Layout, after: Layout) {
  const landing = await prepared(before, after);
  const takenBack = await everyStop(landing, false);
  assert.deepEqual(layoutOf(landing.root), before);
  const landed = await everyStop(landing, true);
  assert.deepEqual(layoutOf(landing.root), after);
  for (const stop of [...takenBack, ...landed.filter(({ recorded }) => recorded.length > 0)]) {
    goBackTo(landing, stop);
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

test('between any two trees, a kill at any step of landing or taking back leaves one of them', () =>
  fc.assert(fc.asyncProperty(layouts, layouts, holdsAtEveryStop), {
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
});

for (const isKilled of [false, true])
  test(`a line written to a file as it is replaced is kept beside a later one${isKilled ? ', also after a kill' : ''}`, async () => {
    const landing = await prepared(
      { a: '644 one\n-\n-\n', b: '644 b\n' },
      { a: '644 ONE\n-\n-\n', b: '644 B\n' },
    );
    const [a, b] = ['a', 'b'].map((name) => join(landing.root, name));
    const left = scratch('stop');
    let layout: Layout;
    whenWriting(a, () => {
      appendFileSync(a, 'late\n');
      whenWriting(b, () => {
        appendFileSync(a, 'later\n');
        cpSync(landing.journal, left, { recursive: true });
        layout = layoutOf(landing.root);
      });
    });
    await assert.rejects(landing.land(true), /a is in the way/);
    if (isKilled) {
      goBackTo(landing, { copy: left, layout, recorded: [] });
      await landing.recover();
    }
    assert.deepEqual(layoutOf(landing.root), { a: '644 one\n-\n-\nlate\nlater\n', b: '644 b\n' });
    assert.deepEqual(landing.warnings, []);
  });
