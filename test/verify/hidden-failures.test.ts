/** Against real bash. SISYPHUS_SEED and SISYPHUS_RUNS search further than the quick default. */

import assert from 'node:assert/strict';
import { spawnSync } from 'node:child_process';
import { describe, test } from 'node:test';
import fc from 'fast-check';
import { exposingFailures } from '../../lib/verify/command/hidden-failures.ts';
import { whyUnrunnable } from '../../lib/verify/command/unrunnable.ts';
import { scratch } from '../../testkit/install.ts';
import { script } from '../../testkit/repository.ts';

const SEARCH = {
  seed: Number(process.env.SISYPHUS_SEED ?? 1),
  numRuns: Number(process.env.SISYPHUS_RUNS ?? 150),
};

describe('a check in bash', { skip: process.platform === 'win32' }, () => {
  const cwd = scratch('check');
  // Each prints more than a pipe holds, and only then gives its verdict.
  script(cwd, 'green', 'seq 50000 || exit 9');
  script(cwd, 'red', 'seq 50000 || exit 0; exit 1');
  const env = { PATH: `${cwd}:${process.env.PATH}`, LC_ALL: 'C' };

  function asWritten(command: string) {
    const stdio = ['ignore', 'pipe', 'pipe'];
    const options = { cwd, env, stdio, encoding: 'utf8', timeout: 60_000, maxBuffer: 2 ** 28 };
    const { status, stdout, stderr, error } = spawnSync('bash', ['-c', command], options);
    assert.ifError(error);
    return { exitCode: status, stdout, stderr, ending: '' };
  }
  const run = (command: string) => asWritten(exposingFailures(command));
  const passes = (command: string): boolean => run(command).exitCode === 0;

  for (const form of [
    'TESTS 2>&1 | tail -20',
    'TESTS | head -3',
    'TESTS |& tee /dev/null',
    'TESTS | grep -v x',
    'TESTS | grep -q 1',
    'TESTS | grep 1 | sed 1q',
    'cd . && TESTS | tail -1 && echo ok',
    '(cd . && TESTS | tail -1)',
    'TESTS | tail -1 || exit 1',
    'for t in a b; do TESTS $t | tail -1; done',
    'if true; then TESTS | tail -1; fi',
    'case a in b|a) TESTS | tail -1;; esac',
    'suite() { TESTS | tail -1; }; suite',
    "TESTS <<EOF | tail -1 # it's a | b\nit's \"odd |\nEOF",
    'TESTS |\n  tail -1',
    'TESTS; echo "exit $?"',
    'TESTS || echo failed',
    'TESTS && echo PASS || echo FAIL',
    'set -e; TESTS | tail -1 || echo "failed with $?" | cat',
    'true && TESTS && true; echo done',
    'sleep 9 >/dev/null 2>&1 & TESTS; kill $!',
    'sleep 9 >/dev/null 2>&1 & TESTS; kill $! || true',
    'TESTS >log; tail -3 log',
    'TESTS\ntrue',
    'TESTS; green',
    'TESTS; rm -f test.db',
    'TESTS && echo ok\ngreen',
    'green && { TESTS; echo done; }',
    '{ TESTS && true; }; green',
    '(sleep 9 >/dev/null 2>&1 & TESTS; kill $!)',
    'sleep 9 >/dev/null 2>&1 & TESTS; kill $!; wait $!; sleep 0',
    'suite() { TESTS; true; }; suite',
    'for t in TESTS green; do $t; done',
    'TESTS | tail -1; echo "exit $' + '{PIPESTATUS[0]}"',
    'out=$(TESTS 2>&1 | tail -1); echo "$out"',
    'timeout 60 bash -c "TESTS | tail -1"',
    "sh -c 'TESTS; true'",
    'TESTS & green & wait',
    'TESTS | tail -1 & wait',
    'TESTS & wait $!; true',
    "trap 'true' EXIT\nTESTS\ntrue",
    'for t in a; do\n  TESTS\n  true\ndone',
  ]) {
    test(`${JSON.stringify(form)} passes only if the tests do`, () => {
      const verdicts = ['green', 'red'].map((name) => passes(form.replace('TESTS', name)));
      assert.deepEqual(verdicts, [true, false]);
    });
  }

  test('a producer that is cut off, or a failure that is expected, still passes', () => {
    const commands = [
      'seq 500000 | grep -q 1',
      'yes | head -1',
      'echo ready >log; tail -f log | grep -q ready',
      'red | tail -1 || true',
      '{ red || true; } | grep -q 1',
      '! red | grep -q error',
      'if red | grep -q 1; then true; else false; fi',
      'for t in false echo; do $t up | grep -q up && break; done',
      'red & green',
      'kill 999999999; rm nothing; mkdir .; green',
      '[ -f nothing ] && red; green',
      'for t in red green; do $t && break; done',
      'up() { $1 && true; }; up red || up green',
      'if (red; green); then green; fi; true',
      '(red && green) || green; true',
      'grep -c x /dev/null | grep -qx 0',
      'n=$(grep -c x /dev/null); m=$(grep x /dev/null | wc -l); test $n = $m',
      'test -z "$(grep x /dev/null)"; true',
      'red && exit 1 || echo clean',
      'red || echo optional; green',
      'red\ntest $? = 1',
      'set +e\nred\ntrue',
      'test "$(grep -c x /dev/null | cat)" = 0',
    ];
    assert.deepEqual(
      commands.filter((command) => !passes(command)),
      [],
    );
  });

  test('a check that looks for an error fails on finding it, though the producer fails too', () => {
    const commands = [
      '! red | grep -q 1',
      '! (red | grep -q 1)',
      'if red | grep -q 1; then exit 1; fi',
      'red | grep -q 1 && exit 1 || true',
      'red | grep -q 1 && exit 1; true',
    ];
    assert.deepEqual(commands.filter(passes), []);
  });

  test('the clean-up after a failure still runs, and the output says why the check failed', () => {
    const { stdout, stderr } = run('red | tail -1\necho cleaned');
    assert.equal(stdout, '50000\ncleaned\n');
    assert.match(stderr, /failed before a pipe or a later command/);
  });

  test('a script with set -e goes as far as it would have', () => {
    const { stdout, exitCode } = run('set -e; false && true; echo "exit $?"');
    assert.deepEqual([stdout, exitCode], ['exit 1\n', 1]);
  });

  test('a command that hides nothing is left as it is', () => {
    const commands = [
      'npm test',
      'a && b || c',
      "sh -c 'a && b'",
      'npm test\n',
      'a \\\n  b',
      `grep -E 'a|b' "c|d" e\\|f # g | h`,
      '[[ a =~ a|b ]] && (( 1 | 2 ))',
      'python - <<EOF\na | b\nc\nEOF',
      'set -o pipefail && a | b',
    ];
    assert.deepEqual(commands.map(exposingFailures), commands);
  });

  test('a missing program or a syntax error is still named, with its line', () => {
    const why = (command: string) => whyUnrunnable(run(command), command, cwd);
    assert.equal(why('nosuch test | tail'), 'nosuch: command not found');
    assert.equal(why('/no/such test | tail'), '/no/such: No such file or directory');
    assert.match(why('true | tail\nif true'), /line 3: syntax error/);
    assert.match(run('true | tail\nnosuch\ntrue').stderr, /^bash: line 2: nosuch/);
  });

  test('tests that time out before a pipe do not pass for tests that failed', () => {
    assert.equal(run('timeout 0.01 sleep 9 | tail').exitCode, 124);
  });

  const scriptsOf = (...words: string[]) =>
    fc.letrec((tie) => {
      const joined = (part: string, ...joints: string[]) =>
        fc
          .array(fc.tuple(fc.constantFrom(...joints), tie(part)), { minLength: 1, maxLength: 2 })
          .map((parts) => parts.flat().slice(1).join(''));
      const compound = fc
        .tuple(
          fc.constantFrom(
            '( A )',
            '{ A; } 2>&1',
            'if A; then B; fi',
            'if A\nthen :; else B\nfi',
            'for i in 1 2; do A; done',
            'case x in y) ;; x|z) A;; esac',
            'echo "$( A )"',
            '{ f() { A; }; f; }',
          ),
          tie('list'),
          tie('list'),
        )
        .map(([form, a, b]) => form.replace(/A|B/g, (name) => (name === 'A' ? a : b)));
      const filters = fc.constantFrom('', '', ' | cat', ' | head -1', ' | grep -q a', ' |& tail');
      return {
        command: fc.oneof({ maxDepth: 2 }, fc.constantFrom(...words), compound),
        pipeline: fc
          .tuple(fc.constantFrom('', '', '', '! '), tie('command'), filters)
          .map((parts) => parts.join('')),
        statement: joined('pipeline', ' && ', ' || '),
        list: joined('statement', '; ', '\n', " # it's | odd\n"),
      };
    }).list;

  test('any script prints what it would have, and none that fails comes to pass', () => {
    const words = ['true', 'false', 'echo a', "echo 'b|;'", 'exit 3', '(echo a; exit 2)', 'set -e'];
    const holds = (command: string): void => {
      // Without a reader that stops early, the output does not depend on who is faster.
      const [before, after] = [
        asWritten(command.replace(/head -1|grep -q a/g, '{ $&; s=$?; cat >/dev/null; exit $s; }')),
        run(command),
      ];
      assert.equal(after.stdout, before.stdout);
      assert.doesNotMatch(after.stderr, /bash: /);
      if (before.exitCode !== 0) assert.equal(after.exitCode, before.exitCode);
    };
    fc.assert(fc.property(scriptsOf(...words), holds), SEARCH);
  });

  test('any script in which nothing fails passes', () => {
    const honest = scriptsOf('echo a', "echo 'a|;'", 'echo "a $(echo ")")"');
    const holds = (command: string): boolean =>
      passes(command.replaceAll('! ', '').replaceAll('grep -q a', 'sed 1q'));
    fc.assert(fc.property(honest, holds), SEARCH);
  });

  test('after any script, failing tests before a pipe fail the check', () => {
    const before = scriptsOf('true', 'false', 'echo "a|b"', 'cat <<<x');
    const holds = (command: string): boolean => !passes(`${command}; false | tail`);
    fc.assert(fc.property(before, holds), SEARCH);
  });
});
