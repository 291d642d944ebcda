import assert from 'node:assert/strict';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { CommandLine } from '../../testkit/command-line.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository } from '../../testkit/repository.ts';
import { BREAKS_A, KNOWN_FAILURE, LANDED, LEFT_OUT, landingWith } from '../support/branches.ts';
import { needs, unlessAll } from '../support/machine.ts';
import { skipUnlessOverlaid as skip } from '../support/overlays.ts';
import { expecting, shop } from '../support/shop.ts';

const cli = new CommandLine();
const land = landingWith(cli);
const ADDS = { 'c.js': '' };
const IS_CACHED = "require('fs').existsSync('.turbo/model')";
const NEEDS_CACHE = `require('assert').ok(${IS_CACHED});\n${expecting('a', 1)}`;
const NEEDS_NOTES = expecting('a', 1).replace(
  ', () =>',
  ", { skip: require('child_process').spawnSync('git', ['notes', 'show', 'v1']).status !== 0 }, () =>",
);
const KEPT_OUT = /work in your own folder and not in a checkout/;

/** No checkout gets its `.turbo`. */
const withCache = (files: Record<string, string>): Repository =>
  Repository.create({ ...files, '.gitignore': '.turbo\njunit.xml', '.turbo/model': '' });

function withNotes(): Repository {
  const repo = Repository.create({ ...shop(), 'a.test.js': NEEDS_NOTES });
  repo.git('tag', 'v1');
  repo.git('notes', 'add', '--message', 'Released.');
  return repo;
}

async function assertKeptOut(repo: Repository, change: Record<string, string>, named: RegExp) {
  const { outcome, stdout } = await land(repo, 'breaks', change);
  assert.deepEqual(outcome, LEFT_OUT, stdout);
  assert.match(stdout, KEPT_OUT);
  assert.match(stdout, named);
}

describe('a test that passes only in my own folder', { skip }, () => {
  test('keeps changes out until its command makes what it lacks, and then judges them', async () => {
    const repo = withCache({ ...shop(), 'a.test.js': NEEDS_CACHE });
    await assertKeptOut(repo, BREAKS_A, /a is right/);
    repo.commit({
      'package.json': shop('mkdir -p .turbo && touch .turbo/model && node --test')['package.json'],
    });
    const { outcome, stdout } = await land(repo, 'breaks-too', BREAKS_A);
    assert.deepEqual(outcome, LEFT_OUT, stdout);
    assert.match(stdout, /broken.*a is right/);
  });

  test('keeps them out if it skips itself without my notes in git, until I accept that', async () => {
    const repo = withNotes();
    await assertKeptOut(repo, BREAKS_A, /a is right/);
    await cli.run(repo.root, 'doctor', '--accept');
    repo.commit(KNOWN_FAILURE);
    assert.deepEqual((await land(repo, 'adds', ADDS)).outcome, LANDED);
  });

  test('keeps them out if no checkout defines it, while all else passes', () =>
    assertKeptOut(
      withCache({ ...shop(), 'a.test.js': `if (${IS_CACHED}) ${expecting('a', 1)}` }),
      BREAKS_A,
      /a is right/,
    ));

  test('keeps them out if only an exit code tells of it', () =>
    assertKeptOut(
      withCache(shop(`node -e "process.exit(${IS_CACHED} ? 0 : 1)"`)),
      BREAKS_A,
      /its exit code/,
    ));

  test('keeps them out of a worktree, while an edit of mine breaks it', async () => {
    const main = withNotes();
    const repo = new Repository(join(scratch('worktrees'), 'shop'));
    main.git('switch', '--quiet', '--detach');
    main.git('worktree', 'add', '--quiet', repo.root, 'main');
    repo.branch('adds').commit(ADDS);
    repo.git('switch', '--quiet', 'main');
    repo.write(BREAKS_A);
    assert.match((await cli.start(repo.root, ['land', 'adds']).ended).stdout, KEPT_OUT);
  });

  test('keeps them out under pytest', needs('python3', '-m', 'pytest', '--version'), () =>
    assertKeptOut(
      withCache({
        'pyproject.toml': '',
        'app.py': 'N = 1\n',
        'test_app.py':
          'import app, os\ndef test_key():\n    assert os.stat(".turbo/model")\n    assert app.N == 1\ndef test_other():\n    pass\n',
      }),
      { 'app.py': 'N = 2\n' },
      /test_app\.py > test_key/,
    ),
  );

  test('keeps them out if its results come in a JUnit file', { skip: unlessAll }, () =>
    assertKeptOut(
      withCache({
        '.dsh/sisyphus/settings.yaml': 'checks: sh test.sh\nreports: [junit.xml]',
        'test.sh': `[ -e .turbo/model ] || how='<skipped/>'
echo "<testsuite name='s'><testcase name='other'/><testcase name='opens'>$how</testcase></testsuite>" > junit.xml`,
      }),
      ADDS,
      /opens/,
    ),
  );
});

describe('the run on my own folder', { skip }, () => {
  test('changes none of my files, and lets a change pass a test that fails for me too', async () => {
    const repo = Repository.create({
      ...shop(),
      '.gitignore': 'data.db',
      'b.test.js': `const fs = require('fs');
fs.writeFileSync('data.db', 'wiped'); fs.writeFileSync('made', ''); fs.rmSync('notes.txt'); fs.rmSync('.git/description', { force: true });
${expecting('b', 7)}`,
      'notes.txt': 'Mine.',
      'data.db': 'Rows.',
    });
    const { outcome, stdout } = await land(repo, 'adds', ADDS);
    assert.deepEqual(outcome, LANDED, stdout);
    assert.deepEqual([repo.read('data.db'), repo.read('notes.txt')], ['Rows.', 'Mine.']);
    assert.deepEqual([repo.path('made'), repo.path('.git/description')].map(existsSync), [
      false,
      true,
    ]);
  });

  test('does not blame checkouts for a test that I have mended and not committed', async () => {
    const repo = Repository.create({ ...shop(), ...KNOWN_FAILURE });
    repo.branch('adds').commit(ADDS);
    repo.git('switch', '--quiet', 'main');
    repo.write({ 'b.test.js': expecting('b', 1) });
    const { stdout } = await cli.start(repo.root, ['land', 'adds', '--branch', 'next']).ended;
    assert.match(stdout, /known.*b is right/);
    assert.doesNotMatch(stdout, KEPT_OUT);
  });
});

test("no run gives a container's daemon the path of my own files", { skip }, async (t) => {
  const [socket, mounted] = [join(scratch('daemon'), 'docker.sock'), new Set()];
  const daemon = createServer((call) => call.on('data', (path) => mounted.add(String(path))));
  t.after(() => daemon.close());
  await once(daemon.listen(socket), 'listening');
  const repo = withCache({
    ...shop(),
    Dockerfile: '',
    'a.test.js': NEEDS_CACHE,
    'mounts.test.js':
      "require('net').connect(process.env.DOCKER_HOST.slice(7)).end(process.cwd()).on('error', () => {});",
  });
  const { stdout } = await land(repo, 'adds', ADDS, { DOCKER_HOST: `unix://${socket}` });
  assert.match(stdout, KEPT_OUT);
  assert.ok(mounted.size > 0 && !mounted.has(repo.root), [...mounted].join());
});
