/** How each kind of stage is put in words. Each function speaks of the task's latest such stage. */

import type { Stage } from '../model/stage.ts';
import { isKind } from '../model/stage.ts';
import type { Task } from '../model/task.ts';
import { blockersEnvelope, checkEnvelope, openFindings } from '../text/evidence.ts';
import { head, lines } from '../text/excerpt.ts';
import type { StageKind } from './table.ts';

interface StageView {
  /** What a done task may claim for having passed it. */
  readonly passed?: (task: Task) => string;
  /** What the child is told when the stage sends its work back. */
  readonly rework?: (task: Task) => string;
  /** What the parent is shown when the stage fails the task. */
  readonly evidence?: (task: Task) => string | undefined;
  /** What later tasks may learn when it passes, after it had sent the work back. */
  readonly fact?: (task: Task, rejection: Stage) => string;
}

const REPORT_AGAIN = 'Then give your whole report again.';

const VIEWS: Readonly<Record<StageKind, StageView>> = {
  work: {},
  check: {
    passed: () => 'check passed',
    rework: (task) =>
      lines(
        `The check failed: ${task.gates.check}`,
        checkEnvelope(task),
        `Fix the cause, without weakening the check. ${REPORT_AGAIN}`,
      ),
    evidence: checkEnvelope,
    fact: ({ gates }, rejection) =>
      `the check \`${head(gates.check ?? '', 150)}\` failed ` +
      `(${isKind(rejection, 'check') && rejection.evidence.ending}) ` +
      'and passed only after rework. Run it before reporting.',
  },
  review: {
    passed: ({ gates }) => `${gates.review} review passed`,
    rework: (task) =>
      lines(
        'A reviewer blocked your work.',
        blockersEnvelope(task),
        `Fix each finding, or rebut it with evidence. ${REPORT_AGAIN}`,
      ),
    evidence: openFindings,
    fact: () => 'a review blocked the work, and passed it only after rework.',
  },
  conduct: {},
};

export const viewOf = ({ kind }: { readonly kind: StageKind }): StageView => VIEWS[kind];
