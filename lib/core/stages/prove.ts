/** The `prove` stage: what runs of the check without the change, or with the old tests, have shown. */

import type { Proof } from '../../contract/vocabulary.ts';
import type { Draft } from '../draft.ts';
import type { StageRef } from '../model/stage.ts';
import { endStage } from './flow.ts';
import type { EvidenceOf } from './table.ts';

export type Proven = EvidenceOf<'prove'> & { readonly proof: Proof };

/** How an extra run of the check ended. One that timed out or could not start shows nothing. */
export type Showing = 'passes' | 'fails' | 'nothing';

export interface Trials {
  /** Why the change could not be proven even if the check failed without it. */
  readonly obstacle?: string;
  /** The check on the base, plus only the change to the tests. */
  readonly withoutChange?: Showing;
  /** The existing tests that were edited or removed, and the check with those put back. */
  readonly oldTests?: { readonly files: readonly string[]; readonly showing: Showing };
}

export function judgeProof({ obstacle, withoutChange, oldTests }: Trials): Proven {
  const tests = oldTests?.files;
  const unproven = (because: string): Proven => ({ proof: 'unproven', because, tests });
  if (oldTests?.showing === 'fails') return { proof: 'tests_changed', tests };
  if (oldTests?.showing === 'nothing')
    return unproven('it edits tests, and the check did not run to its end with the old ones');
  if (obstacle) return unproven(obstacle);
  if (withoutChange === 'passes') return unproven('the check passes without the change too');
  if (withoutChange !== 'fails')
    return unproven('the check did not run to its end without the change');
  return { proof: 'proven', tests };
}

export function endProof(draft: Draft, ref: StageRef, evidence: Proven): void {
  const isWanting = evidence.proof === 'unproven' || evidence.proof === 'unchanged';
  if (!isWanting || !draft.taskAt(ref)?.gates.prove) {
    endStage(draft, ref, { kind: 'prove', outcome: 'judged', evidence });
    return;
  }
  const reason = `The change is not proven: ${evidence.because ?? 'no file changed'}`;
  endStage(draft, ref, { kind: 'prove', outcome: 'unproven', evidence, reason });
}
