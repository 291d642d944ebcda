/** The `prove` stage: what runs of the check without the change, or with the old tests, have shown. */

import { codesOf, inEnglish, say, type Words } from '../../contract/messages.ts';
import type { Proof } from '../../contract/vocabulary.ts';
import type { Draft } from '../draft.ts';
import { isSuspect } from '../model/gates.ts';
import { traitsOf } from '../model/kinds.ts';
import type { StageRef } from '../model/stage.ts';
import { attemptOf, reworksOf, type Task } from '../model/task.ts';
import { firstNames } from '../model/tests.ts';
import { listed } from '../text/excerpt.ts';
import { endStage } from './flow.ts';
import type { EvidenceOf } from './table.ts';

export type Proven = EvidenceOf<'prove'> & { readonly proof: Proof };

/** How an extra run of the check ended. One that timed out or could not start shows nothing. */
export type ProofRunOutcome = 'passes' | 'fails' | 'nothing';

export interface ProofRuns
  extends Pick<Proven, 'fixed' | 'wereUnloaded' | 'isByExitCode' | 'gone' | 'flaky' | 'mutants'> {
  /** Why the runs without the change do not prove it. */
  readonly obstacle?: Words;
  /** The existing tests that were edited or removed, and the check with those put back. */
  readonly oldTests?: { readonly files: readonly string[]; readonly outcome: ProofRunOutcome };
}

const kept = (labels: readonly string[] = []): string[] | undefined =>
  labels.length > 0 ? firstNames(labels) : undefined;

export function judgeProof({
  obstacle,
  oldTests,
  fixed,
  gone,
  flaky,
  ...shown
}: ProofRuns): Proven {
  const evidence = {
    ...shown,
    tests: oldTests?.files,
    fixed: kept(fixed),
    gone: kept(gone),
    flaky: kept(flaky),
  };
  if (oldTests?.outcome === 'fails') return { ...evidence, proof: 'tests_changed' };
  const because = oldTests?.outcome === 'nothing' ? say('unproven.oldTests') : obstacle;
  if (!because) return { ...evidence, proof: 'proven' };
  return {
    ...evidence,
    proof: 'unproven',
    because: inEnglish(because),
    codedBecause: codesOf(because),
  };
}

/**
 * A planted fault may have no visible effect, so lines that no test pins send the work back only
 * once, and never fail it.
 */
const isToBePinned = ({ rules }: Draft, task: Task): boolean =>
  reworksOf(task) < rules.maxRework &&
  !attemptOf(task).stages.some(({ outcome }) => outcome === 'unpinned');

/** Why a change that the user supplied must fail. It gets no reviewer, so what would call for one stops it. */
function doubtAbout(task: Task, evidence: Proven): Words | undefined {
  if (task.isReviewed) return undefined;
  const { gone, tests, suspicions = [] } = evidence;
  if (gone && !tests) return say('why.testsStopped', { tests: listed(gone) });
  if (traitsOf(task).staysOut || !isSuspect(evidence)) return undefined;
  const files = new Set([...(tests ?? []), ...suspicions.map(({ path }) => path)]);
  const isOnlyLarge = !tests && suspicions.every(({ kind }) => kind === 'unread');
  return say(isOnlyLarge ? 'why.unsearched' : 'why.unreviewed', { files: listed([...files]) });
}

export function endProof(draft: Draft, ref: StageRef, evidence: Proven): void {
  const task = draft.taskAt(ref);
  if (!task) return;
  const { proof, mutants, codedBecause, because = say('unproven.noChange') } = evidence;
  const count = mutants?.survived.length ?? 0;
  const sendBack = (outcome: 'unproven' | 'unpinned', reason: Words): void =>
    endStage(draft, ref, {
      kind: 'prove',
      outcome,
      evidence,
      reason: say('why.unproven', { reason, rounds: reworksOf(task) }),
    });
  const doubt = traitsOf(task).isGiven && doubtAbout(task, evidence);
  if (doubt) endStage(draft, ref, { kind: 'prove', outcome: 'unproven', evidence, reason: doubt });
  else if (task.gates.prove && (proof === 'unproven' || proof === 'unchanged'))
    sendBack('unproven', codedBecause ?? because);
  else if (task.gates.prove && count > 0 && isToBePinned(draft, task))
    sendBack('unpinned', say('unproven.unpinned', { count }));
  else endStage(draft, ref, { kind: 'prove', outcome: 'judged', evidence });
}
