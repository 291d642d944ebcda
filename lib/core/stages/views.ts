/** How each kind of stage is put in words. Each function speaks of the task's latest such stage. */

import type { Stage } from '../model/stage.ts';
import { isKind } from '../model/stage.ts';
import type { Task } from '../model/task.ts';
import { stageOf } from '../model/task.ts';
import {
  blockersEnvelope,
  checkEnvelope,
  conflictsEnvelope,
  openFindings,
  REPORT_AGAIN,
  strayWarning,
} from '../text/evidence.ts';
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

function checkFailed(task: Task): string {
  const stage = stageOf(task);
  const isMerged = (isKind(stage, 'check') || isKind(stage, 'land')) && stage.evidence.isMerged;
  return lines(
    `The check failed: ${task.gates.check}`,
    isMerged && 'It ran with what others have changed meanwhile, which your files now hold too.',
    checkEnvelope(task),
    `Fix the cause, without weakening the check. ${REPORT_AGAIN}`,
  );
}

const failedCheck = (task: Task): string | undefined =>
  stageOf(task).cause === 'conflict' || stageOf(task).outcome === 'blocked'
    ? undefined
    : checkEnvelope(task);

const VIEWS: Readonly<Record<StageKind, StageView>> = {
  work: {
    rework: (task) =>
      lines(
        stageOf(task).outcome === 'unresolved'
          ? lines('Conflict markers are left in:', conflictsEnvelope(task), 'Resolve them.')
          : lines(
              'These files are outside your writes, so nothing can land:',
              strayWarning(task),
              'Put them back as they were. If they must change, call need_help with intent replan.',
            ),
        REPORT_AGAIN,
      ),
  },
  check: {
    passed: () => 'check passed',
    rework: checkFailed,
    evidence: failedCheck,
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
  land: { rework: checkFailed, evidence: failedCheck },
  conduct: {},
};

export const viewOf = ({ kind }: { readonly kind: StageKind }): StageView => VIEWS[kind];
