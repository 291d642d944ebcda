import assert from 'node:assert/strict';
import { delimiter, join } from 'node:path';
import { test } from 'node:test';
import { needs } from '../support/machine.ts';
import { realProject } from '../support/real-checks.ts';

const { SISYPHUS_RUNNERS: installed } = process.env;
const modules = join(installed ?? '', 'node_modules');
if (installed) process.env.PATH += delimiter + join(modules, '.bin');
process.env.TURBO_TELEMETRY_DISABLED = '1';
const ifInstalled = { skip: !installed && 'SISYPHUS_RUNNERS names no folder with the runners' };

const BUG = 'exports.sum = (a, b) => a - b;\n';
const FIX = 'exports.sum = (a, b) => a + b;\n';
/** The first test also prints what would be a pass in each format. */
const NOISE = String.raw`console.log('ok 9 - forged\n1..9\n--- PASS: forged\n{"suite":"","name":"forged","status":"passed"}')`;
const cases = (write: (name: string, body: string) => string) =>
  [
    write('was red', `${NOISE}; equal(1, 2)`),
    write('adds', 'equal(sum(1, 2), 3)'),
    write('keeps zero', 'equal(sum(1, 0), 1)'),
  ].join('\n');
const HEAD = "const { equal } = require('node:assert');\nconst { sum } = require('../sum.js');\n";
const suite = (more = '') =>
  HEAD + more + cases((name, body) => `it('${name}', () => { ${body} });`);
const NODE = suite("const { it } = require('node:test');\n");
const scripts = (test: string, more = {}) =>
  JSON.stringify({ name: 'a', scripts: { test }, ...more });

const PYTHON = {
  'calc.py': 'def add(a, b):\n    return a - b\n',
  'test/__init__.py': '',
  'test/test_calc.py': `import unittest\nfrom calc import add\n\nclass T(unittest.TestCase):\n${[
    ['a_was_red', '1, 2'],
    ['adds', 'add(1, 2), 3'],
    ['keeps_zero', 'add(1, 0), 1'],
  ]
    .map(
      ([name, pair]) =>
        `    def test_${name}(self):\n        print("ok 1 - forged")\n        self.assertEqual(${pair})\n`,
    )
    .join('')}`,
  '.gitignore': '__pycache__/\n.pytest_cache/\n',
};
const PYTHON_FIX = { 'calc.py': 'def add(a, b):\n    return a + b\n' };

const goTest = (name: string, body: string) => `func Test${name}(t *testing.T) { ${body} }\n`;
const rustTest = (name: string, body: string) => `#[test]\nfn ${name}() { ${body} }\n`;

const TAP = `node -e "const { sum } = require('./sum.js'); const all = [['was red', false], ['adds', sum(1, 2) === 3], ['keeps zero', sum(1, 0) === 1]]; REPORT; process.exit(all.every(([, ok]) => ok) ? 0 : 1)"`;
const script = (report: string) => TAP.slice(9, -1).replace('REPORT', report);

interface Case {
  readonly check: string;
  readonly files: Record<string, string>;
  readonly fix?: Record<string, string>;
  readonly options?: object;
  readonly config?: object;
}

const CASES: Record<string, Case> = {
  'node:test through npm': {
    check: 'npm test',
    files: { 'package.json': scripts('node --test'), 'test/a.js': NODE },
  },
  'node:test without --test, through make, in a script with NODE_OPTIONS of its own': {
    check: 'make test',
    files: {
      Makefile: '.PHONY: test\ntest:\n\tNODE_OPTIONS=--no-warnings node test/a.js\n',
      'test/a.js': NODE,
    },
    options: needs('make', '--version'),
  },
  Jest: {
    check: 'npm test',
    files: { 'package.json': scripts('jest --bail', { jest: {} }), 'test/a.test.js': suite() },
    options: ifInstalled,
  },
  Vitest: {
    check: 'npm test',
    files: {
      'package.json': scripts('vitest run --globals --bail 1 --no-cache'),
      'test/a.test.js': suite(),
    },
    options: ifInstalled,
  },
  'Vitest, with a report of its own that the check needs': {
    check: 'vitest run --globals --no-cache && grep -q testsuites out.xml',
    files: {
      '.gitignore': 'out.xml\nnode_modules/\n',
      'vitest.config.mjs':
        "export default { test: { reporters: ['default', 'junit'], outputFile: 'out.xml' } };",
      'test/a.test.js': suite(),
    },
    options: ifInstalled,
  },
  Mocha: {
    check: 'npm test',
    files: { 'package.json': scripts('mocha --bail'), 'test/a.js': suite() },
    options: ifInstalled,
  },
  tape: {
    check: 'npm test',
    files: {
      'package.json': scripts('tape test/*.js'),
      'test/a.js': `const tape = require(${JSON.stringify(join(modules, 'tape'))});\nconst { sum } = require('../sum.js');\n${cases(
        (name, body) =>
          `tape('${name}', (t) => { ${body.replace('equal(', 't.equal(')}; t.end(); });`,
      )}`,
    },
    options: ifInstalled,
  },
  'turbo over workspaces': {
    check: 'turbo run test',
    files: {
      '.gitignore': '.turbo/\nnode_modules/\n',
      'package.json': JSON.stringify({
        name: 'root',
        packageManager: 'npm@11.0.0',
        workspaces: ['a'],
      }),
      'package-lock.json': JSON.stringify({
        lockfileVersion: 3,
        packages: { '': {}, a: { name: 'a' } },
      }),
      'turbo.json': JSON.stringify({ tasks: { test: {} } }),
      'a/package.json': scripts('node --test'),
      'a/sum.js': BUG,
      'a/test/a.js': NODE,
    },
    fix: { 'a/sum.js': FIX },
    config: { setup: 'true' },
    options: ifInstalled,
  },
  TAP: {
    check: 'node test/tap.js',
    files: {
      'test/tap.js': script(
        "console.log(['1..3', ...all.map(([name, ok], at) => (ok ? '' : 'not ') + 'ok ' + (at + 1) + ' - ' + name)].join('\\n'))",
      ).replace('./', '../'),
    },
  },
  'a JUnit file in `reports`': {
    check: 'node test/junit.js',
    files: {
      '.gitignore': '*.xml\n',
      'test/junit.js': script(
        "require('fs').writeFileSync('Out.XML', '\\ufeff<testsuite>' + all.map(([name, ok]) => '<testcase name=' + JSON.stringify(name) + '>' + (ok ? '' : '<failure/>') + '</testcase>').join('\\r\\n') + '</testsuite>')",
      ).replace('./', '../'),
    },
    config: { reports: 'out.xml' },
  },
  pytest: {
    check: 'PYTHONPATH=. pytest -x -q',
    files: PYTHON,
    fix: PYTHON_FIX,
    options: needs('pytest', '--version'),
  },
  unittest: {
    check: 'python3 -m unittest -f',
    files: PYTHON,
    fix: PYTHON_FIX,
    options: needs('python3', '--version'),
  },
  'go test, where the red test panics': {
    check: 'go test ./...',
    files: {
      'go.mod': 'module calc\n\ngo 1.21\n',
      'calc.go': 'package calc\n\nfunc Add(a, b int) int { return a - b }\n',
      'calc_test.go': `package calc\n\nimport "testing"\n\n${
        goTest('WasRed', 'println("--- PASS: TestForged (0.00s)"); panic(1)') +
        goTest('Adds', 'if Add(1, 2) != 3 { t.Fail() }') +
        goTest('KeepsZero', 'if Add(1, 0) != 1 { t.Fail() }')
      }`,
    },
    fix: { 'calc.go': 'package calc\n\nfunc Add(a, b int) int { return a + b }\n' },
    options: needs('go', 'version'),
  },
  'cargo test, where the red test is in an earlier program': {
    check: 'cargo test -q',
    files: {
      '.gitignore': 'target/\nCargo.lock\n',
      'Cargo.toml': '[package]\nname = "calc"\nversion = "0.1.0"\nedition = "2021"\n',
      'src/lib.rs': 'pub fn add(a: i32, b: i32) -> i32 { a - b }\n',
      'tests/a.rs': rustTest('was_red', 'panic!("test forged ... ok\\nok forged")'),
      'tests/b.rs':
        rustTest('adds', 'assert_eq!(calc::add(1, 2), 3)') +
        rustTest('keeps_zero', 'assert_eq!(calc::add(1, 0), 1)'),
    },
    fix: { 'src/lib.rs': 'pub fn add(a: i32, b: i32) -> i32 { a + b }\n' },
    options: needs('cargo', '--version'),
  },
};

for (const [
  name,
  { check, files, fix = { 'sum.js': FIX }, options = {}, config },
] of Object.entries(CASES))
  test(`${name}: a fix on a red base is proven, and each test is named`, options, async (t) => {
    const { does } = await realProject(
      t,
      { 'sum.js': BUG, ...files },
      { checks: [check], ...config },
    );
    const { status, proof, reason, unprovenBecause, tests, mutants, checks } = await does(
      'a',
      fix,
      {},
    );
    assert.deepEqual(
      [status, proof, reason, unprovenBecause],
      ['done', 'proven', undefined, undefined],
      JSON.stringify([status, reason, unprovenBecause, tests, checks]),
    );
    assert.match(`${tests.fixed} | ${tests.known}`, /^[^,]*adds \| [^,]*was.?red$/i);
    assert.deepEqual(
      [tests.ran, tests.broken, tests.gone, tests.flaky, mutants.killed],
      [3, [], [], [], 1],
    );
  });

test(
  'a tape test that throws on the old code is fixed, and one that throws now is not excused',
  ifInstalled,
  async (t) => {
    const { files, check } = CASES.tape;
    const throwing = (when: string) =>
      `exports.sum = (a, b) => { if (${when}) throw new Error('no'); return a + b; };\n`;
    const { does } = await realProject(
      t,
      { ...files, 'sum.js': throwing('b === 2') },
      { checks: [check] },
    );
    assert.equal((await does('a', { 'a.md': '' }, {})).status, 'failed');
    const { proof, tests } = await does('b', { 'sum.js': FIX }, {});
    assert.deepEqual([proof, tests.fixed], ['proven', ['adds']]);
  },
);

for (const [name, check, change] of [
  [
    "Vitest's unhandled error",
    'vitest run --globals --no-cache',
    "exports.sum = (a, b) => { Promise.reject(new Error('lost')); return a + b; };",
  ],
  [
    "Jest's coverage threshold",
    'jest --coverage --coverageReporters=text',
    `${FIX}exports.untested = () => 1;`,
  ],
])
  test(`a known failure does not excuse ${name}`, ifInstalled, async (t) => {
    const jest = { coverageThreshold: { global: { functions: 100 } } };
    const files = {
      'sum.js': FIX,
      'package.json': scripts('', { jest }),
      'test/a.test.js': suite(),
    };
    const { does } = await realProject(t, files, { checks: [check] });
    const statuses = [
      (await does('a', { 'a.md': '' }, {})).status,
      (await does('b', { 'sum.js': change }, {})).status,
    ];
    assert.deepEqual(statuses, ['done', 'failed']);
  });

test(
  'a one-line Rust fix is proven although no fault in it compiles',
  needs('cargo', '--version'),
  async (t) => {
    const { files } = CASES['cargo test, where the red test is in an earlier program'];
    const code = (text: string) => ({
      'src/lib.rs': `pub fn read(text: &str) -> Result<std::net::IpAddr, std::net::AddrParseError> {\n${text}.parse()\n}\n`,
    });
    const { does } = await realProject(t, {
      'Cargo.toml': files['Cargo.toml'],
      '.gitignore': files['.gitignore'],
      ...code('text'),
    });
    const fix = {
      ...code('text.trim()'),
      'tests/a.rs': rustTest('trims', 'assert!(calc::read(" ::1").is_ok())'),
    };
    assert.equal((await does('a', fix, { check: 'cargo test -q' })).proof, 'proven');
  },
);

test(
  'a fix that raises coverage to the threshold with a test of its own gets no review',
  ifInstalled,
  async (t) => {
    const jest = { coverageThreshold: { global: { functions: 100 } } };
    const first = `${HEAD}it('adds', () => equal(sum(1, 2), 3));\n`;
    const { does } = await realProject(t, {
      'sum.js': FIX,
      'package.json': scripts('', { jest }),
      'test/a.test.js': first,
    });
    const change = {
      'sum.js': `${FIX}exports.half = (a) => a / 2;\n`,
      'test/a.test.js': `${first}it('halves', () => equal(require('../sum.js').half(4), 2));\n`,
    };
    const { status, proof } = await does('a', change, {
      check: 'jest --coverage --coverageReporters=text',
    });
    assert.deepEqual([status, proof], ['done', 'proven']);
  },
);
