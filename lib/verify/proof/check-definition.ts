/**
 * What a check is made of besides its tests: the scripts that it runs, and its tools' settings.
 * Rewriting those silences a test as well as deleting it does, so a proof treats them as tests.
 */

import { posix } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { matcherOf } from '../../config/globs.ts';
import { RUNNER_SETTINGS } from '../../config/usual-tests.ts';
import { isRecord } from '../../core/records.ts';

/** The file's text `into`, with the part that defines the check as it is in `from`. */
export type Graft = (from: string, into: string) => string;

type Fields = Record<string, unknown>;

const RUNNER_KEYS = ['jest', 'mocha', 'ava', 'tap', 'c8', 'nyc'];
const PACKAGE_MANAGER = /\b(npm|pnpm|yarn|bun|turbo|nx|lerna)\b|\bnode --run\b/;
const CHECK_SCRIPT = /(^|[-_.]|run)(tests?|checks?|verify|validate|lint|ci)([-_.]|$)/i;
const SHELL_SCRIPT = /\.(sh|bash|ps1)$/;
const RECIPES = /^(gnu)?makefile$|^\.?justfile$/i;
const SECTIONED = /^(pyproject\.toml|setup\.cfg|tox\.ini)$/;
const BUILD_FILE =
  /^(Cargo\.toml|pom\.xml|build\.gradle(\.kts)?|CMakeLists\.txt|Rakefile|noxfile\.py|vite\.config\.\w+|deno\.jsonc?|.*\.csproj)$/;

/** A script or a task runner may reach any of these tools, so their settings always count. */
const LINTER_SETTINGS: Readonly<Record<string, RegExp>> = {
  tsc: /^tsconfig.*\.json$/,
  eslint: /^(eslint\.config\.|\.eslint(rc|ignore))/,
  biome: /^biome\.jsonc?$/,
  ruff: /^\.?ruff\.toml$/,
  mypy: /^\.?mypy\.ini$/,
  flake8: /^\.flake8$/,
  pylint: /^\.?pylintrc$/,
  rubocop: /^\.rubocop/,
  'golangci-lint': /^\.golangci\./,
  pyright: /^pyrightconfig\.json$/,
  clippy: /^\.?clippy\.toml$/,
  coverage: /^\.(coveragerc|nycrc|c8rc)/,
  turbo: /^(turbo|nx)\.json$/,
};

export const isRunnerSetting: (path: string) => boolean = matcherOf(RUNNER_SETTINGS);

export const isToolSetting = (path: string): boolean =>
  Object.values(LINTER_SETTINGS).some((file) => file.test(posix.basename(path)));

const wordsOf = (text: string): string[] => text.split(/[\s;&|()'"/\\=]+/);

function fieldsOf(manifest: string): Fields {
  try {
    const fields: unknown = JSON.parse(manifest.trim());
    return isRecord(fields) ? fields : {};
  } catch {
    // A manifest that cannot be read defines no check.
    return {};
  }
}

const scriptsOf = ({ scripts }: Fields): Fields => (isRecord(scripts) ? scripts : {});

/** Grafts the blocks that begin at `start` and that `isOwn` accepts. They go to the end of the file. */
function graftOfBlocks(start: RegExp, isOwn: (block: string) => boolean): Graft {
  const ownIn = (text: string): string[] =>
    text
      .split(start)
      .filter(isOwn)
      .map((block) => block.trim());
  return (from, into) => {
    if (isDeepStrictEqual(ownIn(from), ownIn(into))) return into;
    const rest = into.split(start).filter((block) => !isOwn(block));
    return `${[rest.join(''), ...ownIn(from)].join('\n')}\n`;
  };
}

export class CheckDefinition {
  readonly #commands: string;
  /** The words of the commands, and of each package script that they lead to. */
  readonly #words: Set<string>;

  /** `manifests` are the texts of the workspace's package.json, before and after the change. */
  constructor(commands: readonly string[], manifests: readonly string[]) {
    this.#commands = commands.join('\n');
    this.#words = new Set(wordsOf(this.#commands));
    if (!PACKAGE_MANAGER.test(this.#commands)) return;
    if (this.#words.has('t')) this.#words.add('test');
    const scripts = manifests.flatMap((text) => Object.entries(scriptsOf(fieldsOf(text))));
    // The loop also visits the words that it adds.
    for (const word of this.#words) {
      const reached = scripts.filter(([name]) => this.#leadsTo(word, name));
      for (const next of reached.flatMap(([, script]) => wordsOf(String(script))))
        this.#words.add(next);
    }
  }

  #leadsTo(word: string, script: string): boolean {
    if (word.endsWith(':*')) return script.startsWith(word.slice(0, -1));
    return word !== '' && [word, `pre${word}`, `post${word}`].includes(script);
  }

  /** Whether the commands ask for this file or folder by name, and so cannot run without it. */
  asksFor(path: string): boolean {
    const name = posix.basename(path);
    return [name, name.replace(/\..*/, '')].some(
      (word) => word !== '' && this.#commands.split(/[\s;&|()'"/\\=:]+/).includes(word),
    );
  }

  includesAllOf(path: string): boolean {
    const name = posix.basename(path);
    return (
      isRunnerSetting(path) ||
      (this.#words.has(name) && CHECK_SCRIPT.test(name) && this.#executes(name)) ||
      (isToolSetting(path) && this.#executes(name))
    );
  }

  /** In `grep -q x check.js` or `node --check check.js`, the file is what is being checked. */
  #executes(name: string): boolean {
    return this.#commands
      .split(/[;&|\n]+/)
      .filter((command) => wordsOf(command).includes(name))
      .every((command) => !/^\s*!?\s*(grep|test|\[|cat|diff|cmp)\s|\s(--check|-n)\s/.test(command));
  }

  /** For a file of which only a part defines the check. */
  graftFor(path: string): Graft | undefined {
    const name = posix.basename(path);
    if (name === 'package.json') return (from, into) => this.#graftManifest(from, into);
    if (SECTIONED.test(name)) {
      if (!this.#executes(name)) return undefined;

      const header = new RegExp(
        `^.*\\b(${['pytest', 'tox', 'testenv', ...Object.keys(LINTER_SETTINGS)].join('|')})\\b.*]`,
      );
      return graftOfBlocks(/^(?=\[)/m, (block) => block.startsWith('[') && header.test(block));
    }
    if (!this.#usesRecipes(name)) return undefined;
    const isRun = (rule: string): boolean =>
      this.#words.has(/^[\w-]+(?=:(?!=))/.exec(rule)?.[0] ?? '\n');
    const graft = graftOfBlocks(/^(?=\S)/m, isRun);
    // A target that only one side has stays, or the check could not run at all.
    return (from, into) => (from.split(/^(?=\S)/m).some(isRun) ? graft(from, into) : into);
  }

  #usesRecipes(name: string): boolean {
    return RECIPES.test(name) && (this.#words.has('make') || this.#words.has('just'));
  }

  #graftManifest(from: string, into: string): string {
    const [source, target] = [fieldsOf(from), fieldsOf(into)];
    const isRun = (script: string): boolean =>
      PACKAGE_MANAGER.test(this.#commands) &&
      this.#words.values().some((word) => this.#leadsTo(word, script));
    const scripts = Object.fromEntries([
      // A script that is asked for by name stays, or the check could not run at all.
      ...Object.entries(scriptsOf(target)).filter(
        ([name]) => !isRun(name) || this.#words.has(name),
      ),
      ...Object.entries(scriptsOf(source)).filter(([name]) => isRun(name)),
    ]);
    const isSame =
      isDeepStrictEqual(scripts, scriptsOf(target)) &&
      RUNNER_KEYS.every((key) => isDeepStrictEqual(source[key], target[key]));
    if (isSame) return into;
    const settings = Object.fromEntries(RUNNER_KEYS.map((key) => [key, source[key]]));
    return `${JSON.stringify({ ...target, ...settings, scripts }, null, 2)}\n`;
  }

  /** For a file that may decide what the check runs, in a way that cannot be told from the rest of it. */
  blurredPartOf(path: string): ((text: string) => string) | undefined {
    const name = posix.basename(path);
    if (SHELL_SCRIPT.test(name) && this.#words.has(name) && this.#executes(name)) return String;
    if (!BUILD_FILE.test(name) && !this.#usesRecipes(name)) return undefined;
    return (text) => (text.match(/^.*(test|skip|exclude|members).*$/gim) ?? []).sort().join('\n');
  }
}
