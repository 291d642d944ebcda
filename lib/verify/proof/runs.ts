/** What the runs of one proof share, and how their end is read. */

import type { CheckResult } from '../../core/model/check.ts';
import type { ProofRunOutcome } from '../../core/stages/prove.ts';
import type { Job } from '../../engine/job.ts';
import { evaluate } from '../evaluate.ts';
import type { TreeRequest, Variation } from '../request.ts';
import type { Survey } from './survey.ts';
import type { ProofTrees } from './trees.ts';

/** Ended by `timeout`, never started, or killed from outside, as for lack of memory. */
const UNFINISHED = [null, 124, 126, 127, 130, 137, 143];
const NOTHING_TESTED =
  /^No tests? (files )?found|\bno tests ran in\b|^(=+ )?\d+ deselected in\b|No space left on device/m;

/** Only the commands' own failure shows anything, and not that of an install or of `setup`. */
export function outcomeOf(result: CheckResult, commands: readonly string[]): ProofRunOutcome {
  if ('error' in result) return 'nothing';
  if (result.exitCode === 0) return 'passes';
  const isVoid =
    !commands.includes(result.command ?? '') ||
    UNFINISHED.includes(result.exitCode) ||
    NOTHING_TESTED.test(result.output);
  return isVoid ? 'nothing' : 'fails';
}

/** One proof: its trees, and the checkout in which all but the old tests run. */
export interface Subject {
  readonly job: Job;
  readonly request: Omit<TreeRequest, 'commands'>;
  readonly trees: ProofTrees;
  readonly survey: Survey;
  /** The commands that are to fail without the change. */
  readonly own: readonly string[];
  readonly run: (tree: string, variation?: Variation) => Promise<CheckResult>;
}

/** The scheduler has kept the check's run, unless the host has been restarted since. */
export const checkedRun = ({ job, request, own }: Subject, onto: string): Promise<CheckResult> =>
  evaluate(job, { ...request, onto, commands: own });
