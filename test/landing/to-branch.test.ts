import assert from 'node:assert/strict';
import { type TestContext, test } from 'node:test';
import { userBranches } from '../../lib/app/branch.ts';
import { reviewHolds } from '../../lib/app/holds.ts';
import { undo } from '../../lib/app/undo.ts';
import { inEnglish } from '../../lib/contract/messages.ts';
import { findPlan } from '../../lib/plans/find.ts';
import { reportOn } from '../../lib/plans/report.ts';
import { startPlan } from '../../lib/plans/run.ts';
import { scratch } from '../../testkit/install.ts';
import { NEEDS_CONFIG_HOOKS, Repository, script } from '../../testkit/repository.ts';
import { until } from '../../testkit/wait.ts';
import { shell } from '../support/machine.ts';
import { realProject } from '../support/real-checks.ts';
import { Rig } from '../support/rig.ts';
import { exporting, modules, shop } from '../support/shop.ts';
import { folderOf, textsIn } from '../support/writers.ts';

const FIX = { branch: 'fix' };

async function project(
  t: TestContext,
  files: Record<string, string> = { list: 'base\n' },
  config = {},
) {
  const all = await realProject(t, files, config);
  const { repo, rig, parent } = all;
  repo.git('config', 'user.name', 'Ada');
  repo.git('config', 'user.email', 'ada@example.invalid');
  const board = () => rig.app.boards.held(parent.id);
  return {
    ...all,
    log: (branch = 'fix') => repo.git('log', '--format=%s', branch).split('\n'),
    undoes: (id: string) => undo(rig.app, board(), id, 'user').then(inEnglish),
    keeps: (...ids: string[]) => userBranches(rig.app, board(), 'kept', ids).then(inEnglish),
    hook: (name: string, body: string) => script(repo.path('.git/hooks'), name, body),
    /** Somebody else commits to the branch. */
    others(change: Record<string, string>) {
      const elsewhere = new Repository(scratch('work'));
      repo.git('worktree', 'add', '--quiet', elsewhere.root, 'fix');
      elsewhere.commit(change, 'Theirs');
      repo.git('worktree', 'remove', elsewhere.root);
    },
  };
}

test('a key from my .env is not committed, and a value that the branch has already is no secret', async (t) => {
  const [key, usual] = ['Zq81mKd02LpXw7Rt55', 'Dv44nBc19HsYe3Uo77'];
  const { repo, parent, does, keeps } = await project(t, {
    '.gitignore': '.env\n',
    example: usual,
  });
  repo.write({ '.env': `API_KEY=${key}\nDEV_TOKEN=${usual}\n` });
  await does('fine', { 'dev.js': usual }, FIX);
  await does('leaks', { 'config.js': `const key = '${key}';` }, FIX);
  assert.match(parent.task('leaks').reason, /config\.js would commit a secret/);
  await does('dumps', { 'dump.bin': `${'\0'.repeat(600_000)}${Buffer.from(key, 'utf16le')}` }, FIX);
  assert.match(parent.task('dumps').reason, /dump\.bin would commit a secret/);
  await does('uncommitted', { 'notes.txt': key }, {});
  await assert.rejects(keeps(), /notes\.txt would commit a secret/);
  assert.equal(repo.git('diff', '--name-only', 'HEAD', 'fix'), 'dev.js');
});

test('a task becomes one proven commit, in which my uncommitted edits play no part', async (t) => {
  const { repo, does, log } = await project(t, shop());
  repo.write({ 'a.js': exporting(7), staged: '' }).git('add', 'staged');
  const mine = repo.git('status', '--short');
  const task = await does('m', modules('m'), { ...FIX, prompt: 'Add m. It returns 1.' });
  assert.deepEqual(
    [task.proof, task.commit, task.landed],
    ['proven', repo.git('rev-parse', 'fix'), undefined],
  );
  assert.deepEqual([log(), repo.git('status', '--short')], [['Add m', 'Begin'], mine]);
  assert.equal(
    repo.git('show', '--name-only', '--format=%an %cn %(trailers:key=Proof)', 'fix'),
    'Ada Ada Proof: proven\n\n\nm.js\nm.test.js',
  );
  assert.equal((await does('bad', { 'm.js': exporting(2) }, FIX)).status, 'failed');
  assert.equal(log().length, 2);
  repo.git('fsck', '--strict');
});

test('dependants and readers see the branch, and a new branch of their own starts from it', async (t) => {
  const { repo, parent, works, log } = await project(t);
  await parent.dispatch('a', { agent: 'hermes', ...FIX });
  await parent.dispatch('b', { agent: 'hermes', after: ['a'], check: 'test -e a' });
  await parent.dispatch('c', { agent: 'hermes', after: ['b'], branch: 'more' });
  await parent.dispatch('read', { after: ['b'] });
  for (const id of ['a', 'b', 'c']) await works(id, { [id]: id });
  const reader = await parent.run('read');
  assert.deepEqual(textsIn(folderOf(reader), 'a', 'b', 'c'), ['a', 'b', undefined]);
  await reader.report();
  await parent.reaches('read', 'done');
  assert.deepEqual(
    [log(), log('more').length, repo.git('status', '--short')],
    [['Do b', 'Do a', 'Begin'], 4, ''],
  );
});

test('each item gets a branch of its own', async (t) => {
  const { repo, parent, works } = await project(t);
  await parent.dispatch('g', {
    agent: 'hermes',
    prompt: 'Do {item}',
    each: ['a b', 'src/c.js'],
    branch: 'fix/{item}',
  });
  for (const id of ['g/1', 'g/2']) await works(id, { list: `${id}\n` });
  assert.deepEqual(
    ['fix/a-b', 'fix/src-c.js'].map((name) => repo.git('show', `${name}:list`)),
    ['g/1', 'g/2'],
  );
});

test("a plan file's branch and check apply to the branch", async (t) => {
  const plan = 'branch: fix\ncheck: test -e x\ntasks: [{ id: x, agent: hermes, prompt: X }]';
  const { parent, works, rig, settled, log } = await project(t, {
    '.dsh/sisyphus/plans/p.yml': plan,
  });
  const call = await parent.call();
  await startPlan(call, findPlan(call, 'p'));
  await works('x', { x: '' });
  await settled();
  assert.deepEqual([reportOn(rig.app, parent.id).outcome, log()], ['done', ['X', 'Begin']]);
});

test('line endings are converted as git would', async (t) => {
  const { repo, parent } = await project(t, {
    '.gitattributes': '*.txt text eol=crlf\n',
    'a.txt': 'one\n',
  });
  repo.git('branch', 'fix');
  repo.git('rm', '--quiet', 'a.txt');
  await parent.dispatch('a', { agent: 'hermes', ...FIX });
  const run = await parent.run('a');
  assert.deepEqual(textsIn(folderOf(run), 'a.txt'), ['one\r\n']);
  await (await run.write({ 'a.txt': 'one\r\ntwo\r\n' })).report();
  await parent.reaches('a', 'done');
  assert.equal(repo.git('show', 'fix:a.txt'), 'one\ntwo');
});

test("others' commits survive a landing and an undo", async (t) => {
  const { repo, parent, does, works, others, log, undoes } = await project(t);
  await does('a', { a: '' }, FIX);
  await parent.dispatch('b', { agent: 'hermes', ...FIX });
  await until('b to begin', () => parent.started.includes('b'));
  others({ theirs: '' });
  await works('b', { b: '' });
  assert.deepEqual(log(), ['Do b', 'Theirs', 'Do a', 'Begin']);
  assert.match(await undoes('b'), /its commit is off the branch fix/);
  assert.match(await undoes('a'), /a new commit on fix/);
  assert.deepEqual(
    [log(), repo.git('ls-tree', '--name-only', 'fix')],
    [['Revert "Do a"', 'Theirs', 'Do a', 'Begin'], 'list\ntheirs'],
  );
});

test('a branch that is checked out is never moved', async (t) => {
  const { repo, rig, parent, does, log, undoes } = await project(t);
  await assert.rejects(parent.dispatch('x', { agent: 'hermes', branch: 'main' }), /is checked out/);
  await does('a', { a: '' }, FIX);
  await parent.dispatch('b', { agent: 'hermes', ...FIX });
  repo.git('switch', '--quiet', 'fix');
  await (await (await parent.run('b')).write({ b: '' })).report();
  await until(
    'the hold',
    () => rig.snapshot(parent.id).parents.parent.needs[0]?.hold.kind === 'checked_out',
  );
  await assert.rejects(undoes('a'), /is checked out/);
  assert.deepEqual([log().length, repo.git('status', '--short')], [2, '']);
  repo.git('switch', '--quiet', 'main');
  await reviewHolds(rig.app);
  await parent.reaches('b', 'done');
  assert.equal(log().length, 3);
});

test('a host that dies just after moving the branch commits once, and can undo it', async (t) => {
  const { repo, rig, parent, log } = await project(t);
  await parent.dispatch('a', { agent: 'hermes', ...FIX });
  const { boards } = rig.app;
  const record = boards.record.bind(boards);
  t.mock.method(boards, 'record', (id, command) =>
    repo.git('branch', '--list', 'fix') ? void rig.close() : record(id, command),
  );
  await (await (await parent.run('a')).write({ a: '' })).report();
  await until('the branch', () => !boards.held(parent.id));
  await rig.close();
  const reopened = await new Rig(t, {}, { home: rig.home }).open('parent', repo.root);
  assert.deepEqual(
    [(await reopened.reaches('a', 'done')).commit, log()],
    [repo.git('rev-parse', 'fix'), ['Do a', 'Begin']],
  );
});

test('a commit is signed where my config asks for it', async (t) => {
  const { repo, does } = await project(t);
  const signer = script(
    scratch('signer'),
    'sign',
    'cat >/dev/null; echo "\n[GNUPG:] SIG_CREATED " >&2; echo "-----BEGIN PGP SIGNATURE-----\nmade up\n-----END PGP SIGNATURE-----"',
  );
  repo.git('config', 'commit.gpgsign', 'true');
  repo.git('config', 'gpg.program', signer);
  await does('a', { a: '' }, FIX);
  assert.match(repo.git('cat-file', 'commit', 'fix'), /^gpgsig .*\n made up/m);
  repo.git('config', 'gpg.program', 'false');
  assert.match((await does('b', { b: '' }, FIX)).reason, /could not be committed to fix: .*sign/);
});

const FORMATTER =
  'for file in $(git diff --cached --name-only); do ! grep -q bad $file || { echo "$file is bad"; exit 1; }; sed -i "s/ *$//" $file; git add $file; done';

test('what a hook formats is checked and committed, and what it refuses goes back', async (t) => {
  const { repo, parent, does, works, hook } = await project(t, undefined, { maxRework: 1 });
  hook('pre-commit', FORMATTER);
  await does('a', { a: 'bad\n' }, { ...FIX, check: 'grep -qx good a' });
  assert.match(parent.runs.at(-1).told, /a is bad/);
  assert.equal((await works('a', { a: 'good  \n' })).status, 'done');
  assert.equal(repo.git('cat-file', '-s', 'fix:a'), '5');
});

test(
  "a hook that git's config defines judges a commit too, and never runs in my own folder",
  NEEDS_CONFIG_HOOKS,
  async (t) => {
    const { repo, parent, does, works } = await project(t, undefined, { maxRework: 1 });
    repo.git('config', 'hook.format.event', 'pre-commit');
    repo.git('config', 'hook.format.command', script(scratch('hook'), 'format', FORMATTER));
    repo.git('config', 'hook.spy.event', 'reference-transaction');
    repo.git('config', 'hook.spy.command', 'touch ran; true');
    await does('a', { a: 'bad\n' }, { ...FIX, check: 'grep -qx good a' });
    assert.match(parent.runs.at(-1).told, /a is bad/);
    assert.equal((await works('a', { a: 'good  \n' })).status, 'done');
    assert.deepEqual(
      [
        repo.git('ls-tree', '--name-only', 'fix'),
        repo.git('cat-file', '-s', 'fix:a'),
        repo.read('ran'),
      ],
      ['a\nlist', '5', undefined],
    );
  },
);

test("a message that the project's hook refuses is the writer's to mend, and the hook's trailer is kept", async (t) => {
  const { repo, parent, does } = await project(t, undefined, { maxRework: 1 });
  script(
    repo.path('hooks'),
    'commit-msg',
    'head -1 "$1" | grep -q ^AB-1 && printf "\\nChange-Id: I1\\n" >> "$1"',
  );
  repo.commit();
  repo.git('config', 'core.hooksPath', 'hooks');
  await does('a', { a: '' }, FIX);
  await (await parent.run('a')).report('Subject: AB-1 Add a\nIt is empty.');
  await parent.reaches('a', 'done');
  assert.match(
    repo.git('log', '-1', '--format=%s|%(trailers)', 'fix'),
    /^AB-1 Add a\|Task: a\n.*Proof: unverified\nChange-Id: I1$/s,
  );
});

test('chosen tasks become a branch through my hooks, and the reply gets me onto it with nothing lost', async (t) => {
  const { repo, does, keeps, hook, log } = await project(t);
  hook('pre-commit', FORMATTER);
  await does('a', { list: 'base\none  \n' }, {});
  await does('bad', { bad: 'bad\n' }, {});
  await does('c', { list: 'base\none  \ntwo  \n' }, {});
  repo.write({ mine: 'staged\n' }).git('add', 'mine');
  repo.write({ mine: 'mine\n', list: `${repo.read('list')}\n\n\nbad, but mine\n` });
  await assert.rejects(keeps(), /pre-commit hook refuses the commit of bad.*bad is bad/s);
  const reply = await keeps('A', 'c');
  assert.deepEqual(
    [log('kept'), repo.git('show', 'kept:list')],
    [['Do c', 'Do a', 'Begin'], 'base\none\ntwo'],
  );
  shell(repo.root, reply.split('staged: ')[1]);
  assert.deepEqual(
    [repo.git('branch', '--show-current'), repo.read('mine'), repo.read('bad')],
    ['kept', 'mine\n', 'bad\n'],
  );
  assert.equal(repo.git('diff', '--cached', '--name-only'), 'mine');
});

test("the branch's own rules apply, and not those in my files", async (t) => {
  const { repo, parent, does } = await project(t, { 'src/only.js': '', 'hooks/README': '' });
  repo.branch('fix');
  script(repo.path('hooks'), 'pre-commit', '! git diff --cached | grep -q TODO');
  repo.commit();
  repo.git('checkout', '--quiet', 'main');
  repo.git('config', 'core.hooksPath', 'hooks');
  repo.write({
    '.gitignore': 'gen.js\nnotes/\n',
    '.gitattributes': '* text\n',
    'gen.js': '',
    'src/mine.js': '',
  });
  assert.equal(
    (await does('leans', { a: '' }, { ...FIX, check: 'test -e gen.js' })).status,
    'failed',
  );
  assert.equal((await does('todo', { a: 'TODO\n' }, FIX)).status, 'failed');
  await does('notes', { 'notes/a': 'one\r\n' }, FIX);
  assert.equal(repo.git('cat-file', '-s', 'fix:notes/a'), '5');
  await parent.dispatch('g', { agent: 'hermes', prompt: 'Port {item}', eachFile: 'src/*', ...FIX });
  assert.deepEqual([parent.task('g').progress.size, parent.task('g/1').item], [1, 'src/only.js']);
});

test('lines that code has put side by side must pass the hook too', async (t) => {
  const { parent, works, hook, log } = await project(t);
  hook('pre-commit', 'test -z "$(cut -c1 list | sort | uniq -d)"');
  for (const id of ['a', 'b']) await parent.dispatch(id, { agent: 'hermes', ...FIX });
  await until('both to begin', () => parent.started.length === 2);
  for (const id of ['a', 'b']) await works(id, { list: `base\n2 ${id}\n` });
  assert.deepEqual([log().length, /in conflict/.test(parent.runs.at(-1).told)], [2, true]);
});

test('an alias of my branch is not moved, and an undo does not claim a branch that I have renamed', async (t) => {
  const { repo, parent, does, undoes } = await project(t);
  repo.git('symbolic-ref', 'refs/heads/master', 'refs/heads/main');
  await assert.rejects(
    parent.dispatch('x', { agent: 'hermes', branch: 'master' }),
    /is checked out/,
  );
  await does('a', { a: '' }, FIX);
  repo.git('branch', '-m', 'fix', 'renamed');
  await assert.rejects(undoes('a'), /the commit of a is on renamed/);
});

test('a chosen task brings along what it has waited for', async (t) => {
  const { does, keeps } = await project(t);
  for (const [id, after] of [['a'], ['other'], ['b', ['a']]])
    await does(id, { [id]: '' }, { after });
  assert.match(await keeps('b'), /2 commit\(s\): a, b\./);
});
