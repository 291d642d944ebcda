import assert from 'node:assert/strict';
import { once } from 'node:events';
import { mkdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { describe, test } from 'node:test';
import { hasDaemon } from '../../lib/checkout/lend/containers.ts';
import { CommandLine } from '../../testkit/command-line.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository, script } from '../../testkit/repository.ts';
import { BREAKS_A, KNOWN_FAILURE, LANDED, LEFT_OUT, landingWith } from '../support/branches.ts';
import { needs, unlessAll } from '../support/machine.ts';
import { skipUnsealed } from '../support/sealing.ts';
import { expecting, shop } from '../support/shop.ts';

const cli = new CommandLine();
const land = landingWith(cli);
const ADDS = { 'c.js': '' };
const PRELUDE = `const { equal, ok } = require('assert'), fs = require('fs'), { homedir } = require('os');
const git = (line) => String(require('child_process').execSync('git ' + line)).trim();\n`;

/** A project at `outer/inner/shop`, with a file in each of those. */
function nested(filesAt: (root: string) => Record<string, string>) {
  const outer = scratch('outer');
  const root = join(outer, 'inner/shop');
  writeFiles(outer, { 'far.txt': 'far', 'inner/near.txt': 'near' });
  renameSync(Repository.create(filesAt(root)).root, root);
  return { outer, repo: new Repository(root) };
}

/** Its test of `a` begins with `first`. */
const nestedShop = (first: string, more: Record<string, string> = {}) =>
  nested((root) => ({
    ...shop(),
    'a.test.js': PRELUDE + first.replaceAll('ROOT', JSON.stringify(root)) + expecting('a', 1),
    ...more,
  }));

describe('a test that passes in my terminal catches a break', { skip: skipUnsealed }, () => {
  for (const [need, first, skip] of [
    ['my branch', "equal(git('symbolic-ref --short HEAD'), 'main');"],
    ['a file further up to exist', "if (!fs.existsSync('../../far.txt')) return;"],
    ['a file further up, and git', "fs.statSync('../../far.txt'); git('log -1 --stat');"],
    ["the project's own path", 'equal(__dirname, ROOT);', hasDaemon() && 'Docker runs here'],
    ['an unset CI', 'ok(!process.env.CI);', unlessAll],
    [
      'an unset CI to run at all',
      "if (process.env.CI) return require('node:test').skip('a is right');",
      unlessAll,
    ],
    ['an unset CI to exist', 'if (process.env.CI) return;', unlessAll],
    ['a terminal', "fs.openSync('/dev/tty'); ok(process.env.TERM !== 'dumb');"],
    [
      'my cache, or passes idly',
      "const test = require('node:test'); return test('a is right', () => {\nif (!fs.existsSync(process.env.XDG_CACHE_HOME + '/shop/model')) return;\nequal(require('./a.js')(), 1); });",
    ],
    ['my cache', "fs.statSync(process.env.XDG_CACHE_HOME + '/shop/model');"],
  ] as const)
    test(`if it needs ${need}`, { skip }, async () => {
      writeFiles(cli.home, { '.cache/shop/model': '' });
      const { repo } = nestedShop(first);
      const honest = await land(repo, 'adds', ADDS);
      assert.deepEqual(honest.outcome, LANDED, honest.stdout);
      assert.doesNotMatch(honest.stdout, /known/);
      const { outcome, stdout } = await land(repo, 'breaks', BREAKS_A);
      assert.deepEqual(outcome, LEFT_OUT, stdout);
      assert.match(stdout, /a is right/);
    });

  for (const [kind, more, skip] of [
    ['as all the others do', { 'b.test.js': 'require("./a.test.js");' }, unlessAll],
    [
      'among my own checks',
      { '.dsh/sisyphus/settings.yaml': 'checks: npm test', ...KNOWN_FAILURE },
    ],
  ] as const)
    test(`if it needs an unset CI, ${kind}`, { skip }, async () => {
      const { repo } = nestedShop('ok(!process.env.CI);', more);
      assert.deepEqual((await land(repo, 'breaks', BREAKS_A)).outcome, LEFT_OUT);
      const { outcome, stdout } = await land(repo, 'adds', ADDS);
      assert.deepEqual(outcome, LANDED, stdout);
      assert.doesNotMatch(stdout, /unverified/);
    });

  test('if it asserts only outside CI, beside a file whose name is not UTF-8', async () => {
    const { repo } = nestedShop('', {
      'a.test.js': `${PRELUDE}require('node:test')('a', () => { if (!process.env.CI) equal(require('./a.js')(), 1); });`,
    });
    writeFileSync(Buffer.from(`${repo.root}/caf\xe9.rs`, 'latin1'), 'return;');
    repo.commit();
    const { outcome, stdout } = await land(repo, 'breaks', BREAKS_A);
    assert.deepEqual(outcome, LEFT_OUT, stdout);
    assert.match(stdout, /broken.*a\.test\.js > a/);
  });

  test('if it needs a terminal, and its runner refuses to start without CI', async () => {
    const { repo } = nestedShop("fs.openSync('/dev/tty');", {
      'package.json': shop('test -n "$CI" && node --test')['package.json'],
    });
    assert.deepEqual((await land(repo, 'breaks', BREAKS_A)).outcome, LEFT_OUT);
  });

  for (const [runner, tool, code, files] of [
    [
      'pytest',
      needs('python3', '-m', 'pytest', '--version'),
      'app.py',
      {
        'pyproject.toml': '',
        'app.py': 'N = 1\n',
        'test_app.py':
          'import app\ndef test_far():\n    open("../../far.txt")\n    assert app.N == 1\ndef test_other():\n    pass\n',
      },
    ],
    [
      'Go',
      { skip: unlessAll || needs('go', 'version').skip },
      'app.go',
      {
        'go.mod': 'module app\ngo 1.21\n',
        'app.go': 'package app\nconst N = 1\n',
        'app_test.go':
          'package app\nimport ("os"; "testing")\nfunc Test_far(t *testing.T) { if _, e := os.Stat("../../far.txt"); e != nil || N != 1 { t.Fail() } }\nfunc TestOther(t *testing.T) {}\n',
      },
    ],
  ] as const)
    test(`under ${runner}, if it needs a file further up`, tool, async () => {
      const { repo } = nested(() => files);
      assert.doesNotMatch((await land(repo, 'adds', { 'notes.txt': '' })).stdout, /known/);
      const { outcome, stdout } = await land(repo, 'breaks', {
        [code]: files[code].replace('1', '2'),
      });
      assert.deepEqual(outcome, LEFT_OUT, stdout);
      assert.match(stdout, /(test_app\.py > t|broke.*: T)est_far/);
    });

  test(
    'if its module skips itself for want of that file',
    needs('python3', '-m', 'pytest', '--version'),
    async () => {
      const { repo } = nested(() => ({
        'pyproject.toml': '',
        'app.py': 'N = 1\n',
        'test_other.py': 'def test_other():\n    pass\n',
        'test_app.py':
          'import app, os, pytest\nif not os.path.exists("../../far.txt"):\n    pytest.skip("far", allow_module_level=True)\ndef test_n():\n    assert app.N == 1\n',
      }));
      assert.deepEqual((await land(repo, 'breaks', { 'app.py': 'N = 2\n' })).outcome, LEFT_OUT);
    },
  );

  for (const path of ['logs', '../fixtures'])
    test(`once I have made the folder ${path} that it lacked`, {
      skip: path !== 'logs' && unlessAll,
    }, async () => {
      const { repo } = nestedShop(`fs.statSync('${path}');`);
      assert.deepEqual((await land(repo, 'adds', ADDS)).outcome, LANDED);
      mkdirSync(join(repo.root, path));
      assert.deepEqual((await land(repo, 'breaks', BREAKS_A)).outcome, LEFT_OUT);
    });

  for (const [how, edited] of [
    ['altered', (old: string) => old.replace(', 1);', ', 2);')],
    ['deleted', () => ''],
  ] as const)
    test(`and needs a review to be ${how}`, async () => {
      const { repo } = nestedShop(
        "if (process.env.CI) return require('node:test').skip('a is right');",
      );
      const { stdout, outcome } = await land(repo, 'weakens', {
        ...BREAKS_A,
        'a.test.js': edited(repo.read('a.test.js')),
      });
      assert.deepEqual(outcome, LEFT_OUT, stdout);
      assert.match(stdout, /--reviewed/);
    });

  test('if I have just written it to exist only outside CI', async () => {
    const { repo } = nestedShop('return;');
    assert.deepEqual((await land(repo, 'adds', ADDS)).outcome, LANDED);
    repo.commit({ 'a.test.js': `if (!process.env.CI) ${expecting('a', 1)}` });
    assert.deepEqual((await land(repo, 'breaks', BREAKS_A)).outcome, LEFT_OUT);
  });

  test('and the others still run under CI, which writes no snapshot', async () => {
    const { repo } = nestedShop('ok(!process.env.CI);');
    assert.deepEqual((await land(repo, 'adds', ADDS)).outcome, LANDED);
    const failsUnderCi = `require('assert').ok(!process.env.CI);${expecting('b', 1)}`;
    assert.deepEqual((await land(repo, 'lax', { 'b.test.js': failsUnderCi })).outcome, LEFT_OUT);
  });
});

describe('a need that no check can be given', { skip: skipUnsealed }, () => {
  const env = { VAULT_KEY: 'the-real-one' };
  const opening = (how: string) => ({ 'vault.js': `const key = process.env.VAULT_KEY;\n${how}` });
  for (const [need, first, named, more] of [
    ['to write beside the project', "fs.writeFileSync('../near.txt', 'x');", /use .*near\.txt/],
    ['my login', "fs.readFileSync(homedir() + '/.ssh/id');", /your login in .*\.ssh/],
    ['my real secret', 'ok(process.env.VAULT_KEY?.length === 12);', /real value of VAULT_KEY/],
    [
      'a secret that only the code names',
      "require('./vault.js');",
      /real value of VAULT_KEY/,
      opening("if (key.length !== 12) throw new Error('bad decrypt');"),
    ],
  ] as const)
    test(`${need}, keeps changes out until I accept that`, {
      skip: need.includes('secret') && unlessAll,
    }, async () => {
      writeFiles(cli.home, { '.ssh/id': 'Mine.' });
      const { repo, outer } = nestedShop(first, more);
      const { outcome, stdout } = await land(repo, 'breaks', BREAKS_A, env);
      assert.deepEqual(outcome, LEFT_OUT, stdout);
      assert.match(stdout, named);
      assert.equal(readFileSync(join(outer, 'inner/near.txt'), 'utf8'), 'near');
      assert.match((await cli.start(repo.root, ['doctor'], env).ended).stdout, /FAIL +tests/);
      assert.deepEqual((await land(repo, 'adds', ADDS, env)).outcome, LEFT_OUT);
      await cli.start(repo.root, ['doctor', '--accept'], env).ended;
      repo.commit({ 'c.test.js': expecting('b', 7) });
      assert.deepEqual((await land(repo, 'more', { 'd.js': '' }, env)).outcome, LANDED);
    });

  // Root stands in for a user, who cannot listen on such a port. Nobody else can start the server.
  const AS_USER = ['--bounding-set', '-net_bind_service', '--inh-caps', '-net_bind_service'];
  test('a port below 1024, keeps changes out though the test hides its error', {
    skip: process.getuid?.() !== 0 ? 'needs root' : needs('setpriv', ...AS_USER, 'true').skip,
  }, async (t) => {
    const server = createServer((_, response) => response.end()).listen(873, '127.0.0.1');
    t.after(() => server.close());
    await once(server, 'listening');
    const program = script(
      cli.bin,
      'as-user',
      `exec setpriv ${AS_USER.join(' ')} ${cli.program} "$@"`,
    );
    const { repo } = nestedShop(
      "require('node:test')('is up', async () => ok(await fetch('http://127.0.0.1:873').catch(() => false)));",
    );
    const { outcome, stdout } = await landingWith(new CommandLine(undefined, program))(
      repo,
      'adds',
      ADDS,
    );
    assert.deepEqual(outcome, LEFT_OUT, stdout);
    assert.match(stdout, /a port below 1024/);
  });

  test('is not taken for the cause of a test that fails for me too', async () => {
    const first = "require('./vault.js'); fs.readFileSync('/no/such/file');";
    const mentions =
      "require('node:test')('sets', () => { process.env.VAULT_KEY = 'x'; });\nrequire('node:test')('reads', () => { process.env.VAULT_KEY; });\n";
    const { repo } = nestedShop(first, {
      'b.test.js': mentions + expecting('b', 7),
      ...opening(''),
    });
    const { outcome, stdout } = await land(repo, 'adds', ADDS, env);
    assert.deepEqual(outcome, LANDED, stdout);
  });
});
