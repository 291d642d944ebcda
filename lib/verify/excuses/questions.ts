/** What the tests' code asks about where it runs. A test that returns early, or that is never defined, shows in no result. */

import { leafOf, type TestResult } from '../../core/model/tests.ts';
import type { JobContext } from '../../engine/job.ts';
import { testsIn } from '../../engine/policy/path-rules.ts';
import { toWorkspace } from '../../git/changes.ts';
import { git, splitZ } from '../../git/run.ts';
import { textsOf } from '../../git/texts.ts';
import { mentionOf, secretsBut } from '../../system/logins.ts';
import { literally } from '../../system/secrets.ts';
import type { BlameRequest } from '../blame.ts';
import { isRunnerSetting } from '../proof/check-definition.ts';

const TERMINAL = `["'.]CI([^A-Za-z0-9_]|$)|is-ci|ci-info|isTTY|isatty`;
/** With no value, in the same line or one of the next three. */
const THEN_RETURNS = new RegExp(
  `(${TERMINAL})(.{0,200}\\r?\\n){0,3}.{0,200}\\breturn( Ok\\(\\(\\)\\))? *([;,}]|\\r?$)`,
  'm',
);

export interface Questions {
  /** Those that name `CI`, a terminal or one of `secrets`. */
  readonly lines: readonly string[];
  readonly returnsOutsideTerminal: boolean;
  /** The user's secrets that checks lack, each with the sources of the tests that name it. */
  readonly secrets: ReadonlyMap<string, readonly string[]>;
}

const patternOf = (secret: string): string =>
  `(^|[^A-Za-z0-9_])${literally(mentionOf(secret))}([^A-Za-z0-9_]|$)`;

export async function questionsIn(
  { parent: { workspace }, settings }: JobContext,
  { repository, terms }: BlameRequest,
  tree: string,
): Promise<Questions> {
  const lacked = secretsBut(settings.config.checkSecrets);
  const asks = [TERMINAL, ...lacked.map(patternOf)].join('|');
  // Git searches for plain words many times faster.
  const words = ['CI', 'is-ci', 'ci-info', 'isTTY', 'isatty', ...lacked.map(mentionOf)];
  const search = ['grep', '--full-name', '-zIlwF', ...words.flatMap((word) => ['-e', word]), tree];
  const isTest = testsIn(terms, workspace, repository.root);
  const files = splitZ(await git(search, { ...repository.raw, tolerate: [1] })).filter((name) =>
    toWorkspace(repository, workspace, [name.slice(tree.length + 1)]).some(
      // Rust keeps its tests beside its code.
      (path) =>
        !path.includes('\n') && (isTest(path) || isRunnerSetting(path) || path.endsWith('.rs')),
    ),
  );
  const sources = [...(await textsOf(repository.raw, files)).values()];
  const naming = (pattern: string, texts: readonly string[]): string[] => {
    const found = new RegExp(pattern, 'm');
    return texts.filter((text) => found.test(text));
  };
  const secrets = lacked.map((secret) => [secret, naming(patternOf(secret), sources)] as const);
  return {
    lines: sources.flatMap((source) => naming(asks, source.split('\n'))),
    returnsOutsideTerminal: sources.some((source) => THEN_RETURNS.test(source)),
    secrets: new Map(secrets.filter(([, own]) => own.length > 0)),
  };
}

/** Finds a test's own name in its source. */
export const wordFor = ({ name }: TestResult): RegExp =>
  new RegExp(`(?<!\\w)${literally(leafOf(name).replace(/\[.*/, ''))}(?!\\w)`);
