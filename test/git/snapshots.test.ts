import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { changesOf, filesBetween, patchOf } from '../../lib/git/changes.ts';
import { targetAt } from '../../lib/git/head.ts';
import { readMark } from '../../lib/git/marks.ts';
import { gitText } from '../../lib/git/run.ts';
import { userFolder } from '../../lib/git/snapshots/user-tree.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository, script } from '../../testkit/repository.ts';
import { until } from '../../testkit/wait.ts';
import { Machine, withSubmodule } from '../support/machine.ts';

/** Marks the workspace, and returns ways to ask what has changed since. */
async function watch(workspace: string, machine = new Machine()) {
  const mark = await machine.mark(workspace);
  const open = () => machine.open(workspace);
  return {
    mark,
    files: async () => filesBetween(await open(), workspace, [mark, await machine.mark(workspace)]),
    async diff(...files: string[]) {
      const span = { from: mark, to: await machine.mark(workspace), files };
      return patchOf(await changesOf((await open()).shadow, workspace, [span]));
    },
  };
}

const objectsIn = ({ data }: Machine) =>
  contentsOf(data)
    .map(([path]) => path)
    .filter((path) => /[0-9a-f]{38}$/.test(path));

const contentsOf = (folder: string) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => join(entry.parentPath, entry.name))
    .map((path) => [path, fs.readFileSync(path, 'base64')]);

test('new, edited, deleted and renamed files are recorded, and only a lock is added to the git directory', async () => {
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
  fs.rmSync(repo.path('.git/dsh-sisyphus/lock'));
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

test('a workspace inside a repository names files by its own paths', async () => {
  const repo = Repository.create({ 'pkg/a': '1', other: '1' });
  const since = await watch(repo.path('pkg'));
  repo.write({ 'pkg/a': '2', other: '2' });
  assert.deepEqual(await since.files(), ['../other', 'a']);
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

test('edits in a submodule or a nested repository are recorded, without running its config', async () => {
  const { repo, sub } = withSubmodule({ a: '1' }, { inner: '1\n' });
  const since = await watch(repo.root);
  sub.commit({ inner: '2\n' });
  repo.git('init', '--quiet', 'empty');
  repo.git('init', '--quiet', 'nested');
  repo.write({ 'nested/file': 'n' });
  const hasRun = sub.write({ inner: '3\n' }).tripwire();
  assert.deepEqual(await since.files(), ['nested/file', 'sub/.gitattributes', 'sub/inner']);
  assert.match(await since.diff('sub/inner'), /\n-1\n\+3\n$/);
  assert.equal(hasRun(), false);
});

test('a file that a submodule tracks is recorded, though a pattern of either repository ignores it', async () => {
  const { repo, sub } = withSubmodule(
    { '.gitignore': 'build\n' },
    { 'build/a': '1', 'b.gen': '1' },
  );
  sub.commit({ '.gitignore': '*.gen\n' });
  const since = await watch(repo.root);
  sub.write({ 'build/a': '2', 'b.gen': '2', 'c.gen': 'ignored' });
  assert.deepEqual(await since.files(), ['sub/b.gen', 'sub/build/a']);
});

test('an ignored file counts for as long as the user has it in git, even after it was gone', async () => {
  const repo = Repository.create({ '.gitignore': 'dist\n' }).write({
    'dist/a': '1',
    'dist/b': '1',
  });
  const since = await watch(repo.root);
  repo.git('add', '--force', 'dist/a');
  assert.deepEqual(await since.files(), ['dist/a']);
  fs.rmSync(repo.path('dist'), { recursive: true });
  assert.deepEqual(await since.files(), []);
  repo.write({ 'dist/a': '2', 'dist/b': '2' });
  assert.deepEqual(await since.files(), ['dist/a']);
  repo.git('rm', '--cached', '--force', 'dist/a');
  assert.deepEqual(await since.files(), []);
});

test('an encrypted file is named and not shown, wherever the rule for it stands', async () => {
  const rule = 'secret* filter=git-crypt diff=git-crypt\n';
  const repo = Repository.create({ '.gitattributes': rule, secret: 'old\n', plain: '1\n' });
  const machine = new Machine();
  const from = await machine.mark(repo.root);
  const [{ shadow }, checkout] = [await machine.open(repo.root), await machine.checkOut(repo.root)];
  checkout.write({
    secret: 'new\n',
    'k/.gitattributes': '*.pem filter=git-crypt\n',
    'k/a.pem': 'key\n',
  });
  const span = { from, to: await checkout.snapshot(), files: ['k/a.pem', 'secret'] };
  fs.rmSync(repo.path('.gitattributes'));
  assert.equal(
    patchOf(await changesOf(shadow, repo.root, [span])),
    'diff --git a/k/a.pem b/k/a.pem\n(added; encrypted, so not shown)\n' +
      'diff --git a/secret b/secret\n(modified; encrypted, so not shown)\n',
  );
});

test('an untracked file is not read again until it changes', async () => {
  const [repo, machine] = [Repository.create({ a: '1' }), new Machine()];
  const secondOf = (ms: number) => Math.floor(ms / 1000);
  await until('a second to begin', () => Date.now() % 1000 < 300);
  await machine.mark(repo.write({ dump: 'large' }).root);
  const writtenIn = secondOf(fs.statSync(repo.path('dump')).mtimeMs);
  await until('that second to pass', () => secondOf(Date.now() - 100) > writtenIn);
  await machine.mark(repo.root);
  // Git runs a clean filter on each file that it reads, so one shows which files the next snapshot would.
  const { shadow, raw } = await machine.open(repo.root);
  const { env, cwd } = userFolder(shadow, raw, '.');
  const log = join(scratch('log'), 'read');
  fs.writeFileSync(join(env.GIT_DIR, 'info/attributes'), '* filter=spy\n');
  const config = { 'filter.spy.clean': `echo %f >> '${log}'; cat` };
  await gitText(['diff-files'], { cwd, env, config });
  assert.equal(fs.existsSync(log), false);
});

test("a snapshot stays whole when the user's git drops an object that both had", async () => {
  const repo = Repository.create({ a: '1' }).write({ draft: 'staged once\n' });
  repo.git('add', 'draft');
  const machine = new Machine();
  await machine.mark(repo.root);
  repo.git('reset', '--quiet');
  repo.git('gc', '--quiet', '--prune=now');
  assert.equal((await machine.checkOut(repo.root)).read('draft'), 'staged once\n');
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

test('an edit is seen though a file monitor has missed it', async () => {
  const repo = Repository.create({ a: '1', b: '1' });
  repo.git('config', 'core.fsmonitor', script(scratch('monitor'), 'deaf', "printf 'token\\0'"));
  repo.git('update-index', '--fsmonitor', '--untracked-cache');
  repo.git('status');
  const since = await watch(repo.root);
  repo.write({ a: 'edited', new: 'n' });
  assert.deepEqual(await since.files(), ['a', 'new']);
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

test("the repository's mode and exclude settings are respected, and line ends are taken as they are", async () => {
  const repo = Repository.create({ a: 'x\n', b: 'x\n' });
  repo.git('config', 'core.autocrlf', 'true');
  repo.git('config', 'core.fileMode', 'false');
  const since = await watch(repo.root);
  repo.write({ a: 'x\r\n', local: 'x', '.git/info/exclude': 'local\n' });
  fs.chmodSync(repo.path('b'), 0o755);
  assert.deepEqual(await since.files(), ['a']);
});

test('several hosts may mark a new workspace at once', async () => {
  const [repo, data] = [Repository.create({ a: '1' }), scratch('data')];
  const all = await Promise.all([1, 2, 3, 4].map(() => new Machine(data).mark(repo.root)));
  assert.equal(new Set(all).size, 1);
  assert.equal(fs.readdirSync(join(data, 'snapshots')).length, 1);
});

test('outside git nothing is recorded, and a broken repository names its fault', async () => {
  const machine = new Machine();
  assert.equal(await machine.repositories.open(scratch('plain')), undefined);
  const repo = Repository.create({ a: '1' }).write({ '.git/index': 'damaged' });
  await assert.rejects(machine.mark(repo.root), /git ls-files failed: .*index/s);
});

test('only idle private repositories are pruned, and tracking goes on afterwards', async () => {
  const [repo, machine] = [Repository.create({ a: '1' }), new Machine()];
  const home = join(machine.data, 'snapshots');
  const mark = await machine.mark(repo.root);
  const usedAt = () => fs.readdirSync(home).map((name) => fs.statSync(join(home, name)).mtimeMs);
  const before = usedAt();
  await machine.repositories.prune(Date.now() - 60_000);
  assert.deepEqual([usedAt(), before.length], [before, 1]);
  await machine.repositories.prune(Date.now() + 60_000);
  assert.deepEqual(fs.readdirSync(home), []);
  assert.equal(await machine.mark(repo.root), mark);
});

test('old snapshots go even while their workspace is in use, and what it still holds stays', async () => {
  const [repo, machine] = [Repository.create(), new Machine()];
  await machine.mark(repo.write({ draft: 'old' }).root);
  const old = objectsIn(machine);
  const since = await watch(repo.write({ draft: 'new' }).root, machine);
  for (const path of objectsIn(machine)) fs.utimesSync(path, 1, 1);
  await machine.repositories.prune(Date.now() - 60_000);
  assert.deepEqual(old.map(fs.existsSync), [false, false]);
  repo.write({ draft: 'newer' });
  assert.match(await since.diff('draft'), /-new\n/);
});

test('the version that a change replaced lasts a full term from then, however old it was', async () => {
  const [repo, machine] = [Repository.create({ a: '1' }).write({ draft: 'old\n' }), new Machine()];
  const since = await watch(repo.root, machine);
  const written = new Date(Date.now() - 600_000);
  for (const path of objectsIn(machine)) fs.utimesSync(path, written, written);
  await machine.repositories.prune(Date.now() - 900_000);
  await machine.mark(repo.write({ draft: 'new\n' }).root);
  await machine.repositories.prune(Date.now() - 300_000);
  assert.match(await since.diff('draft'), /-old\n\+new/);
});

test('pruning goes on after a repository has been deleted', async () => {
  const [repo, machine] = [Repository.create({ 'src/a': '1' }).write({ b: '2' }), new Machine()];
  await machine.mark(repo.root);
  fs.rmSync(repo.root, { recursive: true });
  await assert.doesNotReject(machine.repositories.prune(Date.now() - 60_000));
});

test("of a repository that holds the plugin's data, only the workspace is copied into snapshots", async () => {
  const repo = Repository.create({ 'pkg/a': '1' }).write({ 'downloads/film': 'large' });
  const { tree } = readMark(await new Machine(repo.path('data')).mark(repo.path('pkg')));
  const names = ['ls-tree', '-r', '--name-only', tree];
  const { raw } = await new Machine(repo.path('data')).open(repo.path('pkg'));
  assert.equal(await gitText(names, raw), 'pkg/a');
});

test('a workspace that the repository above it ignores is outside git', async () => {
  const repo = Repository.create({ '.gitignore': 'projects/\n' }).write({ 'projects/x/a': '1' });
  const { repositories } = new Machine();
  assert.equal(await repositories.rootOf(repo.path('projects/x')), undefined);
  repo.git('add', '--force', 'projects/x/a');
  assert.equal(await repositories.rootOf(repo.path('projects/x')), repo.root);
});

test('a branch shows from the moment that it is made, moved, packed or deleted', async (t) => {
  const repo = Repository.create({ a: '' });
  repo.git('branch', 'team/old');
  const { shadow } = await new Machine().open(repo.root);
  // Only a list of refs that have long been at rest is kept.
  t.mock.timers.enable({ apis: ['Date'], now: Date.now() + 60_000 });
  const after = async (...args: string[]) => {
    await targetAt(shadow);
    repo.git(...args);
    return (await targetAt(shadow)).others;
  };
  assert.deepEqual(await after('branch', 'team/new'), ['team/new', 'team/old']);
  const unrelated = repo.git('commit-tree', '-m', 'Other', 'HEAD^{tree}').trim();
  assert.deepEqual(await after('branch', '--force', 'team/new', unrelated), ['team/old']);
  assert.deepEqual(await after('pack-refs', '--all'), ['team/old']);
  assert.equal(await after('branch', '-D', 'team/old'), undefined);
});
