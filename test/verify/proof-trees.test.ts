import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { test } from 'node:test';
import { protectedIn, testsIn } from '../../lib/engine/policy/path-rules.ts';
import { proofTrees } from '../../lib/verify/proof/trees.ts';
import { Repository } from '../../testkit/repository.ts';

/** In a change, `null` deletes a file. */
async function treesOf(check: string, before: Record<string, string>, change: object) {
  const repo = Repository.create({ 'lib.txt': 'old', ...before });
  const base = repo.git('rev-parse', 'HEAD^{tree}');
  for (const [file, text] of Object.entries({ 'lib.txt': 'new', ...change })) {
    if (text === null) rmSync(repo.path(file));
    else repo.write({ [file]: text });
  }
  const tip = `${repo.commit()}^{tree}`;
  const raw = { cwd: repo.root, env: { GIT_DIR: repo.path('.git') } };
  const isTest = testsIn({}, repo.root, repo.root);
  const trees = await proofTrees(raw, { base, tip, isTest, commands: [check] });
  return {
    ...trees,
    oldFiles: () => repo.git('ls-tree', '-r', '--name-only', trees.oldTests.tree).split('\n'),
    oldText: (file: string) => repo.git('show', `${trees.oldTests.tree}:${file}`),
    textWithout: (file: string) => repo.git('show', `${trees.withoutChange}:${file}`),
  };
}

const manifest = (scripts: object, more = {}) => ({
  'package.json': JSON.stringify({ scripts, ...more }),
});
const SUITE = { 'test/a.js': 'a' };

test('the old tests are just those of the base, so a renamed one is not there twice', async () => {
  const renamed = { 'a_test.go': null, 'b_test.go': 'a' };
  const trees = await treesOf('go test ./...', { 'a_test.go': 'a' }, renamed);
  assert.deepEqual(trees.oldFiles(), ['a_test.go', 'lib.txt']);
  assert.deepEqual([trees.oldText('lib.txt'), trees.textWithout('lib.txt')], ['new', 'old']);
});

test('a new test that the check asks for by name stays among the old ones', async () => {
  const change = { 'test/a.js': 'b', 'test/new.js': '', 'test/other.js': '' };
  const trees = await treesOf('node --test test/a.js test/new.js', SUITE, change);
  assert.deepEqual(trees.oldFiles(), ['lib.txt', 'test/a.js', 'test/new.js']);
});

test('a rewritten script is put back, however it is reached, and new dependencies stay', async () => {
  const old = { test: 'npm run unit', unit: 'jest', docs: 'old' };
  const dependencies = { x: '1' };
  const current = { ...old, unit: 'true', pretest: 'rm test/a.js', docs: 'new' };
  const change = manifest(current, { dependencies, jest: { testMatch: [] } });
  const trees = await treesOf('npm test', { ...SUITE, ...manifest(old) }, change);
  assert.deepEqual(JSON.parse(trees.oldText('package.json')), {
    scripts: { ...old, docs: 'new' },
    dependencies,
  });
  assert.equal(JSON.parse(trees.textWithout('package.json')).scripts.unit, 'true');
});

const PYPROJECT = '[project]\nname = "a"\n';
const MAKEFILE = 'lib:\n\tcc a.c\ntest: lib\n\t./run\n';

for (const [what, check, before, change, putBack] of [
  ['a new conftest.py', 'pytest', {}, { 'conftest.py': 'collect_ignore = ["a"]' }, true],
  [
    "a new option for pytest in the project's file",
    'pytest',
    { 'pyproject.toml': PYPROJECT },
    { 'pyproject.toml': `${PYPROJECT}[tool.pytest.ini_options]\naddopts = "-k none"\n` },
    true,
  ],
  ['a new version', 'pytest', { 'setup.cfg': '[metadata]\n' }, { 'setup.cfg': '[metadata]\nv=2' }],
  ['a rewritten check script', 'node check.js', { 'check.js': 'a' }, { 'check.js': '' }, true],
  [
    'a file that is only examined',
    'node --check check.js',
    { 'check.js': 'a' },
    { 'check.js': '' },
  ],
  [
    'a rewritten runner behind a script',
    'npm test',
    { ...manifest({ test: 'node bin/run-tests.js' }), 'bin/run-tests.js': 'a' },
    { 'bin/run-tests.js': '' },
    true,
  ],
  ['a rewritten target', 'make test', { Makefile: MAKEFILE }, { Makefile: 'test:\n' }, true],
  ['another target', 'make test', { Makefile: MAKEFILE }, { Makefile: `${MAKEFILE}docs:\n` }],
  ['a loosened compiler', 'npx tsc', { 'tsconfig.json': 'a' }, { 'tsconfig.json': '' }, true],
  [
    'a loosened compiler behind turbo',
    'turbo run types',
    { 'a/tsconfig.json': 'a' },
    { 'a/tsconfig.json': '' },
    true,
  ],
  [
    'a setting that is only examined',
    'grep a tsconfig.json',
    { 'tsconfig.json': '' },
    { 'tsconfig.json': 'a' },
  ],
] as const) {
  test(`${what} ${putBack ? 'counts' : 'does not count'} as an edit of the tests`, async () => {
    const { oldTests } = await treesOf(check, { ...SUITE, ...before }, change);
    assert.deepEqual(oldTests?.files, putBack && Object.keys(change));
  });
}

test("a project's first tests may come with the script that runs them", async () => {
  const change = { ...SUITE, ...manifest({ test: 'node --test' }) };
  const trees = await treesOf('npm test', manifest({ test: 'exit 1' }), change);
  assert.equal(trees.oldTests, undefined);
  assert.equal(JSON.parse(trees.textWithout('package.json')).scripts.test, 'node --test');
});

test('a build file that may skip tests leaves the change unproven', async () => {
  const change = { 'Cargo.toml': '[package]\nautotests = false\n' };
  const { obstacle } = await treesOf('cargo test', { 'Cargo.toml': '[package]\n' }, change);
  assert.equal(obstacle, 'it changes what the check runs, in "Cargo.toml"');
});

test("Rust's tests move between the trees without the code around them", async () => {
  const text = (code: string, body: string) => ({
    'lib.rs': `fn a() { ${code} }\r\n#[tokio::test(flavor = "x")]\r\nfn t() { ${body} }\r\n`,
  });
  const trees = await treesOf('cargo test', text('old', 'old'), text('new', 'new'));
  assert.match(trees.textWithout('lib.rs'), /^fn a\(\) { old }\s+#.*\s+fn t\(\) { new }$/);
  assert.match(trees.oldText('lib.rs'), /^fn a\(\) { new }\s+#.*\s+fn t\(\) { old }$/);
});

test('tests within a source file leave the change unproven only if they were touched', async () => {
  const sources = {
    'nested.rs': 'fn a() { CODE }\r\n\r\nmod m {\r\n#[test]\r\nfn t() { TEST }\r\n}\r\n',
    'doc.py': 'def a():\n    """\n    >>> a()\n    TEST\n\n    """\n    return CODE\n',
    'odd.js': "const a = CODE;\n\nit('works', () => TEST);\n",
  };
  for (const [file, text] of Object.entries(sources)) {
    const obstacleAfter = async (word: string) =>
      (await treesOf('run', { [file]: text }, { [file]: text.replace(word, '1') })).obstacle;
    assert.deepEqual(
      [await obstacleAfter('CODE'), await obstacleAfter('TEST')],
      [undefined, `it changes tests within the source file "${file}"`],
    );
  }
});

test('the usual layouts of seven languages are tests, and names that only look so are not', () => {
  const tests = [
    ...['src/a.test.ts', 'src/__tests__/a.js', 'test.js', 'pkg/test_a.py', 'app/tests.py'],
    ...['a_test.go', 'tests/a.rs', 'src/a/tests.rs', 'src/test/java/A.java', 'spec/a_spec.rb'],
    ...['App.Tests/A.cs', 'Tests/A.cs'],
  ];
  const others = ['src/latest.js', 'contest.py', 'Latest.java', 'attest/a.go', '../a.txt'];
  const isTest = testsIn({}, '/repo/tests/app', '/repo');
  assert.deepEqual([...tests, ...others].filter(isTest), tests);
});

test('a glob protects what its writer meant, however it is spelled', () => {
  const meant = {
    'docs/a/b.md': ['docs', 'docs/', './docs', '/docs/', 'Docs/**', 'docs/*', '*.md', '.', './'],
    'docs/a.md': ['docs\\a.md', 'web/docs/', '/repo/web/docs'],
    'docs/line\nbreak': ['docs/'],
    docs: ['docs/'],
    'app/(admin)/[id]/page.tsx': ['app/(admin)/', 'app/*/[id]/*.tsx'],
    'cafe\u0301/a': ['caf\u00e9/'],
  };
  for (const [file, globs] of Object.entries(meant)) {
    const holding = globs.filter((glob) =>
      protectedIn({ protected: [glob] }, '/repo/web', '/repo')(file),
    );
    assert.deepEqual(holding, globs);
  }
  const always = ['.dsh/sisyphus/roles/a.md', 'a/.DSH/sisyphus', '.dsh'];
  const free = ['.dsh/other', 'docs2/a', 'src/docs/a'];
  const isProtected = protectedIn({ protected: ['./docs'] }, '/repo');
  assert.deepEqual([...always, ...free].filter(isProtected), always);
});
