/**
 * Some tests pass in the user's terminal, and fail with our `PORT`, without a secret or with a read-only home.
 * A project keeps the adjustments with which more of its tests have passed.
 */

import { createReadStream, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { parseEnv } from 'node:util';
import type { Checkout } from '../../checkout/checkout.ts';
import type { CheckResult } from '../../core/model/check.ts';
import { compareRuns } from '../../core/model/regressions.ts';
import type { Repository } from '../../git/repository.ts';
import { isWithin, physical, usersCache } from '../../system/paths.ts';
import { withheldVariables } from '../../system/programs.ts';
import { contentsOf, writeIfChanged } from '../../system/write-whole.ts';

/**
 * `HOME` takes writes and `PORT` is left out. For `terminal` and `CI`, see terminal-run.ts.
 * Any other is a secret that has a stand-in.
 */
export type Adjustments = readonly string[];

/** The command runs on the user's files in place of the checkout's, so it is never a verdict. See own-folder.ts. */
export const OWN_FOLDER = 'own folder';
/** With that, the run's tree and its packages lie over the user's. See closed-runs.ts. */
export const LAID_OVER = 'laid over';

/** HEAD lacks the change, whatever the command needs. */
export const UNCOMMITTED = 'uncommitted';

/** Some libraries refuse a key of under 32 characters. */
export const STAND_IN = 'stand-in-for-a-secret-that-checks-do-not-get';
const MOST_LEFT_OUT = 8;
/** Tests tell a real key by these, which every key of its maker has. */
const MAKERS_PREFIX =
  /^(sk-(ant-|proj-)?|[prs]k_(live|test)_|gh[pousr]_|github_pat_|glpat-|xox[a-z]-|hf_|AKIA|AIza)/;

const standInFor = (name: string): string =>
  (MAKERS_PREFIX.exec(process.env[name] ?? '')?.[0] ?? '') + STAND_IN;

const pathIn = ({ shadow }: Repository): string => join(shadow.directory, 'check-adjustments');

export const keptAdjustments = (repository: Repository): Adjustments =>
  contentsOf(pathIn(repository)).split('\n').filter(Boolean);

export const keepAdjustments = (repository: Repository, adjustments: Adjustments): void =>
  writeIfChanged(pathIn(repository), adjustments.join('\n'));

export const allAdjustments = (): Adjustments => ['HOME', ...withheldVariables().sort(), 'PORT'];

/** A check gets that file anyway, and a stand-in would hide its value. */
export async function valuesInEnvFile({ root }: Repository): Promise<NodeJS.Dict<string>> {
  const file = join(root, '.env');
  return statSync(file, { throwIfNoEntry: false })?.isFile()
    ? parseEnv(await text(createReadStream(file)))
    : {};
}

/** Resolves to the variables to add. What is written to the home goes to an overlay, where one can be had. */
export async function adjust(
  checkout: Checkout,
  adjustments: Adjustments,
): Promise<Record<string, string>> {
  const secrets = withheldVariables().filter((name) => adjustments.includes(name));
  const values = secrets.length > 0 ? await valuesInEnvFile(checkout.repository) : {};
  const isLaidOver = adjustments.includes(LAID_OVER);
  const hasHome =
    (isLaidOver || adjustments.includes('HOME')) &&
    (await checkout.loans.add({ source: physical(homedir()), isAside: true }));
  const cache = usersCache();
  return {
    ...Object.fromEntries(secrets.map((name) => [name, values[name] ?? standInFor(name)])),
    ...(hasHome &&
      (isLaidOver || adjustments.includes('terminal')) &&
      isWithin(homedir(), cache) && { XDG_CACHE_HOME: cache }),
  };
}

export interface Trial {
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
