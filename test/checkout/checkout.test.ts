import assert from 'node:assert/strict';
import fs from 'node:fs';
import { join, relative } from 'node:path';
import { test } from 'node:test';
import { NoCheckout } from '../../lib/checkout/fill/fitness.ts';
import { filesBetween } from '../../lib/git/changes.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository, script } from '../../testkit/repository.ts';
import { Machine, needs, shell, withSubmodule } from '../support/machine.ts';

const listing = (root: string) =>
  shell(root, 'find . -path ./.git -prune -o -print | LC_ALL=C sort').split('\n');

const refused = (reason: RegExp) => (error: unknown) =>
  error instanceof NoCheckout && reason.test(error.message);

function cloneOf(upstream: Repository, ...options: string[]): Repository {
  upstream.git('config', 'uploadpack.allowFilter', 'true');
  return Repository.clone(`file://${upstream.root}`, ...options);
}

test('a checkout holds uncommitted, untracked, force-added and ignored files, and no tool cache', async () => {
  const repo = Repository.create({ a: '1', gone: '1', '.gitignore': '.env\nout\ntarget\n' });
  repo.write({ a: '2', new: '3', '.env': '4', 'out/forced': '5', 'out/built': '6' });
  repo.write({ 'node_modules/x/i.js': '7', '__pycache__/a.pyc': '', 'target/CACHEDIR.TAG': '' });
  repo.git('add', '--force', 'out/forced');
  fs.rmSync(repo.path('gone'));
  const copy = await new Machine().checkOut(repo.root);
  assert.equal(copy.run('cat a new .env out/forced out/built node_modules/x/i.js'), '234567');
  assert.equal(copy.run('LC_ALL=C ls'), 'a\nnew\nnode_modules\nout');
  assert.equal(copy.run('echo >> out/forced; echo >> out/built; git status -s'), 'M out/forced');
});

const KINDS: Record<string, (upstream: Repository) => Repository> = {
  'a shallow clone': (upstream) => cloneOf(upstream, '--depth=1'),
  'a partial clone': (upstream) => cloneOf(upstream, '--filter=blob:none'),
  'a sparse clone without trees': (upstream) => {
    const clone = cloneOf(upstream, '--filter=tree:0', '--sparse');
    clone.git('sparse-checkout', 'set', '--sparse-index', 'src');
    return clone;
  },
  'a clone that borrows its objects': (upstream) => cloneOf(upstream, '--reference', upstream.root),
  'a linked worktree': (upstream) => {
    const linked = new Repository(join(scratch('linked'), 'tree'));
    upstream.git('worktree', 'add', '--quiet', linked.root);
    return linked;
  },
  'a repository with no commit': () => Repository.create().write({ 'src/a': 'two\n' }),
  'a sha256 repository': () => Repository.create({ 'src/a': 'two\n' }, '--object-format=sha256'),
};

for (const [kind, make] of Object.entries(KINDS)) {
  test(`in ${kind}, git works for the child and its change lands`, async () => {
    const upstream = Repository.create({ 'src/a': 'one\n', 'far/b': '1' });
    upstream.commit({ 'src/a': 'two\n' });
    const repo = make(upstream).write({ mine: 'uncommitted' });
    const state = repo.state;
    const copy = await new Machine().checkOut(repo.root);
    assert.deepEqual(listing(copy.root), listing(repo.root));
    const work = 'echo three > src/a; git status -s; git stash -q; cat src/a; git stash pop -q';
    assert.equal(
      copy.run(`${work}; git commit -qam Own; git log --format=%s | head -n 2`),
      'M src/a\ntwo\nOwn\nUncommitted changes in the workspace',
    );
    await copy.land();
    assert.deepEqual([repo.read('src/a'), repo.state], ['three\n', state]);
  });
}

test('edits in a submodule and in a nested repository land, and their git stays as it was', async () => {
  const { repo, sub } = withSubmodule({ a: '1' }, { inner: '1\n' });
  repo.git('init', '--quiet', 'nested');
  repo.write({ 'nested/file': '1\n' });
  const state = sub.state;
  await new Machine().does(repo.root, 'echo 2 | tee -a sub/inner nested/file sub/new');
  assert.deepEqual(
    ['sub/inner', 'nested/file', 'sub/new'].map((file) => repo.read(file)),
    ['1\n2\n', '1\n2\n', '2\n'],
  );
  assert.deepEqual(sub.state, state);
});

test('line endings stay as they are on disk, whatever autocrlf and the attributes say', async () => {
  const repo = Repository.create({ '.gitattributes': '*.bat eol=crlf\n*.sh eol=lf\n' });
  repo.git('config', 'core.autocrlf', 'true');
  repo.commit({ 'a.bat': '1\n', 'b.sh': '1\r\n', c: '1\r\n2\n' });
  const copy = await new Machine().checkOut(repo.root);
  const contents = (each: Repository) => ['a.bat', 'b.sh', 'c'].map((file) => each.read(file));
  assert.deepEqual([contents(copy), copy.run('git status -s')], [contents(repo), '']);
  copy.run("printf '3\\r\\n' | tee -a a.bat b.sh c; git stash -q; git stash pop -q");
  await copy.land();
  assert.deepEqual(contents(repo), ['1\n3\r\n', '1\r\n3\r\n', '1\r\n2\n3\r\n']);
});

test('a script can be run in a checkout though git is set to ignore modes', async () => {
  const [repo, machine] = [Repository.create(), new Machine()];
  repo.git('config', 'core.fileMode', 'false');
  script(repo.root, 'run', 'echo 1');
  const first = await machine.checkOut(repo.root);
  assert.equal(first.run('./run; git status -s'), '1');
  await machine.giveBack(first);
  script(repo.root, 'run', 'echo 22');
  assert.equal((await machine.checkOut(repo.root)).run('./run'), '22');
});

test('odd names reach a checkout, ignored or not, and those that git sees come back', async () => {
  const names = [
    ' lead ',
    '"q"',
    '*',
    '--all',
    ':(top)x',
    'a\\b',
    'line\nbreak',
    '文件',
    '..x',
    'git~1',
  ];
  const files = (text: string) =>
    Object.fromEntries(
      names.flatMap((name) => [
        [name, text],
        [`out/${name}`, text],
      ]),
    );
  const repo = Repository.create({ '.gitignore': 'out\n' }).write(files('old'));
  const copy = await new Machine().checkOut(repo.root);
  assert.deepEqual(listing(copy.root), listing(repo.root));
  await copy.write(files('newer')).land();
  for (const name of names)
    assert.deepEqual([repo.read(name), repo.read(`out/${name}`)], ['newer', 'old'], name);
});

test("ignored links lead to the checkout's files, however they were spelled", async () => {
  const repo = Repository.create({ '.gitignore': 'deps\n', 'lib/a': 'user', '..lib/a': 'user' });
  const outside = writeFiles(scratch('outside'), { 'lib/a': 'outside' });
  fs.symlinkSync(repo.root, join(outside, 'alias'));
  fs.mkdirSync(repo.path('deps'));
  const targets = [
    '../lib',
    '../..lib',
    repo.path('lib'),
    join(outside, 'alias/lib'),
    `${relative(repo.path('deps'), outside)}/..${repo.root.slice(repo.root.lastIndexOf('/'))}/lib`,
    relative(repo.path('deps'), join(outside, 'lib')),
  ];
  for (const [index, target] of targets.entries())
    fs.symlinkSync(target, repo.path(`deps/${index}`));
  const copy = (await new Machine().checkOut(repo.root)).write({
    'lib/a': 'own',
    '..lib/a': 'own',
  });
  assert.deepEqual(
    targets.map((_, index) => copy.read(`deps/${index}/a`)),
    ['own', 'own', 'own', 'own', 'own', 'outside'],
  );
});

test("writing to a checkout's dependencies leaves the user's, and their package store, alone", async () => {
  const store = writeFiles(scratch('store'), { file: 'stored' });
  const repo = Repository.create({ a: '1' }).write({ 'node_modules/x/other': 'kept' });
  fs.linkSync(join(store, 'file'), repo.path('node_modules/x/file'));
  const machine = new Machine();
  const copy = await machine.checkOut(repo.root);
  copy.run('echo patched >> node_modules/x/file; git clean -xfdq');
  await machine.giveBack(copy);
  assert.equal(shell(repo.root, 'cat node_modules/x/*'), 'storedkept');
  await machine.does(repo.root, 'printf patched > node_modules/x/file');
  assert.equal(shell(repo.root, `cat node_modules/x/file '${store}/file'`), 'storedstored');
});

test("links that a child leaves never lead the plugin to change the user's files", async () => {
  const repo = Repository.create({ '.gitignore': 'out\n', 'src/a.py': '1' });
  repo.write({
    'out/deep/b.py': '1',
    'src/__pycache__/a.pyc': '',
    'out/deep/__pycache__/b.pyc': '',
  });
  fs.mkdirSync(repo.path('out/empty'));
  const machine = new Machine();
  const fingerprint = () =>
    shell(repo.root, 'find . | sort; find . -type f -exec cksum {} + | sort');
  await machine.mark(repo.root);
  const before = fingerprint();
  for (const paths of [
    ['src', 'out', '.git'],
    ['out/deep', '.git/objects', '.git/info', '.git/index', '.git/HEAD'],
  ]) {
    const copy = await machine.checkOut(repo.root);
    const plant = () => {
      for (const path of paths) copy.run(`rm -rf ${path}; ln -s '${repo.path(path)}' ${path}`);
    };
    plant();
    const [tree] = copy.base.split('@');
    await copy.lease.checkout.show(tree, { signal: new AbortController().signal });
    await copy.lease.checkout.setGitState({ base: copy.base, shown: tree });
    assert.equal(fingerprint(), before);
    await machine.giveBack(copy);
    const next = await machine.checkOut(repo.root);
    for (const path of paths) next.run(`rm -rf ${path}; ln -s '${repo.path(path)}' ${path}`);
    await machine.giveBack(next);
    assert.equal(fingerprint(), before);
  }
});

test("a reused checkout holds nothing of its earlier task, and the user's ignored files as they are now", async () => {
  const repo = Repository.create({
    '.gitignore': 'out\n.env\n',
    'src/a': '1',
    'src/b': '1',
    same: '1',
  });
  repo.write({ '.env': 'old', 'out/edited': 'user', 'out/dropped': '1', 'out/deleted': 'user' });
  const machine = new Machine();
  const first = await machine.checkOut(repo.root);
  const { ino } = fs.statSync(first.path('same'));
  first.run(
    'echo task | tee src/a new out/edited out/own; rm out/deleted; git stash -q; git tag own; echo 2 > src/a; ' +
      'mkdir -p hollow/deep pkg/__pycache__; touch pkg/__pycache__/m.pyc; mkfifo pipe; chmod 400 src/b; ' +
      'git init -q src; git init -q cloned; git init -q out/cloned; echo new >> .gitignore',
  );
  await machine.giveBack(first);
  repo.write({ '.env': 'new', 'out/added': '1' });
  fs.rmSync(repo.path('out/dropped'));
  const second = await machine.checkOut(repo.root);
  assert.equal(fs.statSync(second.path('same')).ino, ino);
  assert.deepEqual(listing(second.root), listing(repo.root));
  assert.equal(second.run('cat src/a .env out/edited out/deleted'), '1newuseruser');
  assert.equal(second.run('git stash list; git tag; git status -s'), '');
  assert.equal(fs.statSync(second.path('src/b')).mode & 0o600, 0o600);
  assert.equal(await second.snapshot(), second.base.split('@')[0]);
  assert.deepEqual((await second.lease.checkout.leftBehind()).files, []);
});

test('files, folders and links may have replaced each other since a spare was used', async () => {
  const repo = Repository.create({ file: '1', 'dir/x': '1', 'linked/x': '1', 'to/x': '2' });
  fs.symlinkSync('to', repo.path('link'));
  const machine = new Machine();
  await machine.giveBack(await machine.checkOut(repo.root));
  shell(repo.root, 'rm -r file dir linked link; ln -s to linked');
  const copy = await machine.checkOut(repo.write({ 'file/x': '3', dir: '4', 'link/x': '5' }).root);
  assert.deepEqual(listing(copy.root), listing(repo.root));
  assert.equal(copy.run('cat linked/x file/x dir link/x; git diff-index HEAD'), '2345');
});

test('a spare whose snapshot has been pruned is filled anew', async () => {
  const [repo, machine] = [Repository.create({ a: '1' }), new Machine()];
  repo.write({ draft: 'old', 'node_modules/x': 'dependency' });
  await machine.giveBack(await machine.checkOut(repo.root));
  await machine.repositories.prune(Date.now() + 60_000);
  const copy = await machine.checkOut(repo.write({ draft: 'new' }).root);
  assert.equal(copy.run('cat draft node_modules/x'), 'newdependency');
});

test('a project that is too large for a checkout says so, also once it has a spare', async () => {
  const [repo, machine] = [Repository.create({ '.gitignore': 'data\n' }), new Machine()];
  await machine.giveBack(await machine.checkOut(repo.root));
  fs.truncateSync(repo.write({ data: '' }).path('data'), 11 * 2 ** 30);
  for (const each of [machine, new Machine()])
    await assert.rejects(
      each.checkOut(repo.root),
      refused(/take 11.0 GB, over the limit of 10 GB/),
    );
});

test('a link in git that leaves the project, or comes back by its full path, works in any checkout', async () => {
  const outside = writeFiles(scratch('outside'), { a: 'shared' });
  const [repo, machine] = [Repository.create({ 'lib/a': 'user' }), new Machine()];
  await machine.giveBack(await machine.checkOut(repo.root));
  const links = { back: repo.path('lib'), beside: relative(repo.root, outside), gone: '../gone' };
  for (const [name, target] of Object.entries(links)) fs.symlinkSync(target, repo.path(name));
  repo.commit();
  for (const each of [machine, machine, new Machine()]) {
    const copy = await each.checkOut(repo.root);
    const commands = 'printf own > back/a; git stash -q; git stash pop -q; git status -s';
    assert.equal(copy.run(`${commands}; cat beside/a lib/a`), 'M lib/a\nsharedown');
    const trees = [copy.base, await copy.snapshot()];
    assert.deepEqual(await filesBetween(await each.open(repo.root), repo.root, trees), ['lib/a']);
    await each.giveBack(copy);
  }
  await machine.does(repo.root, 'ln -sfn lib beside');
  assert.deepEqual([repo.git('status', '-s'), repo.read('beside/a')], ['M beside', 'user']);
});

test(
  'files under LFS are whole in a checkout, and land whole',
  needs('git-lfs', 'version'),
  async () => {
    const repo = Repository.create();
    repo.git('lfs', 'install', '--local');
    repo.git('lfs', 'track', '*.bin');
    repo.commit({ 'a.bin': 'content\n' });
    await new Machine().does(repo.root, 'echo more >> a.bin; git stash -q; git stash pop -q');
    assert.deepEqual(
      [repo.read('a.bin'), repo.git('status', '-s')],
      ['content\nmore\n', 'M a.bin'],
    );
  },
);
