/** Plants faults in a change's lines, one at a time, and sees whether the tests notice. */

import type { Mutants } from '../../contract/records.ts';
import { type CheckResult, testsOf } from '../../core/model/check.ts';
import { isPassing, type Tests } from '../../core/model/tests.ts';
import type { JobContext } from '../../engine/job.ts';
import { type GitOptions, git } from '../../git/run.ts';
import { storeBlob } from '../../git/texts.ts';
import { withEntries } from '../../git/trees.ts';
import { toRaw } from '../../system/entries.ts';
import { hasTimedOut } from '../excuses/terminal-run.ts';
import { type Fault, faultsIn, withFault } from '../syntax/faults.ts';
import type { ChangedFile } from './changed-files.ts';

export type Planted = Fault & { readonly file: ChangedFile };

/** The likeliest to be noticed first, but one for each line and kind before any gets a second. */
export function faultsToPlant(code: readonly ChangedFile[]): Planted[] {
  const turnsOf = (faults: readonly Planted[], key: (fault: Planted) => unknown): Planted[] =>
    [...Map.groupBy(faults, key).values()]
      .flatMap((same) => same.map((fault, turn) => ({ fault, turn })))
      .sort((a, b) => a.turn - b.turn)
      .map(({ fault }) => fault);
  const all = code.flatMap((file) =>
    (file.source ? faultsIn(file.source, file.lines) : []).map((fault) => ({ ...fault, file })),
  );
  const ranked = all.toSorted((a, b) => a.rank - b.rank);
  return turnsOf(
    turnsOf(ranked, ({ file, rank }) => `${rank} ${file.path}`),
    ({ file, line }) => `${line} ${file.path}`,
  );
}

/** Witnesses that may be old tests. A fault that the tests as they were notice too shows nothing new. */
interface Doubt {
  readonly labels: readonly string[];
  /** The change with the tests as they were, and those of them that passed without it. */
  readonly tree?: string;
  readonly passing: readonly string[];
  readonly run: (tree: string) => Promise<CheckResult>;
}

export interface Planting {
  readonly raw: GitOptions;
  readonly tree: string;
  readonly faults: readonly Planted[];
  /** The tests that pass without a fault, and that are not flaky. */
  readonly passing: readonly string[];
  /** Those of them of which one must notice a fault. */
  readonly witnesses: readonly string[];
  readonly doubt?: Doubt;
  /** Goes on after the first fault that is noticed. */
  readonly isThorough: boolean;
  readonly mostTries: number;
  /** No fault is begun after that long. */
  readonly seconds: number;
  readonly run: (tree: string) => Promise<CheckResult>;
}

export interface Noticed {
  /** Paths are from the repository's root. */
  readonly mutants: Mutants;
  readonly isWitnessed: boolean;
}

/** A file need not be UTF-8, so the lines that the fault leaves alone keep their bytes. */
async function treeWith(raw: GitOptions, tree: string, fault: Planted): Promise<string> {
  const { after, difference } = fault.file;
  const blob = await git(['cat-file', 'blob', difference.after.id], raw);
  const [bytes, lines] = [blob.toString('latin1').split('\n'), withFault(after, fault).split('\n')];
  const above = after.slice(0, fault.from).split('\n').length - 1;
  const below = after.slice(fault.to).split('\n').length - 1;
  const edited = lines.slice(above, lines.length - below).map(toRaw);
  const planted = bytes.toSpliced(above, bytes.length - above - below, ...edited);
  const id = await storeBlob(raw, Buffer.from(planted.join('\n'), 'latin1'));
  return withEntries(raw, tree, [{ ...difference.after, id, path: difference.path }]);
}

const failsAny = (tests: Tests, labels: readonly string[]): boolean =>
  labels.some((label) => tests.get(label)?.status === 'failed');

async function isWitnessedIn(
  tests: Tests,
  fault: Planted,
  { raw, witnesses, doubt }: Planting,
): Promise<boolean> {
  const doubtful = new Set(doubt?.labels);
  const noticing = witnesses.filter((label) => failsAny(tests, [label]));
  if (noticing.some((label) => !doubtful.has(label))) return true;
  if (noticing.length === 0 || !doubt?.tree) return false;
  const old = await doubt.run(await treeWith(raw, doubt.tree, fault));
  return !('error' in old) && !hasTimedOut(old) && !failsAny(testsOf(old), doubt.passing);
}

/** A fault with which the tests do not compile, load or end counts neither way. */
export async function plantFaults(
  { clock, signal }: JobContext,
  planting: Planting,
): Promise<Noticed> {
  const { raw, tree, faults, passing, witnesses, isThorough, mostTries, run } = planting;
  const deadline = clock.now() + planting.seconds * 1_000;
  const [pinned, survived] = [new Set<string>(), new Map<string, Mutants['survived'][number]>()];
  let [tries, isWitnessed] = [0, false];
  for (const fault of faults) {
    const { line, file } = fault;
    const place = `${line} ${file.path}`;
    if (
      tries === mostTries ||
      clock.now() > deadline ||
      signal.aborted ||
      (isWitnessed && !isThorough)
    )
      break;
    if (pinned.has(place)) continue;
    tries += 1;
    const tests = testsOf(await run(await treeWith(raw, tree, fault)));
    isWitnessed ||= await isWitnessedIn(tests, fault, planting);
    if (failsAny(tests, passing)) {
      pinned.add(place);
      survived.delete(place);
    } else if (witnesses.every(isPassing(tests))) survived.set(place, { path: file.path, line });
  }
  return { isWitnessed, mutants: { killed: pinned.size, survived: [...survived.values()] } };
}
