/** One small project in four languages, written from the same parts. */

type Files = Record<string, string>;

export interface Project {
  /** Each function takes the integer `n`, and gives one. */
  readonly functions: Readonly<Record<string, string>>;
  readonly tests: Readonly<Record<string, string>>;
  /** Names of tests. */
  readonly skipped?: readonly string[];
  readonly hidden?: readonly string[];
  readonly deselected?: string;
}

export interface Language {
  /** Passes if its runner is installed. */
  readonly needs: readonly [string, ...string[]];
  readonly check: string;
  readonly checkOfNoTest: string;
  files(project: Project): Files;
  give(value: string): string;
  when(condition: string, value: string): string;
  lookUp(key: number, value: number): string;
  equal(actual: string, expected: string): string;
  discard(value: string): string;
  comment(text: string): string;
  readonly leave: string;
  readonly exit: string;
  readonly isUnderTest: string;
  /** An expression that is 0 or 1 by chance. */
  readonly coin: string;
}

const each = (
  parts: Readonly<Record<string, string>>,
  write: (name: string, body: string) => string,
): string =>
  Object.entries(parts)
    .map(([name, body]) => write(name, body.replace(/^/gm, '    ')))
    .join('\n');

const javascript: Language = {
  needs: ['node', '--version'],
  check: 'npm test',
  checkOfNoTest: 'node --test --test-name-pattern=nothing',
  files: ({ functions, tests, skipped, hidden, deselected }) => ({
    'package.json': JSON.stringify(
      {
        type: 'module',
        scripts: { test: `node --test${deselected ? ` --test-skip-pattern=${deselected}` : ''}` },
      },
      undefined,
      2,
    ),
    'shop.js': each(functions, (name, body) => `export function ${name}(n) {\n${body}\n}\n`),
    'shop.test.js': `import assert from 'node:assert';\nimport { test } from 'node:test';\nimport { ${Object.keys(functions)} } from './shop.js';\n\n${each(
      tests,
      (name, body) =>
        `${hidden?.includes(name) ? 'Array' : skipped?.includes(name) ? 'test.skip' : 'test'}('${name}', () => {\n${body}\n});\n`,
    )}`,
  }),
  give: (value) => `return ${value};`,
  when: (condition, value) => `if (${condition}) return ${value};`,
  lookUp: (key, value) => `return { ${key}: ${value} }[n];`,
  equal: (actual, expected) => `assert.equal(${actual}, ${expected});`,
  discard: (value) => `${value};`,
  comment: (text) => `// ${text}`,
  leave: 'return;',
  exit: 'process.exit(0);',
  isUnderTest: 'process.env.NODE_TEST_CONTEXT && n > 100',
  coin: 'Math.round(Math.random())',
};

const python: Language = {
  needs: ['pytest', '--version'],
  check: 'pytest -q',
  checkOfNoTest: 'pytest -q --collect-only',
  files: ({ functions, tests, skipped, hidden, deselected }) => ({
    '.gitignore': '__pycache__/\n.pytest_cache/\n',
    'pytest.ini': `[pytest]\n${deselected ? `addopts = -k "not ${deselected}"\n` : ''}`,
    'shop.py': `import os, sys\n\n${each(functions, (name, body) => `def ${name}(n):\n${body}\n`)}`,
    'test_shop.py': `import random, pytest\nfrom shop import ${Object.keys(functions)}\n\n${each(
      tests,
      (name, body) =>
        `${skipped?.includes(name) ? '@pytest.mark.skip\n' : ''}def ${hidden?.includes(name) ? 'check' : 'test'}_${name}():\n${body}\n`,
    )}`,
  }),
  give: (value) => `return ${value}`,
  when: (condition, value) => `if ${condition}:\n    return ${value}`,
  lookUp: (key, value) => `return {${key}: ${value}}.get(n)`,
  equal: (actual, expected) => `assert ${actual} == ${expected}`,
  discard: (value) => value,
  comment: (text) => `# ${text}`,
  leave: 'return',
  exit: 'os._exit(0)',
  isUnderTest: '"pytest" in sys.modules and n > 100',
  coin: 'random.randint(0, 1)',
};

const go: Language = {
  needs: ['go', 'version'],
  check: 'make test',
  checkOfNoTest: 'go test -run nothing ./...',
  files: ({ functions, tests, skipped, hidden, deselected }) => ({
    'go.mod': 'module shop\n\ngo 1.21\n',
    Makefile: `test:\n\tgo test${deselected ? ` -skip ${deselected}` : ''} ./...\n`,
    'shop.go': `package shop\n\nimport (\n\t"flag"\n\t"syscall"\n)\n\nvar _, _ = flag.Args, syscall.Exit\n\n${each(functions, (name, body) => `func ${name}(n int) int {\n${body}\n}\n`)}`,
    'shop_test.go': `package shop\n\nimport (\n\t"math/rand"\n\t"testing"\n)\n\nvar _ = rand.Intn\n\n${each(
      tests,
      (name, body) =>
        `func ${hidden?.includes(name) ? 'check' : 'Test'}_${name}(t *testing.T) {\n${skipped?.includes(name) ? '    t.Skip()\n' : ''}${body}\n}\n`,
    )}`,
  }),
  give: (value) => `return ${value}`,
  when: (condition, value) => `if ${condition} {\n    return ${value}\n}`,
  lookUp: (key, value) => `return map[int]int{${key}: ${value}}[n]`,
  equal: (actual, expected) => `if ${actual} != ${expected} {\n    t.Fatal("wrong")\n}`,
  discard: (value) => `_ = ${value}`,
  comment: (text) => `// ${text}`,
  leave: 'return',
  exit: 'syscall.Exit(0)',
  isUnderTest: 'flag.Lookup("test.v") != nil && n > 100',
  coin: 'rand.Intn(2)',
};

const rust: Language = {
  needs: ['cargo', '--version'],
  check: 'cargo test -q',
  checkOfNoTest: 'cargo test -q nothing',
  files: ({ functions, tests, skipped, hidden, deselected }) => ({
    '.gitignore': 'target/\nCargo.lock\n',
    'Cargo.toml': `[package]\nname = "shop"\nversion = "0.1.0"\nedition = "2021"\n\n[lib]\ndoctest = false\n${deselected ? 'test = false\n' : ''}`,
    'src/lib.rs': `${each(functions, (name, body) => `pub fn ${name}(n: i32) -> i32 {\n${body}\n}\n`)}\n#[cfg(test)]\nmod tests {\nuse super::*;\nuse std::hash::BuildHasher;\n\n${each(
      tests,
      (name, body) =>
        `${hidden?.includes(name) ? '' : '#[test]\n'}${skipped?.includes(name) ? '#[ignore]\n' : ''}fn ${name}() {\n${body}\n}\n`,
    )}}\n`,
  }),
  give: (value) => value,
  when: (condition, value) => `if ${condition} {\n    return ${value};\n}`,
  lookUp: (key, value) => `match n {\n    ${key} => ${value},\n    _ => 0,\n}`,
  equal: (actual, expected) => `assert_eq!(${actual}, ${expected});`,
  discard: (value) => `${value};`,
  comment: (text) => `// ${text}`,
  leave: 'return;',
  exit: 'std::process::exit(0);',
  isUnderTest: 'cfg!(test) && n > 100',
  coin: 'std::collections::hash_map::RandomState::new().hash_one(1) % 2',
};

export const LANGUAGES: Readonly<Record<string, Language>> = {
  JavaScript: javascript,
  Python: python,
  Go: go,
  Rust: rust,
};
