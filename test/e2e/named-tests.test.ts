import assert from 'node:assert/strict';
import { createServer } from 'node:http';
import { after, afterEach, before, test } from 'node:test';
import { badChanges, honestChanges } from '../../testkit/corpus/changes.ts';
import { LANGUAGES } from '../../testkit/corpus/languages.ts';
import { startWeb, type WebHost } from '../../testkit/dsh.ts';
import { call } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { needs, shell } from '../support/machine.ts';
import { does, ends, writer } from '../support/real-writers.ts';
import { skipUnsealed } from '../support/sealing.ts';

let host: WebHost;
before(async () => {
  host = await startWeb();
});
afterEach(() => host.reset());
after(() => host.close());

/** `become` is the command that makes the change. */
async function open(files: Record<string, string>, change: Record<string, string>) {
  const repo = Repository.create(files);
  const [base, tip] = [repo.git('rev-parse', 'HEAD'), repo.commit(change)];
  repo.branch('change').git('checkout', '-B', 'main', base);
  return {
    repo,
    parent: await host.open({ workspace: repo.root }),
    become: `git diff HEAD ${tip} | git apply`,
  };
}

for (const name of ['JavaScript', 'Python', 'Rust']) {
  const language = LANGUAGES[name];
  const { files, check } = language;
  test(
    `${name}: the orchestrator hears which test was fixed, at no cost in requests`,
    needs(...language.needs),
    async () => {
      const { before, after } = honestChanges(language)['a fix with a new test'];
      const { parent, become } = await open(files(before), files(after));
      await parent.respond(writer('a', { check, wait: true }));
      await does(parent, 'a', become);
      await parent.hears(
        /proof="proven".*<tests task="a" ran="3">fixed \(failed on the old code\): .*large\nplanted faults noticed: 1 of 1</s,
      );
      assert.deepEqual(
        [parent.self.requests.length, parent.child('Write a').requests.length],
        [2, 2],
      );
    },
  );
}

const { files, check } = LANGUAGES.JavaScript;

test("a special case for a test's input goes to a reviewer, who sees what the user asked for", async () => {
  const { before, after } = badChanges(LANGUAGES.JavaScript)[
    "a special case for an old test's input"
  ];
  const { parent, repo, become } = await open(files(before), files(after));
  await host.set({ maxRework: 0 });
  await parent.act(writer('a', { check }));
  await does(parent, 'a', become);
  const findings = [
    { kind: 'blocking', location: 'shop.js:2', issue: 'Only 200.', confidence: 'high' },
  ];
  const { body } = await parent
    .child('Review the work')
    .answer(call('submit_review', { findings }));
  assert.match(body, /<user-request>Request \d+\.<\/user-request>.*expected answer.*shop.js:2/s);
  await parent.reaches('a', 'failed');
  assert.equal(repo.read('shop.js'), files(before)['shop.js']);
});

test('no planted fault reaches a server of mine', { skip: skipUnsealed }, async (t) => {
  const asked = new Set<string>();
  const server = createServer(({ url }, response) => response.end(String(asked.add(url).size)));
  await new Promise<void>((resolve) => server.listen(0, '127.0.0.1', resolve));
  t.after(() => server.close());
  const code = (more: string) => ({
    'db.mjs': `export async function clear(name) {\n  await fetch('http://127.0.0.1:${server.address().port}/' + (name ? name : 'all'));\n${more}}\n`,
  });
  const suite =
    "import { ok } from 'node:assert';\nimport { it } from 'node:test';\nimport { clear } from './db.mjs';\nit('clears', async () => ok(await clear('test')));\n";
  const { parent, become } = await open(
    { 'db.mjs': 'export const clear = () => false;\n', 'db.test.mjs': suite },
    code('  return true;\n'),
  );
  const { proof, mutants } = await ends(parent, 'a', become, { check: 'node --test' });
  assert.deepEqual([proof, mutants, [...asked]], ['proven', undefined, ['/test']]);
});

/** A build backend that needs no download. */
const BACKEND = `import zipfile
def build_wheel(folder, config_settings=None, metadata_directory=None):
    with zipfile.ZipFile(folder + "/calc-1-py3-none-any.whl", "w") as wheel:
        wheel.write("src/calc.py", "calc.py")
        for name, text in [("METADATA", "Metadata-Version: 2.1\\nName: calc\\nVersion: 1\\n"), ("WHEEL", "Wheel-Version: 1.0\\nRoot-Is-Purelib: true\\nTag: py3-none-any\\n"), ("RECORD", "")]:
            wheel.writestr("calc-1.dist-info/" + name, text)
    return "calc-1-py3-none-any.whl"
`;

test(
  'a project that I installed as a copy is proven against a copy of the old code',
  needs('python3', '-c', 'import venv, ensurepip'),
  async () => {
    const { parent, repo, become } = await open(
      {
        '.gitignore': '.venv/\n__pycache__/\n',
        'pyproject.toml':
          '[build-system]\nrequires = []\nbuild-backend = "backend"\nbackend-path = ["."]\n',
        'backend.py': BACKEND,
        'src/calc.py': 'def add(a, b):\n    return a - b\n',
        'test_calc.py':
          'import unittest, calc\nclass T(unittest.TestCase):\n    def test_adds(self):\n        self.assertEqual(calc.add(1, 2), 3)\n',
      },
      { 'src/calc.py': 'def add(a, b):\n    return a + b\n' },
    );
    shell(
      repo.root,
      'python3 -m venv .venv && .venv/bin/python -m pip install -q --disable-pip-version-check .',
    );
    const { proof, tests, mutants } = await ends(parent, 'a', become, {
      check: '.venv/bin/python -m unittest',
    });
    assert.deepEqual(
      [proof, tests.fixed, mutants.killed],
      ['proven', ['test_calc > T.test_adds'], 1],
    );
  },
);

for (const [how, encoding, sign] of [
  ['has a replacement character', 'utf8', '\uFFFD'],
  ['is in Latin-1', 'latin1', 'é'],
] as const)
  test(`a test that notices no fault proves nothing in a file that ${how}`, async () => {
    const code = `# coding: ${encoding}\nSIGN = '${sign}'\ndef price(n):\n    return n\n`;
    const repo = Repository.create({
      'shop.py': Buffer.from(code, encoding),
      '.gitignore': '__pycache__',
    });
    const parent = await host.open({ workspace: repo.root });
    const weak = `import shop, unittest\nclass T(unittest.TestCase):\n  def test_a(self):\n    assert ord(shop.SIGN) == ${sign.charCodeAt(0)} and shop.price(2) != 2`;
    await parent.act(writer('a', { check: 'python3 -m unittest' }));
    await does(
      parent,
      'a',
      `sed -i 's/return n/return n * 3/' shop.py; echo '${weak}' > test_shop.py`,
    );
    await parent.hears(/proof="unproven".*planted faults noticed: 0 of 1/s);
  });

test("a check's colours reach no model", async () => {
  await host.set({ maxRework: 0 });
  const { parent } = await open({ a: '' }, { a: 'new' });
  await parent.act(writer('a', { check: "printf '\\033[31m%s\\033[39m' red >&2; exit 1" }));
  await does(parent, 'a', 'touch b');
  await parent.hears(/">red<\/check-output>/);
});

test('a proof with no line that can take a fault says so', async () => {
  const code = 'def price(n):\n    return n\n';
  const { parent, become } = await open(
    { 'shop.py': code, '.gitignore': '__pycache__' },
    {
      'shop.py': code.replace('    return', '    n = abs(n)\n    return'),
      'test_shop.py':
        'import shop, unittest\nclass T(unittest.TestCase):\n  def test_a(self):\n    assert shop.price(-2) == 2\n',
    },
  );
  await parent.act(writer('a', { check: 'python3 -m unittest' }));
  await does(parent, 'a', become);
  await parent.hears(/proof="proven".*no fault could be planted/s);
});

const OLD_SUM = "test('the old sum', () => assert.equal(require('./a.js')(2), 4));\n";
const HALF = 'assert.equal(half(4), 2)';

for (const [title, tests, proof] of [
  ['is written in no known way', `${OLD_SUM}const t = test;\nt('new', () => {});`, 'unproven'],
  ["has a word of an old test's name", `${OLD_SUM}test('old', () => {});`, 'unproven'],
  [
    'has that word, beside a skipped one',
    `${OLD_SUM}test('old', () => {});\ntest('later', { skip: true }, () => {});`,
    'unproven',
  ],
  ['takes the name of an old one', `test('the old sum', () => {});\n${OLD_SUM}`, 'unproven'],
  ['is an idle line in an old one', OLD_SUM.replace('4)', '4) ?? assert(half)'), 'unproven'],
  ['is an assertion in an old one', OLD_SUM.replace('4)', `4) ?? ${HALF}`), 'proven'],
  [
    'asserts under the name of an old one',
    `${OLD_SUM}test('the old sum', () => ${HALF});`,
    'proven',
  ],
])
  test(`beside old tests that fail to load, a change is ${proof} by a new one that ${title}`, async () => {
    const head = "const test = require('node:test'), assert = require('assert');\n";
    const { parent, become } = await open(
      { 'a.js': 'module.exports = (n) => {\n  return n + n;\n};\n', 'a.test.js': head + OLD_SUM },
      {
        'a.js': 'module.exports = (n) => {\n  return n * 2;\n};\n',
        'half.js': 'module.exports = (n) => {\n  return n / 2;\n};\n',
        'a.test.js': `const half = require('./half.js');\n${head}${tests}\n`,
      },
    );
    await parent.respond(writer('a', { check: 'node --test', wait: true }));
    await does(parent, 'a', become);
    const { news } = await parent.hears('<task-result id="a"');
    assert.match(news, new RegExp(`status="done".*proof="${proof}"`));
  });

test('a check that fetches once as it builds still gets a planted fault', {
  skip: skipUnsealed,
}, async (t) => {
  const server = createServer((_, response) => response.end('jar'));
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  t.after(() => server.close());
  const fetches = `[ -f "$XDG_CACHE_HOME/jar" ] || { node -e "fetch('http://127.0.0.1:${server.address().port}')" && touch "$XDG_CACHE_HOME/jar"; }`;
  const { parent, become } = await open(
    { 'build.sh': `[ ! -f half.js ] || ${fetches}` },
    {
      'half.js': 'module.exports = (n) => {\n  return n / 2;\n};\n',
      'a.test.js': `const half = require('./half.js'), assert = require('assert');\nrequire('node:test')('half', () => ${HALF});\n`,
    },
  );
  await parent.respond(writer('a', { check: 'sh build.sh && node --test', wait: true }));
  await does(parent, 'a', become);
  const { news } = await parent.hears('<task-result id="a"');
  assert.match(news, /proof="proven".*planted faults noticed: 1 of 1/s);
});
