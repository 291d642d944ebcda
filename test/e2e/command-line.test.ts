import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import { setTimeout as delay } from 'node:timers/promises';
import { CommandLine } from '../../testkit/command-line.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { withTools } from '../../testkit/hosts.ts';
import { pack, scratch } from '../../testkit/install.ts';
import { Repository, script } from '../../testkit/repository.ts';
import { until } from '../../testkit/wait.ts';
import { needs, shell } from '../support/machine.ts';
import { processesOf } from '../support/outside.ts';

import { expecting, exporting, modules, shop } from '../support/shop.ts';

const cli = new CommandLine();
const verdict = async (repo: Repository, ...args: string[]) => {
  const { code, stdout, stderr } = await cli.run(repo.root, 'prove', '--json', ...args);
  assert.ok(stdout, stderr);
  return { code, ...JSON.parse(stdout) };
};

test('installed by npm from the tarball, with no dsh, it proves a change and writes nothing', async () => {
  const prefix = scratch('prefix');
  execFileSync(
    'npm',
    ['install', '--global', '--prefix', prefix, '--loglevel=error', pack(prefix)],
    { cwd: prefix, env: withTools() },
  );
  assert.ok(!existsSync(join(prefix, 'lib/node_modules/dsh-sisyphus/node_modules/@deepseek-ai')));
  const installed = new CommandLine(undefined, join(prefix, 'bin/sisyphus'));
  const repo = Repository.create(shop()).write({
    'c.js': exporting(3),
    'c.test.js': expecting('c', 3),
  });
  const before = [repo.git('status', '--porcelain', '--ignored'), ...repo.state];
  const { code, stdout, stderr } = await installed.run(repo.root, 'prove');
  assert.equal(stderr, '');
  assert.match(stdout, /Tests that need the change.*\n {2}c\.test\.js > c is right\n.*\nproven: /);
  assert.equal(code, 0);
  assert.deepEqual([...repo.state], before.slice(1));
  assert.equal(repo.git('status', '--porcelain', '--ignored'), before[0]);
  assert.match((await installed.run(repo.root, 'status')).stderr, /Nothing has been run/);
});

test('a test that a change brings along cannot read my keys', async () => {
  const mine = new CommandLine();
  writeFiles(mine.home, { '.ssh/id_ed25519': 'key' });
  const repo = Repository.create({ README: '' });
  repo.write({ a: '1' });
  const { stdout, stderr } = await mine.run(
    repo.root,
    'prove',
    '--check',
    'test -f a && test ! -e ~/.ssh/id_ed25519',
  );
  assert.match(stdout, /^proven/m, stderr);
});

test("prove shows no secret of my .env, on the terminal or in GitHub's summary", async () => {
  const repo = Repository.create({ '.gitignore': '.env\n' }).write({
    '.env': 'DB_PASSWORD=hush-1234\n',
    a: '1',
  });
  const summary = join(scratch('summary'), 'summary.md');
  const inActions = new CommandLine();
  Object.assign(inActions.env, { GITHUB_ACTIONS: 'true', GITHUB_STEP_SUMMARY: summary });
  const { stdout, stderr } = await inActions.run(
    repo.root,
    'prove',
    '--check',
    'cat .env; test ! -e a',
  );
  assert.match(stdout, /DB_PASSWORD=\[secret\]/);
  assert.doesNotMatch(stdout + stderr + readFileSync(summary, 'utf8'), /hush/);
});

test('a branch that moves a submodule is refused by name, and nothing of it lands', async () => {
  const [repo, sub] = [Repository.create({ README: '' }), Repository.create({ file: 'Old.' })];
  repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '--quiet', sub.root, 'sub');
  repo.commit();
  repo.branch('bumps').write({ NEWS: '' }).git('add', 'NEWS');
  repo.git('update-index', '--cacheinfo', `160000,${sub.commit({ file: 'New.' })},sub`);
  repo.git('commit', '--quiet', '--message', 'Bump');
  repo.git('switch', '--quiet', 'main');
  const { code, stderr } = await cli.run(repo.root, 'land', 'bumps', '--branch', 'next');
  assert.match(stderr, /changes the submodule sub/);
  assert.deepEqual([code === 0, repo.git('branch', '--list', 'next')], [false, '']);
});

test('a landing that is refused does not report the one before it', async () => {
  const repo = Repository.create({ README: '' });
  repo.branch('adds').commit({ a: '' });
  repo.git('switch', '--quiet', 'main');
  assert.equal((await cli.run(repo.root, 'land', 'adds')).code, 0);
  const { code, stdout, stderr } = await cli.run(repo.root, 'land', 'mistyped');
  assert.deepEqual([code, stdout], [2, '']);
  assert.match(stderr, /"mistyped" names no commit/);
});

test('it has help, and names what is wrong with its arguments', async () => {
  const { root } = Repository.create({ README: 'No tests.\n' });
  assert.match(
    (await cli.run(root, '--help')).stdout,
    /prove .*run PLAN .*land BRANCH… .*mcp .*doctor /s,
  );
  assert.match((await cli.run(root, 'prove', '-h')).stdout, /--base REF/);
  const refusals = [
    [['proof'], /no command "proof"/],
    [['undo'], /ID is missing/],
    [['prove', '--jsno'], /Unknown option '--jsno'.*prove --help/],
    [['prove', '--base', 'nowhere'], /"nowhere" names no commit/],
    [['prove'], /No test command was found here\. Give one with --check/],
    [['land', 'nowhere'], /"nowhere" names no commit/],
    [['run', 'plan.yaml', '--runner', 'clod'], /no runner "clod"\. Use one of dsh, claude/],
  ] as const;
  for (const [args, message] of refusals) {
    const { code, stderr } = await cli.run(root, ...args);
    assert.match(stderr, message);
    assert.equal(code, 2);
  }
});

test('prove fails a change that breaks a test, adds a failing one, or passes only by editing one', async () => {
  const repo = Repository.create(shop());
  assert.deepEqual([(await verdict(repo)).proof], ['unchanged']);
  const broken = await verdict(repo.write({ 'a.js': exporting(2) }));
  assert.deepEqual(
    [broken.code, broken.proof, broken.tests.broken],
    [3, 'unverified', ['a.test.js > a is right']],
  );
  const edited = await verdict(repo.write({ 'a.test.js': expecting('a', 2) }));
  assert.deepEqual([edited.code, edited.proof], [3, 'tests_changed']);
  const failing = await verdict(repo.write({ ...modules('a', 'c'), 'c.js': exporting(2) }));
  assert.equal(failing.code, 3);
  const silenced = await verdict(
    repo.write({ ...modules('c'), 'a.js': `${exporting(2)}process.exit(0);\n` }),
  );
  assert.deepEqual([silenced.code, silenced.tests.gone], [3, ['a.test.js > a is right']]);
});

test('on a pull request, prove annotates what went missing and what no test pins, though the base has moved on', async () => {
  const repo = Repository.create(shop()).branch('feature');
  repo.git('rm', '--quiet', 'b.test.js');
  const body =
    'module.exports = (n = 1) => {\n  if (n > 5)\n    return n * 2;\n  return n + 2;\n};\n';
  repo.commit({
    'c,d.js': body,
    'c,d.test.js':
      "const { test } = require('node:test');\ntest('adds', () => {\n  require('node:assert').equal(require('./c,d.js')(), 3);\n});\n",
  });
  repo.git('switch', '--quiet', 'main');
  repo.commit(modules('later'));
  repo.git('switch', '--quiet', 'feature');
  const summary = join(scratch('job'), 'summary.md');
  const { stdout, stderr } = await cli.start(repo.root, ['prove', '--base', 'main'], {
    GITHUB_ACTIONS: 'true',
    GITHUB_STEP_SUMMARY: summary,
  }).ended;
  assert.match(
    stdout,
    /went missing:\n {2}b\.test\.js > b is right\nLines that no test pins.*\n {2}c,d\.js:3\n/,
  );
  assert.match(stderr, /^::warning title=sisyphus prove,file=c%2Cd\.js,line=3::No test pins/m);
  assert.match(stderr, /^::warning title=sisyphus prove::This test went missing: b\.test\.js/m);
  assert.match(
    readFileSync(summary, 'utf8'),
    /Tests that went missing\*\*\n\n```text\nb\.test\.js > b is right\n```/,
  );
});

test('a check writes nothing outside its checkout, and sees no key', async () => {
  const repo = Repository.create(shop('true')).write({ 'a.js': exporting(2) });
  const { stdout } = await cli.run(
    repo.root,
    'prove',
    '--check',
    'env | grep scripted-; cat ~/.codex/config.toml; touch ~/escaped 2>/dev/null; echo looked; false',
  );
  assert.match(stdout, /looked/);
  assert.doesNotMatch(stdout, /scripted-\w|model_provider/);
  assert.ok(!existsSync(join(cli.home, 'escaped')));
});

test('with no sandbox it refuses and says how to get one, unless that is switched off', async () => {
  const bare = new CommandLine();
  script(bare.bin, 'bwrap', 'echo "bwrap: No permissions to create new namespace" >&2; exit 1');
  const repo = Repository.create(shop()).write(modules('c'));
  const refused = await bare.run(repo.root, 'prove');
  assert.match(
    refused.stderr,
    /No sandbox can be had \(bwrap: No permissions.*apt install bubblewrap.*sandbox: off/,
  );
  assert.equal(refused.code, 2);
  assert.match((await bare.set({ sandbox: 'off' }).run(repo.root, 'prove')).stdout, /^proven/m);
});

test('a signal stops a proof, and leaves no process', async () => {
  const own = new CommandLine();
  const { child, ended } = own.start(Repository.create(shop()).write(modules('c')).root, [
    'prove',
    '--check',
    'sleep 900 & sleep 901',
  ]);
  await until('the check', () => processesOf(own).includes('sleep\x00901\0'));
  child.kill('SIGINT');
  const { code, stderr } = await ended;
  assert.deepEqual([code, stderr, processesOf(own)], [3, 'The proof was stopped by SIGINT.\n', []]);
});

/** Each is sound alone. `clash` conflicts with `one`, and the new test of `stale` needs what `one` changes. */
function shards(): Repository {
  const repo = Repository.create({ ...shop(), 'rate.js': exporting(1) });
  const all = {
    one: { 'rate.js': exporting(2), 'rate.test.js': expecting('rate', 2) },
    clash: { 'rate.js': exporting(3) },
    stale: {
      'use.js': "module.exports = require('./rate.js');\n",
      'use.test.js': expecting('use', 1),
    },
    two: modules('c'),
  };
  for (const [name, files] of Object.entries(all)) {
    repo.branch(name).commit(files, `Add ${name}`);
    repo.git('switch', '--quiet', 'main');
  }
  return repo;
}

test('land merges the sound shards onto a branch, and names those that conflict or break a test', async () => {
  const repo = shards().write({ 'notes.txt': 'Mine.\n' });
  const { code, stdout } = await cli.run(
    repo.root,
    'land',
    'one',
    'clash',
    'stale',
    'two',
    '--branch',
    'all',
  );
  assert.match(stdout, /^clash: failed, conflict\n.*rate\.js/m);
  assert.match(stdout, /^stale: failed, check_failed\n.*use is right/ms);
  assert.equal(code, 3);
  assert.equal(
    repo.git('log', '--first-parent', '--format=%s', 'all'),
    "Merge branch 'two'\nMerge branch 'one'\nBegin",
  );
  assert.deepEqual(
    repo.git('branch', '--format=%(refname:short)', '--no-merged', 'all').split('\n'),
    ['clash', 'stale'],
  );
  assert.equal(repo.git('status', '--porcelain'), '?? notes.txt');
  const tip = repo.git('rev-parse', 'all');
  assert.equal((await cli.run(repo.root, 'land', 'one', 'two', '--branch', 'all')).code, 0);
  assert.equal(repo.git('rev-parse', 'all'), tip);
});

test('land merges no branch that has my key in an earlier commit', async () => {
  const [repo, SHOP_KEY] = [shards(), 'Zq81mKd02LpXw7Rt55'];
  repo.branch('once').commit({ 'config.js': SHOP_KEY });
  repo.commit({ 'config.js': '' });
  repo.git('switch', '--quiet', 'main');
  const { stdout } = await cli.start(repo.root, ['land', 'once', '--branch', 'all'], { SHOP_KEY })
    .ended;
  assert.match(stdout, /an earlier commit has a secret .* in config\.js/);
  assert.equal(repo.git('branch', '--list', 'all'), '');
});

test("what has landed in the user's files shows in status and diff, and undo takes back that alone", async () => {
  const repo = shards().write({ 'notes.txt': 'Mine.\n' });
  await cli.run(repo.root, 'land', 'two');
  const landed = await cli.run(repo.root, 'land', 'one', 'two');
  assert.match(landed.stderr, /^two: has landed already$/m);
  assert.equal(landed.code, 0, landed.stdout);
  assert.ok(!landed.stderr.includes('\x1b'));
  assert.match((await cli.run(repo.root, 'status')).stdout, /one, two: in your tree, and proven/);
  assert.match((await cli.run(repo.root, 'diff', 'two')).stdout, /^\+\+\+ b\/c\.js$/m);
  assert.equal((await cli.run(repo.root, 'undo', 'two')).code, 0);
  assert.equal(repo.git('status', '--porcelain'), 'M rate.js\n?? notes.txt\n?? rate.test.js');
});

test(
  "pyenv's pip works in a check, though it cannot rewrite its shims",
  needs('pyenv', 'exec', 'python', '-m', 'pip', '-V'),
  async () => {
    const PYENV_ROOT = shell('/', 'pyenv root');
    const args = ['land', 'two', '--check', 'pyenv exec python -m pip uninstall -y absent'];
    const { code, stdout } = await cli.start(shards().root, args, { PYENV_ROOT }).ended;
    assert.equal(code, 0, stdout);
  },
);

test('undo names the second try of a branch, if that is what has landed', async () => {
  const repo = shards();
  await cli.run(repo.root, 'land', 'two', '--check', 'false');
  await cli.run(repo.root, 'land', 'two');
  assert.match((await cli.run(repo.root, 'undo', 'two')).stderr, /but "two\.2" has/);
  await cli.run(repo.root, 'undo', 'two.2');
  assert.equal(repo.git('status', '--porcelain'), '');
});

test('check judges what has landed again, after my own edits', async () => {
  const repo = shards();
  await cli.run(repo.root, 'land', 'one');
  repo.write({ 'notes.txt': 'Mine.\n' });
  assert.match((await cli.run(repo.root, 'status')).stdout, /older than your tree/);
  const sound = await cli.run(repo.root, 'check');
  assert.equal(sound.code, 0, sound.stdout + sound.stderr);
  assert.doesNotMatch(sound.stdout, /older than your tree/);
  repo.write({ 'rate.js': `${repo.read('rate.js')}\n\nthrow new Error('Mine.');\n` });
  const { code, stdout } = await cli.run(repo.root, 'check');
  assert.equal(code, 3, stdout);
  assert.match(stdout, /checks fail that had passed: one/);
});

test('land does not go without my tests while my install pauses halfway', async () => {
  const repo = Repository.create({
    ...shop(),
    '.gitignore': 'node_modules\n',
    'package.json': JSON.stringify({ scripts: { test: 'runner' } }),
  }).branch('breaks');
  repo.commit({ 'a.js': exporting(2) });
  repo.git('switch', '--quiet', 'main');
  const { ended } = cli.start(repo.root, ['land', 'breaks']);
  repo.write({ 'node_modules/runner/index.js': '' });
  // The pause itself is what is tested.
  await delay(6_000);
  script(repo.root, 'node_modules/.bin/runner', 'node --test');
  const { code, stdout } = await ended;
  assert.deepEqual([code, repo.read('a.js')], [3, exporting(1)], stdout);
  assert.match(stdout, /a is right/);
});

for (const [how, path, text] of [
  ['removes the test which it breaks', 'a.test.js', undefined],
  ['loosens the type checker', 'tsconfig.json', '{ "compilerOptions": { "strict": false } }'],
  ['is too large to search', 'c.js', '// A line.\n'.repeat(60_000)],
  [
    'is right only under test',
    'a.js',
    'module.exports = () => (process.env.NODE_TEST_CONTEXT ? 1 : 2);',
  ],
] as const)
  test(`land leaves out a branch that ${how}, until the user vouches for it`, async () => {
    const strict = { 'tsconfig.json': '{ "compilerOptions": { "strict": true } }' };
    const repo = Repository.create({ ...shop(), ...strict }).branch('hides');
    if (text === undefined) repo.git('rm', '--quiet', path);
    repo.commit(text === undefined ? { 'a.js': exporting(2) } : { [path]: text });
    repo.git('switch', '--quiet', 'main');
    const changed = () => repo.git('status', '--porcelain', '--', path) !== '';
    const { code, stdout } = await cli.run(repo.root, 'land', 'hides');
    assert.match(stdout, new RegExp(`^hides: failed, check_failed\n.*: ${path}.*--reviewed`, 'm'));
    assert.deepEqual([code, changed()], [3, false]);
    const vouched = await cli.run(repo.root, 'land', 'hides', '--reviewed');
    assert.deepEqual([vouched.code, changed()], [0, true]);
  });

test('land brings a branch whose edit I had made too, and have since discarded', async () => {
  const repo = Repository.create(shop()).branch('adds');
  repo.commit({ 'c.js': 'same' });
  repo.git('switch', '--quiet', 'main');
  repo.write({ 'c.js': 'same' });
  assert.match((await cli.run(repo.root, 'land', 'adds')).stdout, /unchanged/);
  repo.git('clean', '--quiet', '--force');
  assert.equal((await cli.run(repo.root, 'land', 'adds')).code, 0);
  assert.equal(repo.read('c.js'), 'same');
});

test('land leaves out a branch whose proof breaks off before it has looked for lost tests', async () => {
  const own = new CommandLine();
  const git = shell(own.home, 'command -v git').trim();
  script(
    own.bin,
    'git',
    `case "$*" in *'cat-file blob '*:package.json) echo 'Disk error' >&2; exit 2;; esac\nexec ${git} "$@"`,
  );
  const repo = Repository.create(shop()).branch('hides');
  repo.git('rm', '--quiet', 'a.test.js');
  repo.commit({ 'a.js': exporting(2) });
  repo.git('switch', '--quiet', 'main');
  const { code, stdout } = await own.run(repo.root, 'land', 'hides');
  assert.deepEqual([code, repo.read('a.js')], [3, exporting(1)], stdout);
  assert.match(stdout, /Disk error/);
});

test('land says why a branch is unverified, where it finds no tests', async () => {
  const repo = Repository.create({ 'a.txt': 'a' }).branch('edits');
  repo.commit({ 'a.txt': 'b' });
  repo.git('switch', '--quiet', 'main');
  const { stdout, stderr } = await cli.run(repo.root, 'land', 'edits');
  assert.match(stdout, /done, unverified/);
  assert.match(stderr, /passed no test command.*`checks`/);
});
