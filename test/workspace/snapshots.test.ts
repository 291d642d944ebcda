import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { Warnings } from '../../lib/core/warnings.ts';
import { readMark, Snapshots } from '../../lib/workspace/snapshots.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository } from '../../testkit/repository.ts';

/** Marks the workspace, and returns ways to ask what has changed since. Any warning fails. */
async function watch(workspace: string, home = scratch('snapshots')) {
  const snapshots = new Snapshots(home, new Warnings(assert.fail));
  const mark = await snapshots.mark(workspace);
  return {
    mark,
    files: async () => snapshots.filesBetween(workspace, mark, await snapshots.mark(workspace)),
    diff: (...files: string[]) => snapshots.diffOf(workspace, [{ from: mark, files }]),
  };
}

const contentsOf = (folder: string) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => [path, fs.readFileSync(path, 'base64')]);

test('new, edited, deleted and renamed files are recorded, and the git directory is untouched', async () => {
  const repo = Repository.create({ a: '1', b: '2', c: 'moves\n', '.gitignore': 'out\n' });
  repo.write({ staged: 's', dirty: 'before the task' }).git('add', 'staged');
  const before = contentsOf(repo.path('.git'));
  const since = await watch(repo.root);
  assert.deepEqual(await since.files(), []);
  repo.write({ a: 'edited', 'new/file': 'n', out: 'ignored' });
  fs.rmSync(repo.path('b'));
  fs.renameSync(repo.path('c'), repo.path('d'));
  assert.deepEqual(await since.files(), ['a', 'b', 'c', 'd', 'new/file']);
  const diff = await since.diff('a', 'c', 'd');
  assert.match(diff, /\+edited.*rename from c\nrename to d/s);
  assert.doesNotMatch(diff, /new\/file/);
  assert.equal(await since.diff(), '');
  assert.deepEqual(contentsOf(repo.path('.git')), before);
});

test('work that the task commits still counts, and the mark keeps the commit from before', async () => {
  const repo = Repository.create({ a: '1' });
  const first = repo.git('rev-parse', 'HEAD');
  const since = await watch(repo.root);
  repo.commit({ a: '2' });
  assert.deepEqual(await since.files(), ['a']);
  assert.equal(readMark(since.mark).commit, first);
});

test('a repository with no commit is tracked, in either object format', async () => {
  for (const format of ['sha1', 'sha256']) {
    const repo = Repository.create(undefined, `--object-format=${format}`).write({ old: 'o' });
    const since = await watch(repo.root);
    repo.write({ fresh: 'f' });
    assert.deepEqual(await since.files(), ['fresh']);
  }
});

test('a workspace inside a repository sees its own files, by its own paths', async () => {
  const repo = Repository.create({ 'pkg/a': '1', other: '1' });
  const since = await watch(repo.path('pkg'));
  repo.write({ 'pkg/a': '2', other: '2' });
  assert.deepEqual(await since.files(), ['a']);
  assert.match(await since.diff('a'), /^diff --git a\/pkg\/a/);
});

test('a linked worktree is tracked apart from the main one', async () => {
  const repo = Repository.create({ a: '1', b: '1' });
  const linked = new Repository(join(scratch('linked'), 'tree'));
  repo.git('worktree', 'add', '--quiet', linked.root);
  const since = await watch(linked.root);
  repo.write({ a: '2' });
  linked.write({ b: '2' });
  assert.deepEqual(await since.files(), ['b']);
});

test("a submodule's new commit is recorded, without running its config", async () => {
  const repo = Repository.create({ a: '1' });
  const source = Repository.create({ inner: '1' });
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', source.root, 'sub');
  repo.commit();
  const since = await watch(repo.root);
  const sub = new Repository(repo.path('sub'));
  sub.commit({ inner: '2' });
  repo.git('init', '--quiet', 'nested');
  const hasRun = sub.write({ inner: '3' }).tripwire();
  assert.deepEqual(await since.files(), ['sub']);
  assert.equal(hasRun(), false);
});

test("nothing named in the repository's config runs, and the config cannot move the work tree", async () => {
  const repo = Repository.create({ a: '1\n' });
  const since = await watch(repo.root);
  const hasRun = repo.tripwire();
  repo.git('config', 'core.worktree', Repository.create({ elsewhere: 'x' }).root);
  repo.write({ a: '2\n' });
  assert.deepEqual(await since.files(), ['.gitattributes', 'a']);
  assert.match(await since.diff('a'), /-1\n\+2/);
  assert.equal(hasRun(), false);
});

test('a change cannot hide its text by calling it binary', async () => {
  const repo = Repository.create({ a: '1\n' });
  const since = await watch(repo.root);
  repo.write({ a: 'visible\n', '.gitattributes': '* binary\n' });
  assert.match(await since.diff('a'), /\+visible/);
});

test('odd file names are recorded as they are', async () => {
  const repo = Repository.create({ plain: '1' });
  const since = await watch(repo.root);
  const names = [' lead ', '"q"', '*', '--all', ':(top)x', 'a\\b', 'line\nbreak', '文件.txt'];
  repo.write(Object.fromEntries(names.map((name, index) => [name, `text ${index}\n`])));
  assert.deepEqual(await since.files(), names);
  for (const [index, name] of names.entries())
    assert.deepEqual((await since.diff(name)).match(/\+text \d/g), [`+text ${index}`]);
});

test('a name that is not UTF-8 is still noticed', {
  skip: process.platform !== 'linux',
}, async () => {
  const repo = Repository.create({ plain: '1' });
  const since = await watch(repo.root);
  fs.writeFileSync(Buffer.concat([Buffer.from(repo.path('caf')), Buffer.from([0xe9])]), 'x');
  assert.deepEqual(await since.files(), ['caf\uFFFD']);
});

test('an edit of the same size in the same second as the index is seen', async () => {
  const repo = Repository.create();
  repo.git('config', 'core.trustctime', 'false');
  const instant = new Date(Math.floor(Date.now() / 1000) * 1000);
  const stamp = (file: string) => fs.utimesSync(repo.path(file), instant, instant);
  repo.write({ a: 'one' });
  stamp('a');
  repo.commit();
  stamp('.git/index');
  const since = await watch(repo.root);
  repo.write({ a: 'two' });
  stamp('a');
  assert.deepEqual(await since.files(), ['a']);
});

test('files, folders and links may replace each other', async () => {
  const repo = Repository.create({ file: '1', 'dir/x': '1', 'linked/x': '1', 'to/x': '2', t: '1' });
  const since = await watch(repo.root);
  for (const path of ['file', 'dir', 'linked', 't'])
    fs.rmSync(repo.path(path), { recursive: true });
  repo.write({ 'file/x': '1', dir: '1', z: 'last\n' });
  fs.symlinkSync('to', repo.path('linked'));
  fs.symlinkSync('z', repo.path('t'));
  const files = await since.files();
  assert.deepEqual(files, ['dir', 'dir/x', 'file', 'file/x', 'linked', 'linked/x', 't', 'z']);
  assert.match(await since.diff('t', 'z'), /new file mode 120000.*\+last/s);
});

test('a split index, a sparse checkout and a merge in conflict are all tracked', async () => {
  const preparations = [
    (repo) => repo.git('update-index', '--split-index'),
    (repo) => repo.git('sparse-checkout', 'set', '--sparse-index', 'kept'),
    (repo) => {
      repo.branch('side').commit({ c: 'side' });
      repo.git('checkout', '--quiet', 'main');
      repo.commit({ c: 'main' });
      assert.throws(() => repo.git('merge', 'side'));
    },
  ];
  for (const prepare of preparations) {
    const repo = Repository.create({ a: '1', c: '1', 'kept/b': '1', 'left/b': '1' });
    prepare(repo);
    const since = await watch(repo.root);
    repo.write({ a: '22' });
    assert.deepEqual(await since.files(), ['a']);
  }
});

test("the repository's line-end, mode and exclude settings are respected", async () => {
  const repo = Repository.create({ a: 'x\n', b: 'x\n' });
  repo.git('config', 'core.autocrlf', 'true');
  repo.git('config', 'core.fileMode', 'false');
  const since = await watch(repo.root);
  repo.write({ a: 'x\r\n', local: 'x', '.git/info/exclude': 'local\n' });
  fs.chmodSync(repo.path('b'), 0o755);
  assert.deepEqual(await since.files(), []);
});

test('several hosts may mark a new workspace at once', async () => {
  const [repo, home] = [Repository.create({ a: '1' }), scratch('snapshots')];
  const all = await Promise.all([1, 2, 3, 4].map(() => watch(repo.root, home)));
  assert.equal(new Set(all.map(({ mark }) => mark)).size, 1);
  assert.equal(fs.readdirSync(home).length, 1);
});

test('outside git nothing is recorded, and a broken repository gives a warning', async () => {
  const warnings: string[] = [];
  const snapshots = new Snapshots(
    scratch('snapshots'),
    new Warnings((text) => warnings.push(text)),
  );
  assert.equal(await snapshots.mark(scratch('plain')), undefined);
  assert.deepEqual(warnings, []);
  const repo = Repository.create({ a: '1' }).write({ '.git/index': 'damaged' });
  assert.equal(await snapshots.mark(repo.root), undefined);
  assert.match(warnings[0], /are not recorded: git ls-files failed: .*index/s);
});

test('only idle private repositories are pruned, and tracking goes on afterwards', async () => {
  const [repo, home] = [Repository.create({ a: '1' }), scratch('snapshots')];
  const snapshots = new Snapshots(home, new Warnings(assert.fail));
  const mark = await snapshots.mark(repo.root);
  await snapshots.prune(Date.now() - 60_000);
  assert.equal(fs.readdirSync(home).length, 1);
  await snapshots.prune(Date.now() + 60_000);
  assert.deepEqual(fs.readdirSync(home), []);
  assert.equal(await snapshots.mark(repo.root), mark);
});

test('old snapshots go even while their workspace is in use', async () => {
  const [repo, home] = [Repository.create({ a: '1' }), scratch('snapshots')];
  const snapshots = new Snapshots(home, new Warnings(assert.fail));
  await snapshots.mark(repo.write({ draft: 'old' }).root);
  const objects = () =>
    contentsOf(home)
      .map(([path]) => path)
      .filter((path) => /[0-9a-f]{38}$/.test(path));
  const old = objects();
  for (const path of old) fs.utimesSync(path, 1, 1);
  const mark = await snapshots.mark(repo.write({ draft: 'new' }).root);
  await snapshots.prune(Date.now() - 60_000);
  assert.deepEqual(old.map(fs.existsSync), [false, false]);
  assert.match(
    await snapshots.diffOf(repo.write({ draft: 'newer' }).root, [{ from: mark, files: ['draft'] }]),
    /-new\n/,
  );
});

test('files outside the workspace are not copied into its snapshots', async () => {
  const repo = Repository.create({ 'pkg/a': '1' }).write({ 'downloads/film': 'large' });
  const { mark } = await watch(repo.path('pkg'));
  assert.equal(readMark(mark).tree, repo.git('rev-parse', 'HEAD^{tree}'));
});

test('a workspace that the repository above it ignores is outside git', async () => {
  const repo = Repository.create({ '.gitignore': 'projects/\n' }).write({ 'projects/x/a': '1' });
  assert.equal((await watch(repo.path('projects/x'))).mark, undefined);
  repo.git('add', '--force', 'projects/x/a');
  assert.ok((await watch(repo.path('projects/x'))).mark);
});
