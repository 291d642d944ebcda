/**
 * Some tests pass in the user's terminal, and fail with our `PORT`, without a secret or with a read-only home.
 * A project keeps the adjustments with which more of its tests have passed.
 */

import { createReadStream, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseEnv } from 'node:util';
import type { Checkout } from '../checkout/checkout.ts';
import type { CheckResult } from '../core/model/check.ts';
import { compareRuns } from '../core/model/regressions.ts';
import type { Repository } from '../git/repository.ts';
import { physicalPath } from '../system/paths.ts';
import { withheldVariables } from '../system/programs.ts';
import { contentsOf, writeIfChanged } from '../system/write-whole.ts';

/** Each is named by its variable: `HOME` takes writes, `PORT` is left out, and any other is a secret that has a stand-in. */
export type Adjustments = readonly string[];

/** Some libraries refuse a key of under 32 characters. */
const STAND_IN = 'stand-in-for-a-secret-that-checks-do-not-get';
const MOST_LEFT_OUT = 8;

const pathIn = ({ shadow }: Repository): string => join(shadow.directory, 'check-adjustments');

export const keptAdjustments = (repository: Repository): Adjustments =>
  contentsOf(pathIn(repository)).split('\n').filter(Boolean);

export const keepAdjustments = (repository: Repository, adjustments: Adjustments): void =>
  writeIfChanged(pathIn(repository), adjustments.join('\n'));

export const allAdjustments = (): Adjustments => ['HOME', ...withheldVariables().sort(), 'PORT'];

/** Resolves to the variables to add. What is written to the home goes to an overlay, where one can be had. */
export async function adjust(
  { loans, repository }: Checkout,
  adjustments: Adjustments,
): Promise<Record<string, string>> {
  if (adjustments.includes('HOME'))
    await loans.add({ source: physicalPath('/', homedir()), isAside: true });
  const secrets = withheldVariables().filter((name) => adjustments.includes(name));
  if (secrets.length === 0) return {};
  // A check gets that file anyway, and a stand-in would hide its value.
  const file = join(repository.root, '.env');
  const values = statSync(file, { throwIfNoEntry: false })?.isFile()
    ? parseEnv(await text(createReadStream(file)))
    : {};
  return Object.fromEntries(secrets.map((name) => [name, values[name] ?? STAND_IN]));
}

interface Trial {
  readonly adjustments: Adjustments;
  readonly run: CheckResult;
}

/** Tries all at once. If that fails a test, as a stand-in of the wrong shape may, it looks for the one at fault. */
export async function betterThan(
  usual: CheckResult,
  runWith: (adjustments: Adjustments) => Promise<CheckResult>,
): Promise<Trial | undefined> {
  const tryOut = async (adjustments: Adjustments): Promise<Trial> => ({
    adjustments,
    run: await runWith(adjustments),
  });
  let best = await tryOut(allAdjustments());
  for (const suspect of best.adjustments.slice(0, MOST_LEFT_OUT)) {
    if (compareRuns(best.run, usual) !== 'worse') break;
    const next = await tryOut(best.adjustments.filter((each) => each !== suspect));
    if (compareRuns(next.run, best.run) === 'better') best = next;
  }
  return compareRuns(best.run, usual) === 'better' ? best : undefined;
}
