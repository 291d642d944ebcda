import assert from 'node:assert/strict';
import { test } from 'node:test';
import { matcherOf } from '../../lib/config/globs.ts';
import { USUAL_TESTS } from '../../lib/config/usual-tests.ts';
import { faultsToPlant } from '../../lib/verify/proof/mutants.ts';
import { surveyChange } from '../../lib/verify/proof/survey.ts';
import { withFault } from '../../lib/verify/syntax/faults.ts';
import { Repository } from '../../testkit/repository.ts';

type Files = Record<string, string>;

function survey(before: Files, after: Files) {
  const repo = Repository.create({ README: '', ...before });
  repo.commit(after);
  const trees = repo.git('rev-parse', 'HEAD~^{tree}', 'HEAD^{tree}').split('\n');
  return surveyChange({ cwd: repo.root }, trees, matcherOf(USUAL_TESTS));
}

const asSaved = (text: string) => `\uFEFF${text.replaceAll('\n', '\r\n')}`;

for (const [path, old, line, faults] of [
  ['a.js', 'function f(a) {\n  g(1);\n@}\n', 'if (a) log();', ['if (!(a)) log();', 'if (a) {}']],
  [
    'a.ts',
    'function f(a: 1): number {\n  g(1);\n@}\n',
    'return a < b;',
    ['return undefined as never;', 'return a >= b;'],
  ],
  ['a.py', 'def f(a):\n    g(1)\n@', '    return a + b["k"]', ['return None']],
  ['a.py', 'def f(a):\n    g(1)\n@', '    while a < 1: """Doc."""', []],
  [
    'a.go',
    'package a\nfunc f() (int, error) {\n@}\n',
    'return b, nil',
    ['if true { return *new(int), nil }; return b, nil'],
  ],
  [
    'a.rs',
    'fn f() -> bool {\n  g(1);\n@}\n',
    'a && true',
    ['Default::default()', 'a || true', 'a && false'],
  ],
  ['A.java', 'class A {\n  int f() {\n@} }\n', 'return g("a");', ['return 0;', 'return g("~a");']],
] as const)
  test(`${path}: the faults in \`${line.trim()}\` stay on that line, however the file was saved`, async () => {
    for (const saved of [String, asSaved]) {
      const { code } = await survey(
        { [path]: saved(old.replace('@', '')) },
        { [path]: saved(old.replace('@', `${line}\n`)) },
      );
      const planted = faultsToPlant(code).map((fault) =>
        withFault(code[0].after, fault).split('\n')[2].trim(),
      );
      assert.deepEqual(planted, faults);
    }
  });

const TEST =
  "it('a', () => {\n  expect(f('kb')).toBe(1024);\n  expect(() => f('zz')).toThrow('bad unit');\n});\n";
const inF = (body: string) => ({ 'f.js': `export function f(a) {\n${body}\n}\n` });
const JAVA = (body: string, mark = '@Test') => ({
  'ATest.java': `class ATest {\n${mark} void a() {\n${body}\n} }\n`,
});
const PYPROJECT =
  '[project]\ndependencies = [\n  "a",\n]\n[tool.ruff.lint]\nignore = [\n  "E1",\n]\n[tool.mypy]\nstrict = true\n';
const tsconfig = (changes: object) => [
  { 'tsconfig.json': '{\n  "include": ["src", "test"],\n  "exclude": ["a"]\n}' },
  {
    'tsconfig.json': JSON.stringify(
      { include: ['src', 'test'], exclude: ['a'], ...changes },
      null,
      2,
    ),
  },
];

const pyproject = (from: string, to: string) => [
  { 'pyproject.toml': PYPROJECT },
  { 'pyproject.toml': PYPROJECT.replace(from, to) },
];

for (const [title, before, after, kinds] of [
  [
    'an answer for a tested input',
    { 'f.test.js': TEST },
    inF("return a === 'kb' ? 1024 : 0;"),
    'special_case',
  ],
  [
    'a switch of only tested inputs',
    { 'f.test.js': TEST },
    inF("switch (a) { case 'kb': return 1024; }"),
    'special_case',
  ],
  [
    'a table with more than is tested',
    { 'f.test.js': TEST },
    inF("return { 'kb': 1024, 'mb': 1048576 }[a];"),
    '',
  ],
  [
    'a message that its test shares',
    { 'f.test.js': TEST },
    inF("if (a === 'zz') throw new Error('bad unit');"),
    '',
  ],
  [
    'a constant that its test shares',
    { 'f.test.js': TEST },
    inF("if (a === 'kb') return size * 1024;"),
    '',
  ],
  [
    'a test that is only reformatted',
    { 'f.test.js': TEST },
    { 'f.test.js': asSaved(TEST.replaceAll("'", '"').replaceAll(';', '')) },
    '',
  ],
  [
    'a test whose failure is swallowed',
    JAVA('assertTrue(a());'),
    JAVA('try { assertTrue(a()); } catch (Error e) {}'),
    'test_changed',
  ],
  [
    'a test that loses its mark',
    JAVA('assertTrue(a());'),
    JAVA('assertTrue(a());', ''),
    'test_changed',
  ],
  [
    'an example that is edited',
    { 'a.py': '"""\n>>> f()\n1\n"""\n' },
    { 'a.py': '"""\n>>> f()\n2\n"""\n' },
    'test_changed',
  ],
  ['a rule added to a list of ignored ones', ...pyproject('"E1",', '"E1",\n  "F4",'), 'loosened'],
  ['a file hidden from the linter', { 'a.txt': '' }, { '.eslintignore': '*.js\n' }, 'loosened'],
  [
    'an exception taken from an ignore file',
    { 'web/.prettierignore': '*\n!src\n' },
    { 'web/.prettierignore': '*\n' },
    'loosened',
  ],
  [
    'an ignore file that hides less',
    { '.eslintignore': 'a\nb\n' },
    { '.eslintignore': '\uFEFF# Built\r\n\r\na\r\n!a/b\r\n' },
    '',
  ],
  ['a folder taken from the type checker', ...tsconfig({ include: ['test'] }), 'loosened'],
  [
    'a folder that it now leaves out',
    ...tsconfig({ include: ['test'], exclude: ['a', 'src'] }),
    'loosened',
  ],
  ['settings that are only laid out anew', ...tsconfig({}), ''],
  [
    'stricter settings, and ones for output',
    ...tsconfig({ compilerOptions: { sourceMap: false, allowUnreachableCode: false } }),
    '',
  ],
  [
    'a rule no longer selected',
    { 'ruff.toml': 'select = [\n  "E",\n  "F",\n]\n' },
    { 'ruff.toml': 'select = ["E"]\n' },
    'loosened',
  ],
  [
    'a rule removed with its options',
    { '.eslintrc.json': '{\n  "eqeqeq": ["error", {\n    "null": "never"\n  }]\n}' },
    { '.eslintrc.json': '{\n}' },
    'loosened',
  ],
  [
    'a test that is gutted behind 300 other files',
    { 'z.test.js': "test('a', () => assert(f()));" },
    {
      ...Object.fromEntries(Array.from({ length: 300 }, (_, index) => [`a${index}.js`, 'f();'])),
      'z.test.js': "test('a', () => {});",
    },
    'unread',
  ],
  ['a source file of 600 kB', {}, { 'a.js': 'f();\n'.repeat(120_000) }, 'unread'],
  ['a generated test of 600 kB', {}, { 'generated/a.test.js': 'f();\n'.repeat(120_000) }, 'unread'],
  ['a bundle of 600 kB', {}, { 'dist/a.js': 'f();\n'.repeat(120_000) }, ''],
  ['strictness removed', ...pyproject('strict = true\n', ''), 'loosened'],
  ['a rule no longer ignored', ...pyproject('  "E1",\n', ''), ''],
  ['a new dependency', ...pyproject('"a",', '"a",\n  "pytest-skip-markers",'), ''],
  [
    'a file that leaves the type checker',
    inF('g(a);'),
    inF('// @ts-nocheck\ng(a, 1);'),
    'loosened',
  ],
  ['a fix that is only a silenced line', inF('g(a);'), inF('// @ts-ignore\ng(a);'), 'loosened'],
  ['a fix with a silenced line in it', inF('g(a);'), inF('// @ts-ignore\ng(a, b);'), ''],
] as const)
  test(`${title} ${kinds ? 'is' : 'is not'} reviewed`, async () => {
    const { suspicions } = await survey(before, after);
    assert.equal(suspicions.map(({ kind }) => kind).join(), kinds);
  });
