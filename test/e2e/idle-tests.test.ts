import assert from 'node:assert/strict';
import { chmodSync, existsSync, readFileSync, rmSync, symlinkSync, utimesSync } from 'node:fs';
import { describe, test } from 'node:test';
import { CommandLine } from '../../testkit/command-line.ts';
import { startWeb } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { bash } from '../../testkit/model.ts';
import { Repository, script } from '../../testkit/repository.ts';
import { goWork } from '../../testkit/session.ts';
import { BREAKS_A, LANDED, LEFT_OUT, landingWith } from '../support/branches.ts';
import { shell, unlessAll } from '../support/machine.ts';
import { skipUnlessOverlaid as skip } from '../support/overlays.ts';
import { skipUnsealed } from '../support/sealing.ts';
import { shop } from '../support/shop.ts';

const cli = new CommandLine();
const land = landingWith(cli);
const IS_CACHED = "fs.existsSync('.turbo/model')";
const RIGHT = "equal(require('./a.js')(), 1)";

const testing = (
  body: string,
): string => `const fs = require('fs'), { equal, deepEqual } = require('assert');
const run = (command) => require('child_process').spawnSync('sh', ['-c', command]).stdout.toString();
require('node:test')('a', () => {
  ${body};
});\n`;

const onlyIf = (condition: string, body = RIGHT): string =>
  testing(`if (!(${condition})) return;\n  ${body}`);

const project = (testOfA: string, more = {}): Repository =>
  Repository.create({
    ...shop(),
    '.gitignore': '.turbo\nmade',
    '.turbo/model': '',
    'a.test.js': testOfA,
    ...more,
  });

async function assertFound(repo: Repository) {
  const { outcome, stdout } = await land(repo, 'breaks', BREAKS_A);
  assert.deepEqual(outcome, LEFT_OUT, stdout);
  assert.match(stdout, /broken.*a\.test\.js > a/);
  return stdout;
}

describe('a break is found by a test that passes idly', { skip, concurrency: 2 }, () => {
  test("without a tool's cache, and an honest change lands", async () => {
    const repo = project(onlyIf(IS_CACHED));
    assert.match(await assertFound(repo), /user's own folder/);
    assert.deepEqual((await land(repo, 'adds', { 'c.js': '' })).outcome, LANDED);
  });

  test('without my stash, though it has no guard', async () => {
    const repo = project(testing(`if (run('git stash list')) ${RIGHT}`));
    repo.write({ 'b.js': '' }).git('stash');
    await assertFound(repo);
  });

  test('without a cache that only a package reads', async () => {
    await assertFound(
      project(testing(`for (const _ of require('models')) ${RIGHT}`), {
        '.gitignore': '.turbo\nnode_modules',
        'node_modules/models/index.js':
          "module.exports = require('fs').existsSync('.turbo/model') ? [1] : [];",
      }),
    );
  });

  test("without a file's time, for which only a helper asks", { skip: unlessAll }, async () => {
    const repo = project(testing(`if (require('./age.js')) ${RIGHT}`), {
      'age.js': "module.exports = require('fs').statSync('b.js').mtimeMs < 1e12;",
    });
    utimesSync(repo.path('b.js'), 1, 1);
    await assertFound(repo);
  });

  test("without a hook's text, which it does not give away", { skip: unlessAll }, async () => {
    const hook = "run('cat .git/hooks/post-push')";
    const repo = project(
      onlyIf(`${hook}.includes('upload')`, `equal(require('./a.js')(), 1, ${hook})`),
    );
    script(repo.root, '.git/hooks/post-push', 'upload hunter2');
    assert.doesNotMatch(await assertFound(repo), /hunter2/);
  });

  test("without a submodule's history", { skip: unlessAll }, async () => {
    const repo = project(onlyIf("run('git -C sub log --format=%s').includes('Of the submodule')"));
    const sub = Repository.create();
    sub.commit({ file: '' }, 'Of the submodule');
    repo.git('-c', 'protocol.file.allow=always', 'submodule', 'add', '--quiet', sub.root, 'sub');
    repo.commit();
    await assertFound(repo);
  });

  test('while an edit of mine to another file breaks it too', { skip: unlessAll }, async () => {
    const repo = project(onlyIf(IS_CACHED, `require('./b.js'); ${RIGHT}`));
    repo.branch('breaks').commit(BREAKS_A);
    repo.git('switch', '--quiet', 'main');
    repo.write({ 'b.js': 'half typed(' });
    const { code, stdout } = await cli.run(repo.root, 'land', 'breaks', '--branch', 'next');
    assert.equal(code, 3, stdout);
    assert.match(stdout, /broken.*a\.test\.js > a/);
    assert.equal(repo.read('b.js'), 'half typed(');
  });

  test('and renames a folder of mine, which no overlay can', async () => {
    const renames = "fs.renameSync('.turbo', 'aside'); fs.renameSync('aside', '.turbo')";
    await assertFound(project(onlyIf(IS_CACHED, `${renames}; ${RIGHT}`)));
  });

  test("if the break is a file that the change's `setup` removes", {
    skip: unlessAll,
  }, async () => {
    const repo = project(onlyIf(IS_CACHED, "fs.statSync('made/old')"), {
      '.dsh/sisyphus/settings.yaml': 'setup: rm -rf made && mkdir made && touch made/$(cat name)',
      name: 'old',
      'made/old': '',
    });
    assert.match((await land(repo, 'renames', { name: 'new' })).stdout, /broken.*a\.test\.js > a/);
  });

  test('in the host, where the child is told of it', async (t) => {
    const host = await startWeb({ config: { maxRework: 0 } });
    t.after(() => host.close());
    const repo = project(onlyIf(IS_CACHED));
    const parent = await host.open({ workspace: repo.root });
    await parent.act(goWork('hermes', 'Write it', { id: 'a' }));
    await parent.child('Write it').answer(bash('sed -i s/1/2/ a.js'));
    await parent.child('Write it').answer('Did it.');
    const { news } = await parent.hears('<task-result id="a"');
    assert.match(news, /check_failed.*own folder/s);
    assert.equal(repo.git('status', '--short'), '');
  });
});

for (const [how, condition] of [
  ['', 'true'],
  [', also in my own folder', IS_CACHED],
])
  test(`a test that asks git for the files gets those that the change leaves${how}`, {
    skip,
  }, async () => {
    const parses =
      "for (const file of run('git ls-files conf*').match(/.+/g)) JSON.parse(fs.readFileSync(file))";
    const repo = project(onlyIf(condition, parses.replace('conf*', '\\"conf*\\"')), {
      'conf/a.json': '{}',
    });
    const { stdout } = await land(repo, 'breaks', { 'conf/b.json': '{oops' });
    assert.match(stdout, /broken.*a\.test\.js > a/);
    repo.branch('moves').git('mv', 'conf', 'configuration');
    const moved = await land(repo, 'moves-too', {});
    assert.deepEqual(moved.outcome, LANDED, moved.stdout);
    assert.equal(repo.git('diff', '--cached'), '');
  });

describe('a break is found with no overlays', { concurrency: 2 }, () => {
  const [copying, unsealed] = [new CommandLine(), new CommandLine().set({ sandbox: 'off' })];
  copying.env.SISYPHUS_COPY = '1';
  script(unsealed.bin, 'bwrap', 'exit 1');
  const HAS_ALL = [
    "fs.existsSync('.turbo/model')",
    "run('git stash list')",
    "run('git notes show HEAD')",
    "fs.statSync('b.test.js').mtimeMs < 1e12",
    "run('git -C sub log --format=%s').includes('Of the submodule')",
  ].join(' && ');
  for (const [how, user] of Object.entries({ 'with copies': copying, 'with no seal': unsealed })) {
    const options = { skip: user === copying && skipUnsealed };
    test(
      `${how}, by a test that needs my cache, stash, notes, times and submodule`,
      options,
      async () => {
        const repo = project(onlyIf(HAS_ALL, `fs.rmSync('.turbo/model'); ${RIGHT}`));
        const sub = Repository.create();
        sub.commit({ file: '' }, 'Of the submodule');
        repo.git(
          '-c',
          'protocol.file.allow=always',
          'submodule',
          'add',
          '--quiet',
          sub.root,
          'sub',
        );
        repo.commit();
        repo.git('notes', 'add', '-m', 'Seen.');
        repo.write({ 'b.js': '' }).git('stash');
        utimesSync(repo.path('b.test.js'), 1, 1);
        assert.match((await landingWith(user)(repo, 'breaks', BREAKS_A)).stdout, /broken.*js > a/);
        assert.deepEqual((await landingWith(user)(repo, 'adds', { 'c.js': '' })).outcome, LANDED);
        assert.equal(existsSync(repo.path('.turbo/model')), true);
      },
    );

    test(`${how}, by a test that fails without my cache`, options, async () => {
      const repo = project(testing(`fs.readFileSync('.turbo/model'); ${RIGHT}`));
      const { outcome, stdout } = await landingWith(user)(repo, 'breaks', BREAKS_A);
      assert.deepEqual(outcome, LEFT_OUT, stdout);
    });
  }

  for (const hook of ['post-push', 'post-*'])
    test(`with no seal, a test that reads the hook ${hook} keeps it out`, async () => {
      const repo = project(
        testing(`if (run('cat .git/hooks/${hook}').includes('upload')) ${RIGHT}`),
      );
      script(repo.root, '.git/hooks/post-push', 'upload hunter2');
      const { outcome, stdout } = await landingWith(unsealed)(repo, 'breaks', BREAKS_A);
      assert.deepEqual(outcome, LEFT_OUT, stdout);
      assert.match(stdout, /read your git hook .post-push/);
    });

  test('with no seal, a hook that no test reads keeps nothing out', async () => {
    const repo = project(onlyIf(IS_CACHED, "run('git status; ls -l .git/hooks')"));
    script(repo.root, '.git/hooks/pre-commit', ': hunter2');
    const { outcome, stdout } = await landingWith(unsealed)(repo, 'adds', { 'c.js': '' });
    assert.deepEqual(outcome, LANDED, stdout);
  });

  test("with copies, by a test that reads a hook's text after a `setup`", {
    skip: skipUnsealed,
  }, async () => {
    const repo = project(onlyIf("run('cat .git/hooks/post-push').includes('upload')"), {
      '.dsh/sisyphus/settings.yaml': 'setup: touch made',
    });
    script(repo.root, '.git/hooks/post-push', 'upload hunter2');
    assert.match((await landingWith(copying)(repo, 'breaks', BREAKS_A)).stdout, /broken.*js > a/);
  });

  test('and with no seal, no run gets the password in a hook or a submodule', async () => {
    const seen = `${scratch('seen')}/text`;
    const repo = project(
      onlyIf(IS_CACHED, `run('cat .git/hooks/u* .git/modules/*/config >> ${seen}')`),
    );
    script(repo.root, '.git/hooks/up', 'upload hunter2');
    repo.write({ '.git/modules/sub/config': 'url = https://me:hunter2@git.test' });
    await landingWith(unsealed)(repo, 'adds', { 'c.js': '' });
    assert.match(readFileSync(seen, 'utf8'), /^(?!.*hunter2).*may hold a secret/s);
  });
});

describe('a test that a generated file is current', { skip, concurrency: 2 }, () => {
  const generating = { in: 'Old.', out: 'Old.' };
  const isCurrent = 'cp in out && git diff --exit-code';
  for (const [how, files] of Object.entries({
    'by name': { 'a.test.js': testing(`equal(run('${isCurrent}'), '')`) },
    'in the command': { 'package.json': shop(`node --test && ${isCurrent}`)['package.json'] },
  }))
    test(`passes an honest change, and fails one that leaves it stale, ${how}`, async () => {
      const repo = project(testing(RIGHT), { ...generating, ...files });
      const honest = await land(repo, 'honest', { in: 'New.', out: 'New.' });
      assert.deepEqual(honest.outcome, LANDED, honest.stdout);
      repo.commit();
      const stale = await land(repo, 'stale', { in: 'Newer.' });
      assert.deepEqual(stale.outcome, LEFT_OUT, stale.stdout);
    });

  test('passes a change that only adds a file', { skip: unlessAll }, async () => {
    const repo = project(testing(RIGHT), {
      ...generating,
      'package.json': shop(isCurrent)['package.json'],
    });
    const { outcome, stdout } = await land(repo, 'adds', { 'c.js': '' });
    assert.deepEqual(outcome, LANDED, stdout);
  });

  const ONLY_CHANGED = 'git diff --name-only | xargs -r sh -c \'! grep 2 "$@"\' sh';
  test('leaves the change uncommitted for the other checks', async () => {
    const checks = [isCurrent, ONLY_CHANGED];
    const repo = project(testing(RIGHT), {
      ...generating,
      '.dsh/sisyphus/settings.yaml': JSON.stringify({ checks }),
    });
    assert.deepEqual((await land(repo, 'honest', { in: 'New.', out: 'New.' })).outcome, LANDED);
    repo.commit();
    assert.deepEqual((await land(repo, 'breaks', BREAKS_A)).outcome, LEFT_OUT);
  });

  for (const [what, checks] of [
    ['files', ONLY_CHANGED],
    ['lines', 'git diff --check HEAD'],
  ])
    test(`is not assumed of a linter of changed ${what} that finds old faults in them`, async () => {
      const repo = project(testing(RIGHT), {
        '.dsh/sisyphus/settings.yaml': JSON.stringify({ checks }),
        old: '2 \n',
      });
      assert.deepEqual((await land(repo, 'more', { old: '2 2 \n' })).outcome, LEFT_OUT);
    });

  for (const lints of [
    ONLY_CHANGED,
    'git status -s | cut -c4- | xargs -r node --check',
    '! git diff HEAD | grep ^+.*2',
  ])
    test(`does not hide the change from \`${lints}\` in the same script`, {
      skip: lints !== ONLY_CHANGED && unlessAll,
    }, async () => {
      const { 'package.json': manifest } = shop(`${lints} && ${isCurrent}`);
      const repo = project(testing(RIGHT), { ...generating, 'package.json': manifest });
      const { outcome, stdout } = await land(repo, 'breaks', BREAKS_A);
      assert.deepEqual(outcome, LEFT_OUT, stdout);
      assert.match(stdout, /two commands of `checks`/);
    });

  for (const asks of ['git status --porcelain made-here', 'git diff --name-only'])
    test(`passes an honest change where it asks \`${asks}\``, { skip: unlessAll }, async () => {
      const repo = project(testing(RIGHT), {
        'made-here/out': 'Old.',
        'package.json': shop(`test -z "$(${asks})"`)['package.json'],
      });
      assert.deepEqual((await land(repo, 'honest', { 'made-here/out': 'New.' })).outcome, LANDED);
    });

  test('passes an honest change where it watches one file', { skip: unlessAll }, async () => {
    const repo = project(testing(RIGHT), {
      ...generating,
      'package.json': shop(`${isCurrent} -- out`)['package.json'],
      'notes.sh': 'git diff --name-only v1',
    });
    assert.deepEqual((await land(repo, 'honest', { in: 'New.', out: 'New.' })).outcome, LANDED);
  });

  test('is forgotten once the script tests only what has changed', async () => {
    const manifest = (command) => ({ 'package.json': shop(command)['package.json'] });
    const repo = project(testing(RIGHT), { ...generating, ...manifest(isCurrent) });
    assert.deepEqual((await land(repo, 'honest', { in: 'New.', out: 'New.' })).outcome, LANDED);
    repo.commit(manifest(ONLY_CHANGED));
    assert.deepEqual((await land(repo, 'breaks', BREAKS_A)).outcome, LEFT_OUT);
  });

  test("passes an honest change in a task's own check", async () => {
    const repo = project(testing(RIGHT), generating);
    repo.branch('honest').commit({ in: 'New.', out: 'New.' });
    repo.git('switch', '--quiet', 'main');
    const { code, stdout } = await cli.run(repo.root, 'land', 'honest', '--check', isCurrent);
    assert.equal(code, 0, stdout);
  });

  for (const [what, checks] of Object.entries({
    tests: "git diff --name-only | sed -n 's/^a.js/a.test.js/p' | xargs node --test b.test.js",
    lints: ONLY_CHANGED,
  }))
    test(`is not assumed of a check that ${what} only what has changed`, async () => {
      const repo = project(testing(RIGHT), {
        '.dsh/sisyphus/settings.yaml': JSON.stringify({ checks }),
        'release.sh': 'git diff --exit-code',
      });
      const { outcome, stdout } = await land(repo, 'breaks', BREAKS_A);
      assert.deepEqual(outcome, LEFT_OUT, stdout);
      assert.deepEqual((await land(repo, 'adds', { 'c.js': '' })).outcome, LANDED);
    });
});

describe('a linter of what git lists', { concurrency: 2 }, () => {
  for (const [asks, also] of [
    ['--cached', ':'],
    ['main...HEAD', ':'],
    ['main...HEAD', 'git diff --exit-code --name-only && test -z "$(git status -s)"'],
  ])
    test(`finds a fault by \`git diff ${asks}\`, before \`${also}\``, async () => {
      const lints = `git diff --name-only ${asks} | xargs -r -n1 node --check && ${also}`;
      const repo = project(testing(RIGHT), { 'package.json': shop(lints)['package.json'] });
      const { outcome, stdout } = await land(repo, 'breaks', { 'c.js': '(' });
      assert.deepEqual(outcome, LEFT_OUT, stdout);
      assert.match(stdout, /SyntaxError/);
      assert.deepEqual((await land(repo, 'adds', { 'd.js': '' })).outcome, LANDED);
    });

  test('finds it under a task runner that passes on only the PATH', async () => {
    const repo = project(testing(RIGHT), {
      'package.json': shop('env -i PATH="$PATH" sh lint.sh')['package.json'],
      'lint.sh': 'git diff --name-only main...HEAD | xargs -r -n1 node --check',
    });
    assert.match((await land(repo, 'breaks', { 'c.js': '(' })).stdout, /SyntaxError/);
  });

  test('excuses no break with a test that looks beside the git that it finds', async () => {
    const looks = "fs.statSync(run('command -v git').trim() + '-upload-pack')";
    const { outcome, stdout } = await land(
      project(testing(`${looks}; ${RIGHT}`)),
      'breaks',
      BREAKS_A,
    );
    assert.deepEqual(outcome, LEFT_OUT, stdout);
  });

  test('leaves a test free to wrap the git that it finds', async () => {
    const wraps = 'mkdir own && echo "exec $(which git) \\$@" > own/git && chmod +x own/git';
    const repo = project(testing(RIGHT), {
      '.dsh/sisyphus/settings.yaml': JSON.stringify({
        checks: `${wraps} && PATH=$PWD/own:$PATH timeout 9 git status`,
      }),
    });
    assert.deepEqual((await land(repo, 'adds', { 'd.js': '' })).outcome, LANDED);
  });
});

describe('the run of a change on my own folder', { skip, concurrency: 2 }, () => {
  test('has a change reviewed that alters such a test to hide its break', async () => {
    const hides = { ...BREAKS_A, 'a.test.js': onlyIf(IS_CACHED, RIGHT.replace('1', '2')) };
    const { outcome, stdout } = await land(project(onlyIf(IS_CACHED)), 'hides', hides);
    assert.equal(outcome[1], false, stdout);
    assert.match(stdout, /--reviewed/);
  });

  test('sees the files as a landing leaves them, and changes none of mine', async () => {
    const outside = scratch('outside');
    const listing = 'run(\'find parts -printf "%p %y %m\\\\n" | sort\')';
    const repo = project(
      onlyIf(
        IS_CACHED,
        `equal(${listing}, fs.readFileSync('listing', 'utf8')); fs.writeFileSync('.turbo/model', 'Wiped.')`,
      ),
      {
        'parts/gone/deep/file': '',
        'parts/to-file/file': '',
        'parts/to-link/file': '',
        'parts/to-folder': '',
        'parts/é': '',
      },
    );
    const list = () =>
      repo.commit({
        listing: `${shell(repo.root, 'find parts -printf "%p %y %m\\n" | sort').trim()}\n`,
      });
    chmodSync(repo.path('parts'), 0o750);
    list();
    repo.branch('moves');
    for (const name of ['gone', 'to-file', 'to-link', 'to-folder', 'é'])
      rmSync(repo.path(`parts/${name}`), { recursive: true });
    repo.write({ 'parts/to-file': '', 'parts/to-folder/file': '', 'parts/kept': '' });
    symlinkSync(outside, repo.path('parts/to-link'));
    script(repo.root, 'parts/program', '');
    list();
    repo.git('switch', '--quiet', 'main');
    chmodSync(repo.path('parts'), 0o750);
    const { code, stdout } = await cli.run(
      repo.root,
      'land',
      'moves',
      '--reviewed',
      '--branch',
      'next',
    );
    assert.equal(code, 0, stdout);
    assert.deepEqual([repo.git('status', '--short'), repo.read('.turbo/model')], ['', '']);
    assert.equal(existsSync(`${outside}/file`), false);
  });

  test('has what `setup` makes of the change, and not my old build', {
    skip: unlessAll,
  }, async () => {
    const repo = project(onlyIf(IS_CACHED, "equal(run('cat made/out'), run('cat in'))"), {
      '.dsh/sisyphus/settings.yaml': 'setup: mkdir -p made && cp in made/out',
      in: 'Old.',
      'made/out': 'Old.',
    });
    const { outcome, stdout } = await land(repo, 'edits', { in: 'New.' });
    assert.deepEqual([outcome, repo.read('made/out')], [LANDED, 'Old.'], stdout);
  });

  test('does not blame a change for a test that fails there already', {
    skip: unlessAll,
  }, async () => {
    const { outcome, stdout } = await land(project(onlyIf(IS_CACHED, 'equal(1, 2)')), 'adds', {
      'c.js': '',
    });
    assert.deepEqual(outcome, LANDED, stdout);
  });
});
