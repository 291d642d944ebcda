/** How each kind of stage is put in words. Each function speaks of the task's latest such stage. */

import type { Attempt } from '../model/attempt.ts';
import { commandsMet, gatesOf, sinceWork } from '../model/gates.ts';
import { checksOf } from '../model/result.ts';
import { commandsOf } from '../model/spec.ts';
import { isKind, type Stage } from '../model/stage.ts';
import { stageOf, stagesOf, type Task } from '../model/task.ts';
import { envelope } from '../text/envelope.ts';
import {
  blockersEnvelope,
  checkEnvelope,
  conflictsEnvelope,
  leftBehindEnvelope,
  MAY_STOP,
  openFindings,
  REPORT_AGAIN,
  strayWarning,
} from '../text/evidence.ts';
import { head, lines } from '../text/excerpt.ts';
import { failedBefore, placeOf, testsEnvelope } from '../text/tests.ts';
import type { StageKind } from './table.ts';

interface StageView {
  /** What a done task may claim for having passed it. */
  readonly passed?: (task: Task, attempt: Attempt) => string | undefined;
  /** What the child is told when the stage sends its work back. */
  readonly rework?: (task: Task) => string;
  /** What the parent is shown when the stage fails the task. */
  readonly evidence?: (task: Task) => string | undefined;
  /** What later tasks may learn when it passes, after it had sent the work back. */
  readonly fact?: (task: Task, rejection: Stage) => string;
}

function checkFailed(task: Task): string {
  const stage = stageOf(task);
  const { isMerged, sibling } = isKind(stage, 'check') ? stage.evidence : {};
  const leftBehind = leftBehindEnvelope(task, 50);
  return lines(
    `The check failed: ${checksOf(task).at(-1)?.command ?? task.gates.check}`,
    sibling && `It is the check of ${sibling}, which passes without your change.`,
    isMerged && 'It ran with what others have changed meanwhile, which your files now hold too.',
    checkEnvelope(task),
    failedBefore(task),
    testsEnvelope(task, 20),
    leftBehind &&
      `It ran on a clean copy, without what you wrote in these. They never land: move or un-ignore any that is source, and add packages through their manifest.\n${leftBehind}`,
    `Fix the cause, without weakening the check. ${MAY_STOP} ${REPORT_AGAIN}`,
  );
}

function failedCheck(task: Task): string | undefined {
  const stage = stageOf(task);
  const sibling = isKind(stage, 'check') && stage.evidence.sibling;
  if (stage.cause === 'conflict') return undefined;
  return lines(
    checkEnvelope(task),
    failedBefore(task),
    sibling && `That is the check of ${sibling}. If it is meant to break, dispatch this anew.`,
  );
}

function notProven(task: Task): string {
  const { outcome, evidence } = stagesOf(task, 'prove').at(-1) ?? {};
  const unpinned = evidence?.mutants?.survived.map(placeOf) ?? [];
  return lines(
    outcome !== 'unpinned' &&
      `The check passes, but that proves nothing: ${evidence?.because ?? 'no file changed'}.`,
    unpinned.length > 0
      ? `No test failed when these lines were made wrong. Add assertions that pin them, or remove what is not needed:\n${envelope('changes', {}, unpinned.join(', '))}`
      : 'Add a test, in a test file that the check runs, which fails without your change and passes with it.',
    `${MAY_STOP} ${REPORT_AGAIN}`,
  );
}

function hookEnvelope(task: Task): string {
  const { hook, output = '' } = stagesOf(task, 'hooks').at(-1)?.evidence ?? {};
  return envelope('check-output', { task: task.id, ended: `refused by ${hook}` }, output);
}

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
  edit: {},
  hooks: {
    rework(task) {
      const isMessage = stagesOf(task, 'hooks').at(-1)?.evidence.hook === 'commit-msg';
      return lines(
        hookEnvelope(task),
        isMessage
          ? 'The repository refuses the commit message, which is made from your report. Give your report again, and begin it with a line "Subject: …" that the hook accepts.'
          : `The repository's commit hook refuses your change. Fix the cause, without weakening the hook. ${REPORT_AGAIN}`,
      );
    },
    evidence: hookEnvelope,
  },
  check: {
    passed(task, attempt) {
      if (commandsMet(task, attempt).length === 0) return undefined;
      if (attempt.isBroken) return 'check fails on the final tree';
      return sinceWork(attempt, 'check')?.evidence.isExcused
        ? 'check passed but for known or flaky tests'
        : 'check passed';
    },
    rework: checkFailed,
    evidence: failedCheck,
    fact: ({ gates }, rejection) =>
      `the check \`${head(commandsOf(gates).join('; '), 150)}\` failed ` +
      `(${isKind(rejection, 'check') && rejection.evidence.ending}) ` +
      'and passed only after rework. Run it before reporting.',
  },
  prove: { rework: notProven },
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
        `Fix each finding, or rebut it with evidence. ${MAY_STOP} ${REPORT_AGAIN}`,
      ),
    evidence: openFindings,
    fact: () => 'a review blocked the work, and passed it only after rework.',
  },
  land: {},
  gather: {},
  conduct: {},
};

export const viewOf = ({ kind }: { readonly kind: StageKind }): StageView => VIEWS[kind];
