/**
 * The variables that a project's checks get. Some tests pass in the user's terminal, and fail with our `PORT`, without a
 * secret or with a read-only home. So a project keeps the environment in which the most of its tests have passed.
 */

import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Checkout } from '../checkout/checkout.ts';
import type { Repository } from '../git/repository.ts';
import { makeFolder } from '../system/entries.ts';
import { withheldVariables } from '../system/programs.ts';
import { contentsOf, writeIfChanged } from '../system/write-whole.ts';

/** From the least usual. All but `usual` have no `PORT`, and a stand-in for each secret. */
export const ENVIRONMENTS = ['own home', 'plain', 'usual'] as const;
export type Environment = (typeof ENVIRONMENTS)[number];

/** Some libraries refuse a key of under 32 characters. */
const STAND_IN = 'stand-in-for-a-secret-that-checks-do-not-get';
const OWN_HOME = '.git/home';

const pathIn = ({ shadow }: Repository): string => join(shadow.directory, 'check-environment');

export const keptEnvironment = (repository: Repository): Environment =>
  ENVIRONMENTS.find((each) => each === contentsOf(pathIn(repository))) ?? 'usual';

export const keepEnvironment = (repository: Repository, environment: Environment): void =>
  writeIfChanged(pathIn(repository), environment);

export function variablesFor(
  { root }: Checkout,
  environment: Environment = 'usual',
): Record<string, string> {
  if (environment === 'usual') return {};
  const standIns = Object.fromEntries(withheldVariables().map((name) => [name, STAND_IN]));
  if (environment === 'plain' || !makeFolder(root, OWN_HOME)) return standIns;
  const RUSTUP_HOME = process.env.RUSTUP_HOME ?? join(homedir(), '.rustup');
  return { ...standIns, HOME: join(root, OWN_HOME), RUSTUP_HOME };
}
