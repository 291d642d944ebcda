/** What the project's code asks about where it runs. A test that returns early, or that is never defined, shows in no result. */

import { leafOf, type TestResult } from '../../core/model/tests.ts';
import type { JobContext } from '../../engine/job.ts';
import { testsIn } from '../../engine/policy/path-rules.ts';
import { toWorkspace } from '../../git/changes.ts';
import { git, splitZ } from '../../git/run.ts';
import { textsOf } from '../../git/texts.ts';
import { mentionOf, secretsBut, stemOf } from '../../system/logins.ts';
import { literally } from '../../system/secrets.ts';
import type { BlameRequest } from '../blame.ts';
import { isRunnerSetting } from '../proof/check-definition.ts';

/** Git searches for plain words many times faster. */
const TERMINAL_WORDS = ['CI', 'is-ci', 'ci-info', 'isTTY', 'isatty'];
const TERMINAL = `["'.]CI([^A-Za-z0-9_]|$)|is-ci|ci-info|isTTY|isatty`;
/** With no value, in the same line or one of the next three. */
const THEN_RETURNS = new RegExp(
  `(${TERMINAL})(.{0,200}\\r?\\n){0,3}.{0,200}\\breturn( Ok\\(\\(\\)\\))? *([;,}]|\\r?$)`,
  'm',
);

const IS_CODE = /\.([cm]?[jt]sx?|py|go|rs|java|kts?|rb|php|cs|swift|exs?|sh|properties)$/;

export interface Questions {
  /** The tests' lines that name `CI`, a terminal or one of `secrets`. */
  readonly lines: readonly string[];
  readonly returnsOutsideTerminal: boolean;
  /** The user's secrets that checks lack and the project names, each with the sources of the tests that do. */
  readonly secrets: ReadonlyMap<string, readonly string[]>;
}

const anyOf = (words: readonly string[]): RegExp =>
  new RegExp(`(?<!\\w)(${words.map(literally).join('|')})(?!\\w)`);

export async function questionsIn(
  { parent: { workspace }, settings }: JobContext,
  { repository, terms }: Pick<BlameRequest, 'repository' | 'terms'>,
  tree: string,
): Promise<Questions> {
  const { raw, root } = repository;
  const lacked = secretsBut(settings.config.checkSecrets);
  const wordsFor = (secret: string): string[] => [mentionOf(secret), stemOf(secret)];
  const words = [...TERMINAL_WORDS, ...lacked.flatMap(wordsFor)];
  const search = ['grep', '--full-name', '-zIlwF', ...words.flatMap((word) => ['-e', word]), tree];
  const found = splitZ(await git(search, { ...raw, tolerate: [1] })).filter(
    (name) => !name.includes('\n'),
  );
  const those = (isWanted: (path: string) => boolean): string[] =>
    found.filter((name) =>
      toWorkspace(repository, workspace, [name.slice(tree.length + 1)]).some(isWanted),
    );
  const isTest = testsIn(terms, workspace, root);
  const ofTests = new Set(those((path) => isTest(path) || isRunnerSetting(path)));
  const texts = await textsOf(raw, [
    ...ofTests.union(new Set(those((path) => IS_CODE.test(path)))),
  ]);
  // Rust keeps tests beside its code.
  const tests = [...texts].flatMap(([name, text]) =>
    ofTests.has(name) || text.includes('#[test]') ? text : [],
  );
  const secrets = new Map<string, string[]>();
  for (const secret of lacked) {
    const [loosely, exactly] = [anyOf(wordsFor(secret)), anyOf([mentionOf(secret)])];
    const naming = tests.filter((text) => loosely.test(text));
    if (naming.length > 0 || texts.values().some((text) => exactly.test(text)))
      secrets.set(secret, naming);
  }
  const asks = [new RegExp(TERMINAL), ...secrets.keys().map((secret) => anyOf(wordsFor(secret)))];
  return {
    lines: tests.flatMap((text) =>
      text.split('\n').filter((line) => asks.some((each) => each.test(line))),
    ),
    returnsOutsideTerminal: tests.some((text) => THEN_RETURNS.test(text)),
    secrets,
  };
}

/** Finds a test's own name in its source. */
export const wordFor = ({ name }: TestResult): RegExp => anyOf([leafOf(name).replace(/\[.*/, '')]);
