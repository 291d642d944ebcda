import assert from 'node:assert/strict';
import { join } from 'node:path';
import { test } from 'node:test';
import { findTests } from '../../lib/config/find-tests.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { scratch } from '../../testkit/install.ts';

const npm = (more: object = {}) => JSON.stringify({ scripts: { test: 'jest' }, ...more });
const VENV = { '.venv/pyvenv.cfg': '' };
const UNITTEST = 'import unittest\n';

const CASES: [string, Record<string, string>, string[], string?][] = [
  ['npm', { 'package.json': npm() }, ['npm test']],
  ['a manifest saved on Windows', { 'package.json': `\ufeff${npm()}\r\n` }, ['npm test']],
  [
    "npm's placeholder",
    { 'package.json': npm({ scripts: { test: 'echo "Error: no test specified" && exit 1' } }) },
    [],
  ],
  ['a broken manifest', { 'package.json': '{' }, []],
  ['pnpm', { 'package.json': npm(), 'pnpm-lock.yaml': '' }, ['pnpm test']],
  ['Yarn by name', { 'package.json': npm({ packageManager: 'yarn@4.1.0' }) }, ['yarn test']],
  ['Bun', { 'package.json': npm(), 'bun.lock': '' }, ['bun run test']],
  [
    'tests of a build',
    { 'package.json': npm({ scripts: { build: 'tsc', test: 'mocha dist/test' } }) },
    ['npm run build && npm test'],
  ],
  [
    'npm workspaces',
    { 'package.json': '{"workspaces":["p/*"]}', 'p/a/package.json': npm() },
    ['npm test --workspaces --if-present'],
  ],
  [
    'a pnpm workspace',
    { 'pnpm-workspace.yaml': '', 'p/a/package.json': npm() },
    ['pnpm -r --no-bail test'],
  ],
  [
    'a member of one',
    { 'pnpm-workspace.yaml': '', 'p/a/package.json': npm() },
    ['pnpm test'],
    'p/a',
  ],
  [
    'a folder within a project',
    { 'package.json': npm(), 'src/a.js': '' },
    ['cd .. && npm test'],
    'src',
  ],
  ['pytest', { 'tests/test_a.py': '' }, ['python3 -m pytest']],
  [
    'pytest on a package in src/, which the machine may have installed too',
    { 'tests/test_a.py': '', 'src/shop/__init__.py': '' },
    ['PYTHONPATH=src:$PYTHONPATH python3 -m pytest'],
  ],
  [
    'pytest in an environment',
    { ...VENV, 'pyproject.toml': '[tool.pytest.ini_options]' },
    ['.venv/bin/python -m pytest'],
  ],
  [
    'unittest',
    { ...VENV, 'tests/test_a.py': UNITTEST },
    ['.venv/bin/python -m unittest discover -s tests'],
  ],
  [
    'tests within a package',
    { 'setup.py': '', 'shop/__init__.py': '', 'shop/test/test_a.py': '' },
    ['python3 -m pytest'],
  ],
  [
    'unittest within a package in src/',
    { ...VENV, 'src/shop/__init__.py': '', 'src/shop/test_a.py': UNITTEST },
    ['.venv/bin/python -m unittest discover -s src'],
  ],
  ['Django', { ...VENV, 'manage.py': '' }, ['.venv/bin/python manage.py test']],
  ['Python with no tests', { 'pyproject.toml': '', 'a.py': '' }, []],
  ['Cargo', { 'Cargo.toml': '[package]' }, ['cargo test']],
  [
    'a Cargo workspace',
    { 'Cargo.toml': '[workspace]\r\n', 'a/Cargo.toml': '' },
    ['cargo test --workspace'],
  ],
  ['Go, before make', { 'go.mod': '', Makefile: 'test:\n' }, ['go test ./...']],
  [
    'a Go workspace',
    { 'go.work': '', 'a/go.mod': '', 'b/go.mod': '' },
    ['cd a && go test ./...', 'cd b && go test ./...'],
  ],
  ['Maven', { 'pom.xml': '', 'a/pom.xml': '' }, ['mvn -B test']],
  ["Gradle's wrapper", { 'settings.gradle.kts': '', gradlew: '' }, ['./gradlew test']],
  ['make', { Makefile: '.PHONY: test\r\ncheck test: all\r\n\t./t\r\n' }, ['make test']],
  ['make with no such target', { Makefile: '.PHONY: test\ntest := 1\nlatest:\n' }, []],
  [
    'two languages',
    { 'go.mod': '', 'web app;x/package.json': npm() },
    ['go test ./...', "cd 'web app;x' && npm test"],
  ],
  [
    "others' projects",
    {
      'examples/a/package.json': npm(),
      'node_modules/a/package.json': npm(),
      'sub/.git': '',
      'sub/go.mod': '',
    },
    [],
  ],
];

for (const [name, files, commands, workspace = '.'] of CASES)
  test(`the project's tests are found: ${name}`, () => {
    const root = scratch('work');
    writeFiles(root, files);
    assert.deepEqual(findTests(join(root, workspace), root, 'posix'), commands);
  });
