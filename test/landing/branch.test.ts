import assert from 'node:assert/strict';
import { test } from 'node:test';
import { changesBetween } from '../../lib/git/diff.ts';
import { Entangled, makeBranch } from '../../lib/landing/branch.ts';
import { Repository } from '../../testkit/repository.ts';
import { Machine, needs, shell, withSubmodule } from '../support/machine.ts';

const LIST = 'one\ntwo\nthree\nfour\nfive\nsix\n';
const crlf = (text: string) => text.replaceAll('\n', '\r\n');
/** As `sed -i`, which differs between systems. */
const edit = (file: string, script: string) => `sed '${script}' ${file} > .t; mv .t ${file}`;

/** Lands each command as a task, and makes the branch `kept` of them. */
async function keep(repo: Repository, ...commands: string[]) {
  const machine = new Machine();
  const work = [];
  for (const message of commands)
    work.push({ message, changes: [await machine.does(repo.root, message)] });
  const [index, branch] = repo.state;
  const made = await makeBranch(await machine.open(repo.root), 'kept', work);
  assert.deepEqual(repo.state.slice(0, 2), [index, branch]);
  return made;
}

const stored = (repo: Repository, file: string) =>
  JSON.parse(
    shell(
      repo.root,
      `git cat-file blob 'kept:${file}' | node -p 'JSON.stringify(fs.readFileSync(0, "latin1"))'`,
    ),
  );

test("renames, modes, links and deletions are committed, without the user's edits of the same files", async () => {
  const repo = Repository.create({ list: LIST, moved: `${LIST}!\n`, run: 'x\n', gone: 'y\n' });
  repo.write({ list: LIST.replace('six', 'mine'), moved: `${LIST}mine\n`, untracked: '' });
  await keep(
    repo,
    edit('list', 's/one/ONE/'),
    'mv moved there; chmod +x run; rm gone; ln -s list link',
  );
  assert.equal(
    repo.git('ls-tree', '--format=%(objectmode) %(path)', 'kept'),
    '120000 link\n100644 list\n100755 run\n100644 there',
  );
  assert.deepEqual(
    [stored(repo, 'list'), stored(repo, 'there')],
    [LIST.replace('one', 'ONE'), `${LIST}!\n`],
  );
  assert.equal(repo.git('rev-list', '--count', 'main..kept'), '2');
  repo.git('fsck', '--strict');
});

test('line endings are committed as git add would, also in a file that was committed with CRLF', async () => {
  const repo = Repository.create({ legacy: crlf(LIST), normal: LIST });
  repo.git('config', 'core.autocrlf', 'true');
  repo.write({
    normal: crlf(LIST.replace('six', 'mine')),
    legacy: crlf(LIST.replace('six', 'mine')),
  });
  await keep(
    repo,
    `${edit('legacy', 's/one/1/')}; ${edit('normal', 's/one/1/')}; printf 'n\\r\\n' > new`,
  );
  const edited = LIST.replace('one', '1');
  assert.deepEqual(
    ['legacy', 'normal', 'new'].map((file) => stored(repo, file)),
    [crlf(edited), edited, 'n\n'],
  );
});

test('with no commit yet the branch begins a history, and HEAD stays unborn', async () => {
  const repo = Repository.create().write({ mine: '' });
  await keep(repo, 'echo 1 > a', 'echo 2 >> a');
  assert.equal(
    repo.git('log', '--format=%s', '--name-only', 'kept'),
    'echo 2 >> a\n\na\necho 1 > a\n\na',
  );
  assert.equal(repo.git('for-each-ref', '--format=%(refname)'), 'refs/heads/kept');
});

test("a change that builds on the user's uncommitted lines makes no branch, and names the file", async () => {
  const repo = Repository.create({ list: LIST }).write({ list: LIST.replace('one', 'mine') });
  await assert.rejects(
    keep(repo, 'touch fine', edit('list', 's/mine/ours/')),
    new Entangled(1, ['list']),
  );
  assert.equal(repo.git('branch', '--list', 'kept'), '');
});

test('files in submodules and nested repositories are left out, and named', async () => {
  const { repo } = withSubmodule({ a: '1' }, { inner: '1' });
  repo.git('init', '--quiet', 'nested');
  const { leftOut } = await keep(
    repo.write({ 'nested/old': '1' }),
    'echo 2 | tee a sub/inner nested/old nested/new',
  );
  assert.deepEqual(leftOut, ['nested/new', 'nested/old', 'sub/inner']);
  assert.equal(repo.git('diff', '--name-only', 'main', 'kept'), 'a');
});

test('in a sparse, partial and shallow clone the branch keeps the files that are not checked out', async () => {
  const upstream = Repository.create({ 'src/a': '0\n', 'far/b': '1\n' });
  upstream.commit({ 'src/a': '1\n' });
  upstream.git('config', 'uploadpack.allowFilter', 'true');
  const repo = Repository.clone(
    `file://${upstream.root}`,
    '--depth=1',
    '--filter=blob:none',
    '--sparse',
  );
  repo.git('sparse-checkout', 'set', 'src');
  await keep(repo, 'echo 2 > src/a');
  assert.equal(repo.git('diff', '--name-status', 'main', 'kept'), 'M\tsrc/a');
});

test('a name that git cannot take is refused, saying why', async () => {
  const repo = Repository.create({ a: '1' });
  repo.git('branch', 'team/x');
  const repository = await new Machine().open(repo.root);
  for (const name of ['a b', '-f', 'HEAD', 'a..b', 'a//b', ''])
    await assert.rejects(makeBranch(repository, name, []), /no branch name that git accepts/);
  await assert.rejects(makeBranch(repository, 'main', []), /"main" exists/);
  await assert.rejects(makeBranch(repository, 'main/x', []), /beside the branch "main"/);
  await assert.rejects(makeBranch(repository, 'team', []), /beside the branch "team\/x"/);
});

test(
  'a file under LFS is committed as a pointer, whose content LFS has',
  needs('git-lfs', 'version'),
  async () => {
    const repo = Repository.create();
    repo.git('lfs', 'install', '--local');
    repo.git('lfs', 'track', '*.bin');
    repo.commit({ 'a.bin': 'old\n' });
    await keep(repo, 'echo new | tee a.bin b.bin');
    for (const file of ['a.bin', 'b.bin']) {
      assert.match(stored(repo, file), /^version https:\/\/git-lfs/);
      assert.equal(repo.git('cat-file', '--filters', `kept:${file}`), 'new');
    }
  },
);

test(
  "under git-crypt neither a diff nor the user's repository gets plain text",
  needs('git-crypt', '--version'),
  async () => {
    const repo = Repository.create({ '.gitattributes': '*.key filter=git-crypt diff=git-crypt\n' });
    shell(repo.root, 'git-crypt init');
    repo.commit({ 'a.key': 'hunter1\n' });
    const machine = new Machine();
    const trees = await machine.does(repo.root, 'echo hunter2 | tee -a a.key b.key');
    const repository = await machine.open(repo.root);
    assert.doesNotMatch(
      JSON.stringify(await changesBetween(repository.shadow.options, trees)),
      /hunter/,
    );
    await makeBranch(repository, 'kept', [{ message: 'Keys', changes: [trees] }]);
    assert.doesNotMatch(repo.git('cat-file', '--batch-all-objects', '--batch'), /hunter/);
    assert.equal(repo.git('cat-file', '--filters', 'kept:a.key'), 'hunter1\nhunter2');
  },
);

test('a secret is not committed where its filter is not set up', async () => {
  const repo = Repository.create({ '.gitattributes': '*.key filter=git-crypt\n' });
  await assert.rejects(
    keep(repo, 'echo hunter2 > a.key'),
    /"a.key" is to be encrypted, but git would store it as plain text/,
  );
  assert.doesNotMatch(repo.git('cat-file', '--batch-all-objects', '--batch'), /hunter/);
});
