import assert from 'node:assert/strict';
import { existsSync, readdirSync, renameSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { describe, type TestContext, test } from 'node:test';
import { undo } from '../../lib/app/undo.ts';
import { isAllowed, toScopes } from '../../lib/system/paths.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository } from '../../testkit/repository.ts';
import { Rig } from '../support/rig.ts';
import { checking, folderOf, landed, UNCHECKED, working } from '../support/writers.ts';

const CASELESS = process.env.SISYPHUS_CASELESS || tmpdir();
const ignoresCase = (folder?: string) =>
  existsSync(join(writeFiles(scratch('probe', folder), { a: '' }), 'A'));
const skip =
  !ignoresCase(CASELESS) && 'set SISYPHUS_CASELESS to a folder on a disk that ignores case';

const FILES = { 'readme.md': 'base\n', 'src/a.js': 'base\n', '.gitignore': 'bin/\n' };

async function project(t: TestContext, disks: { repo?: string; home?: string }, config = {}) {
  const repo = new Repository(scratch('repo', disks.repo));
  repo.git('init', '--quiet');
  repo.commit(FILES);
  const rig = new Rig(t, config, { home: scratch('rig', disks.home) });
  return { repo, rig, parent: await rig.open('parent', repo.root) };
}

const namesIn = (folder: string) =>
  readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((name) => !name.startsWith('.git'))
    .sort();

describe('on a disk that ignores case', { skip }, () => {
  const BOTH = { repo: CASELESS, home: CASELESS };

  test('a scope holds however it, or a path in it, is spelled', () => {
    const root = writeFiles(scratch('paths', CASELESS), FILES);
    const scopes = toScopes(root, ['SRC']);
    assert.deepEqual(scopes, ['src', 'SRC']);
    const inside = ['Src/A.js', 'sRc/new.js', join(root.replace('paths', 'PATHS'), 'src/a.js')];
    const allowed = [...inside, 'README.md'].filter((path) => isAllowed(root, scopes, path));
    assert.deepEqual(allowed, inside);
  });

  test('a rename that changes only case lands, and can be undone', async (t) => {
    const { repo, rig, parent } = await project(t, BOTH);
    const run = await working(parent, 'a', {}, { ...UNCHECKED, writes: ['README.md', 'Src'] });
    renameSync(join(folderOf(run), 'readme.md'), join(folderOf(run), 'README.md'));
    renameSync(join(folderOf(run), 'src'), join(folderOf(run), 'Src'));
    await (await run.write({ 'Src/a.js': 'new\n' })).report();
    await parent.reaches('a', 'done');
    assert.deepEqual(namesIn(repo.root), ['README.md', 'Src', 'Src/a.js']);
    assert.deepEqual([repo.read('README.md'), repo.read('Src/a.js')], ['base\n', 'new\n']);
    await undo(rig.app, rig.app.boards.held(parent.id), 'a', 'parent');
    assert.deepEqual(namesIn(repo.root), ['readme.md', 'src', 'src/a.js']);
    assert.equal(repo.read('src/a.js'), 'base\n');
  });

  test("the user's own such rename is kept, and what git ignores stays ignored", async (t) => {
    const { repo, parent } = await project(t, BOTH);
    const run = await working(
      parent,
      'a',
      { 'readme.md': 'new\n', 'Bin/out': '' },
      {
        ...UNCHECKED,
        writes: ['readme.md', 'README.md'],
      },
    );
    renameSync(repo.path('readme.md'), repo.path('README.md'));
    await run.report();
    await parent.reaches('a', 'done');
    assert.deepEqual(namesIn(repo.root), ['Bin', 'Bin/out', 'README.md', 'src', 'src/a.js']);
    assert.equal(repo.read('README.md'), 'new\n');
  });

  test('a package that an install spells anew lands whole', async (t) => {
    const { repo, parent } = await project(t, BOTH);
    repo.write({
      'node_modules/Stream/same.js': 'same\n',
      'node_modules/Stream/edited.js': 'old\n',
    });
    const run = await working(parent, 'a', { 'src/a.js': 'new\n' }, UNCHECKED);
    renameSync(
      join(folderOf(run), 'node_modules/Stream'),
      join(folderOf(run), 'node_modules/stream'),
    );
    await (await run.write({ 'node_modules/stream/edited.js': 'newer\n' })).report();
    await parent.reaches('a', 'done');
    assert.deepEqual(namesIn(repo.path('node_modules')), [
      'stream',
      'stream/edited.js',
      'stream/same.js',
    ]);
    assert.equal(repo.read('node_modules/stream/edited.js'), 'newer\n');
  });

  test('a protected file is not changed under another spelling', async (t) => {
    const { repo, parent } = await project(t, BOTH, { protected: ['src/a.js'], maxRework: 0 });
    const run = await working(parent, 'a', { 'SRC/A.JS': 'new\n' }, UNCHECKED);
    renameSync(join(folderOf(run), 'src'), join(folderOf(run), 'SRC'));
    await run.report();
    await parent.reaches('a', 'failed');
    assert.deepEqual(namesIn(repo.root), ['readme.md', 'src', 'src/a.js']);
    assert.equal(repo.read('src/a.js'), 'base\n');
  });

  test("one task's new file never replaces another's namesake", async (t) => {
    const { repo, parent } = await project(t, BOTH);
    const second = await working(parent, 'b', { 'New.js': 'b\n' });
    await landed(parent, 'a', { 'new.js': 'a\n' });
    await second.report();
    const { reason } = await parent.reaches('b', 'failed');
    assert.match(reason, /New\.js and new\.js would be one file/);
    assert.equal(repo.read('new.js'), 'a\n');
  });

  const mixed = { skip: !skip && ignoresCase() && 'there is no disk here on which case counts' };

  test('a project with namesakes gets no checkout there', mixed, async (t) => {
    const { repo, rig, parent } = await project(t, { home: CASELESS });
    repo.write({ 'README.md': 'other\n' });
    assert.equal(folderOf(await working(parent, 'a', {})), repo.root);
    assert.match(rig.printed.join(), /in place, because README\.md and readme\.md would be one/);
  });

  test('a namesake that was made on another disk does not land there', mixed, async (t) => {
    const { repo, parent } = await project(t, { repo: CASELESS });
    await (await checking(parent, 'a', { 'README.md': 'other\n' })).exit(0);
    assert.match((await parent.reaches('a', 'failed')).reason, /README\.md is in the way/);
    assert.equal(repo.read('readme.md'), 'base\n');
  });
});
