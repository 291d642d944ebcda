import { codesOf, inEnglish, type Words } from '../../contract/messages.ts';
import type { Dropped } from '../../contract/records.ts';
import type { CheckView } from '../../contract/views.ts';
import type { TaskId } from '../../contract/vocabulary.ts';
import { complaintsIn, gistOf } from './complaints.ts';
import { failedIn, joined, type Reading, type Tests } from './tests.ts';

/** What failed tests have turned out to be, once they were repeated and run on the base. */
export interface Blame {
  readonly broken: readonly string[];
  readonly known: readonly string[];
  readonly flaky: readonly string[];
  /** Those of `known` that the base lacks. */
  readonly added?: readonly string[];
  /** Only known and flaky tests failed, so the check counts as passed. */
  readonly isExcused?: true;
  /** It failed in the same way without the change. */
  readonly failedBefore?: boolean;
}

export interface Ended extends Pick<CheckView, 'command' | 'exitCode' | 'output'> {
  readonly ending: Words;
  /** One for each command, up to this one, whose tests could be read. */
  readonly readings?: readonly Reading[];
  readonly blame?: Blame;
  /** It used the network or a server of the machine, or the settings say that it does. */
  readonly reachedOut?: boolean;
  /**
   * A test runner that cannot be told to ignore failing tests exited with 1, and that was put down
   * to its failing tests alone.
   */
  readonly isAssumedLenient?: boolean;
  /** How long the commands took together. */
  readonly seconds?: number;
  /** No command had to run, or all of them were dropped. */
  readonly isEmpty?: true;
  /** It has called a closed port, and the project's servers on these were kept from it. */
  readonly keptFrom?: readonly number[];
  /** It has called a closed port, and could not have reached the machine's services below 1024. */
  readonly lackedLowPort?: boolean;
  /** The hidden files of other projects that it has tried to read. */
  readonly missed?: readonly string[];
  /** By command, what it has asked git about changes. */
  readonly gitCalls?: Readonly<Record<string, readonly string[]>>;
  /** If it or a test has failed, the lines that tell of errors. */
  readonly complaints?: readonly string[];
  readonly dropped?: readonly Dropped[];
  /** The project's checks ran once for all the changes between these trees. */
  readonly shared?: { readonly onto: string; readonly tree: string };
  /** The task that this check belongs to, if it is not the task being checked. */
  readonly sibling?: TaskId;
}

export type CheckResult =
  | Ended
  /** The command never ran, which no rework can mend. */
  | {
      readonly error: string;
      /** Undefined if the cause is the machine's, and so says nothing about any command. */
      readonly command?: string;
      readonly output?: string;
      /** It could judge no other change either. */
      readonly isUnfit?: true;
      /** The sandbox has refused it a write. */
      readonly wasDenied?: boolean;
      /** It was stopped at its call to the decoy on this port. */
      readonly calledDecoy?: number;
    };

export const NOTHING_RAN: Ended = { exitCode: 0, ending: '', output: '', isEmpty: true };

export const isPass = (result: CheckResult): boolean =>
  'exitCode' in result && (result.exitCode === 0 || result.blame?.isExcused === true);

export const isMachinesFault = (result: CheckResult): boolean =>
  'error' in result && result.command === undefined;

export const readingsOf = (result: CheckResult, commands?: readonly string[]): readonly Reading[] =>
  ('error' in result ? [] : (result.readings ?? [])).filter(
    ({ command }) => commands?.includes(command) ?? true,
  );

/** The test results of `commands`, or of all commands if none are given. */
export const testsOf = (result: CheckResult, commands?: readonly string[]): Tests =>
  joined(readingsOf(result, commands).map(({ tests }) => tests));

/** A script, or a lenient run, may keep a failed test out of the exit code. */
export const hasFailure = (result: CheckResult): boolean =>
  !isPass(result) || failedIn(testsOf(result)).length > 0;

export const complaintsOf = (result: CheckResult): readonly string[] =>
  ('error' in result ? undefined : result.complaints) ?? complaintsIn(result.output ?? '');

export const gistsOf = (result: CheckResult): Set<string> =>
  new Set(complaintsOf(result).map(gistOf));

export const endingOf = (ending: Words): Pick<CheckView, 'ending' | 'codedEnding'> => ({
  ending: inEnglish(ending),
  codedEnding: codesOf(ending),
});

/** A command's result, with what those before it have shown. */
export const following = (earlier: Ended, result: Ended): Ended => ({
  ...result,
  readings: earlier.readings ? [...earlier.readings, ...(result.readings ?? [])] : result.readings,
  reachedOut: earlier.reachedOut || result.reachedOut,
  lackedLowPort: earlier.lackedLowPort || result.lackedLowPort,
  keptFrom: earlier.keptFrom ? [...earlier.keptFrom, ...(result.keptFrom ?? [])] : result.keptFrom,
  ...(earlier.gitCalls && { gitCalls: { ...earlier.gitCalls, ...result.gitCalls } }),
  missed: earlier.missed ? [...earlier.missed, ...(result.missed ?? [])] : result.missed,
  complaints: earlier.complaints
    ? [...earlier.complaints, ...(result.complaints ?? [])]
    : result.complaints,
  isAssumedLenient: earlier.isAssumedLenient || result.isAssumedLenient,
  seconds: (earlier.seconds ?? 0) + (result.seconds ?? 0),
});

/** Combines a check that passed with the result of the one that ran after it. */
function andThen(passed: Ended, result: CheckResult): CheckResult {
  if ('error' in result) return result;
  const all = (key: 'known' | 'flaky' | 'added'): string[] => [
    ...new Set([passed, result].flatMap(({ blame }) => blame?.[key] ?? [])),
  ];
  const isExcused = isPass(result) && (passed.blame?.isExcused ?? result.blame?.isExcused);
  return {
    ...(result.isEmpty ? passed : following(passed, result)),
    blame: {
      broken: [],
      ...result.blame,
      known: all('known'),
      flaky: all('flaky'),
      added: all('added'),
      isExcused: isExcused || undefined,
    },
    dropped: [...(passed.dropped ?? []), ...(result.dropped ?? [])],
    shared: result.shared,
  };
}

/** A step with nothing to run gives false. */
export type Step = () => Promise<CheckResult> | false;

/** Up to the first step that does not pass. */
export async function inTurn(...steps: readonly Step[]): Promise<CheckResult> {
  let verdict: CheckResult = NOTHING_RAN;
  for (const step of steps) {
    if ('error' in verdict || !isPass(verdict)) break;
    verdict = andThen(verdict, (await step()) || NOTHING_RAN);
  }
  return verdict;
}
