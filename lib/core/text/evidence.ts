/** What the gates found, in envelopes. Each speaks of the task's latest check or review. */

import { inEnglish } from '../../contract/messages.ts';
import type { Finding } from '../../contract/records.ts';
import type { FindingKind } from '../../contract/vocabulary.ts';
import { changedTestsOf, proofOf, unprovenBecause } from '../model/gates.ts';
import { isJudgedOnTrees } from '../model/kinds.ts';
import { checksOf, filesOf, reviewsOf } from '../model/result.ts';
import { attemptOf, resolvingsOf, type Task } from '../model/task.ts';
import { envelope } from './envelope.ts';
import { head, lines, listed } from './excerpt.ts';
import { testsEnvelope } from './tests.ts';

export function findingsEnvelope(from: string, findings: readonly Finding[]): string {
  const rows = findings.map(
    ({ kind, confidence, location, issue }, index) =>
      `${index + 1}. [${kind}, ${confidence} confidence] ${location}: ${issue}`,
  );
  return envelope('findings', { from }, rows.join('\n'));
}

export function blockersEnvelope(task: Task): string | undefined {
  const review = reviewsOf(task).at(-1);
  const blockers = review?.findings.filter(({ kind }) => kind === 'blocking') ?? [];
  return review && blockers.length > 0 ? findingsEnvelope(review.by, blockers) : undefined;
}

export function checkEnvelope(task: Task): string | undefined {
  const check = checksOf(task).at(-1);
  return check && envelope('check-output', { task: task.id, ended: check.ending }, check.output);
}

const WEIGHT: Partial<Record<FindingKind, number>> = { blocking: 3, gap: 2, verify: 1 };

/** Findings of the last review that the parent should weigh. */
export function openFindings(task: Task): string | undefined {
  const review = reviewsOf(task).at(-1);
  const findings = review?.findings.filter(({ kind }) => kind !== 'highlight') ?? [];
  if (!review || findings.length === 0) return undefined;
  const shown = findings
    .toSorted((a, b) => (WEIGHT[b.kind] ?? 0) - (WEIGHT[a.kind] ?? 0))
    .slice(0, 10)
    .map((finding) => ({ ...finding, issue: head(finding.issue, 400) }));
  const rest = findings.length - shown.length;
  return lines(
    findingsEnvelope(review.by, shown),
    rest > 0 && `${rest} more in orchestration_status(id: "${review.by}").`,
  );
}

export const conflictsEnvelope = (task: Task): string =>
  envelope(
    'changes',
    { state: 'in conflict' },
    listed(attemptOf(task).change.conflicts ?? [], 100),
  );

export function leftBehindEnvelope(task: Task, most = 10): string | undefined {
  const { leftBehind } = attemptOf(task).change;
  const attributes = {
    task: task.id,
    state: 'left behind: ignored by git, or a copy of such a file',
  };
  return leftBehind && envelope('changes', attributes, listed(leftBehind, most));
}

export function strayWarning(task: Task): string {
  const { forbidden = [] } = attemptOf(task).change;
  const strayed = filesOf(task.attempts, 'strayed').filter((file) => !forbidden.includes(file));
  return lines(
    strayed.length > 0 &&
      envelope('changes', { task: task.id, outside: 'declared writes' }, listed(strayed)),
    forbidden.length > 0 &&
      envelope('changes', { task: task.id, state: 'protected' }, listed(forbidden)),
  );
}

/** Why the task's check says less than it seems to, and what its reviewer did not see. */
export function caveats(task: Task): string {
  const tests = proofOf(task) === 'tests_changed' ? changedTestsOf(task) : undefined;
  const unseen = reviewsOf(task).at(-1)?.unseen;
  const because = isJudgedOnTrees(task) && unprovenBecause(task);
  return lines(
    because && `Unproven, since ${inEnglish(because)}.`,
    proofOf(task) === 'unchanged' &&
      resolvingsOf(task) > 0 &&
      'Nothing of its change is left, since it resolved a conflict.',
    testsEnvelope(task),
    tests &&
      envelope('changes', { task: task.id, state: 'tests edited or removed' }, listed(tests)),
    unseen &&
      envelope('changes', { task: task.id, state: 'not shown to the reviewer' }, listed(unseen)),
  );
}

export const MAY_STOP =
  'If a test or the brief cannot be right, do not work around it: say why with need_help.';

export const REPORT_AGAIN = 'Then give your whole report again.';
