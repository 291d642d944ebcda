/** How each kind of stage is put in words. Each function speaks of the task's latest such stage. */

import type { Attempt } from '../model/attempt.ts';
import { gatesOf, sinceWork } from '../model/gates.ts';
import { checksOf } from '../model/result.ts';
import { commandsOf } from '../model/spec.ts';
import type { Stage } from '../model/stage.ts';
import { isKind } from '../model/stage.ts';
import type { Task } from '../model/task.ts';
import { stageOf, stagesOf } from '../model/task.ts';
import {
  blockersEnvelope,
  checkEnvelope,
  conflictsEnvelope,
  leftBehindEnvelope,
  openFindings,
  REPORT_AGAIN,
  strayWarning,
} from '../text/evidence.ts';
import { head, lines } from '../text/excerpt.ts';
import type { StageKind } from './table.ts';

interface StageView {
  /** What a done task may claim for having passed it. */
  readonly passed?: (task: Task, attempt: Attempt) => string;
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
  const leftBehind = leftBehindEnvelope(task, 50);
  return lines(
    `The check failed: ${checksOf(task).at(-1)?.command ?? task.gates.check}`,
    isMerged && 'It ran with what others have changed meanwhile, which your files now hold too.',
    checkEnvelope(task),
    leftBehind &&
      `It ran on a clean copy, without what you wrote in these. They never land: move or un-ignore any that is source, and add packages through their manifest.\n${leftBehind}`,
    `Fix the cause, without weakening the check. ${REPORT_AGAIN}`,
  );
}

const failedCheck = (task: Task): string | undefined =>
  stageOf(task).cause === 'conflict' || stageOf(task).outcome === 'blocked'
    ? undefined
    : checkEnvelope(task);

const VIEWS: Readonly<Record<StageKind, StageView>> = {
  race: {},
  work: {
    rework: (task) =>
      lines(
        stageOf(task).outcome === 'unresolved'
          ? lines('Conflict markers are left in:', conflictsEnvelope(task), 'Resolve them.')
          : lines(
              'These files are protected or outside your writes, so nothing can land:',
              strayWarning(task),
              'Put them back as they were. If they must change, call need_help with intent replan.',
            ),
        REPORT_AGAIN,
      ),
  },
  check: {
    passed: (_, { isBroken }) => (isBroken ? 'check fails on the final tree' : 'check passed'),
    rework: checkFailed,
    evidence: failedCheck,
    fact: ({ gates }, rejection) =>
      `the check \`${head(commandsOf(gates).join('; '), 150)}\` failed ` +
      `(${isKind(rejection, 'check') && rejection.evidence.ending}) ` +
      'and passed only after rework. Run it before reporting.',
  },
  prove: {
    rework: (task) =>
      lines(
        `The check passes, but that proves nothing: ${stagesOf(task, 'prove').at(-1)?.evidence.because ?? 'no file changed'}.`,
        'Add a test, in a test file that the check runs, which fails without your change and passes with it.',
        REPORT_AGAIN,
      ),
  },
  review: {
    passed(task, attempt) {
      const mode = gatesOf(task, attempt).review === 'deep' ? 'deep' : 'single';
      const unseen = sinceWork(attempt, 'review')?.evidence.unseen?.length;
      return unseen
        ? `partial ${mode} review, ${unseen} file(s) not shown to it`
        : `${mode} review passed`;
    },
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
  gather: {},
  conduct: {},
};

export const viewOf = ({ kind }: { readonly kind: StageKind }): StageView => VIEWS[kind];
