/** How the kinds of task differ. Code asks this table, and never compares a task's kind itself. */

import type { TaskKind } from '../../contract/vocabulary.ts';

interface Traits {
  /** Without a child, code does the task. */
  readonly hasChild: boolean;
  /** It is a piece of work in its own right: it gets lessons, and its result names its gates. */
  readonly isWork: boolean;
  /**
   * It judges other work, so no note or order may reach it. As a part, it reports to its owner's
   * job and not to the parent.
   */
  readonly isReview: boolean;
  /** Its child ends by calling `submit_review`, where others write a report. */
  readonly submitsFindings: boolean;
  /** It answers a help request, so its result is for the asker and does not wake the parent. */
  readonly helps: boolean;
  /** It is one of several tries at its owner's work. The owner takes over the first that passes. */
  readonly competes: boolean;
  /** It stands for one task per item, and ends when they all have. */
  readonly fansOut: boolean;
  /** The orchestrator has made the change itself. It is in the user's tree already, and is judged afterwards. */
  readonly isOwnEdit: boolean;
  /** Its change comes finished from the user, such as a branch. Nobody reworks it, so no new test may fail. */
  readonly isGiven: boolean;
  /** Its change is only judged, and never lands. */
  readonly staysOut: boolean;
}

const NONE: Traits = {
  hasChild: false,
  isWork: false,
  isReview: false,
  submitsFindings: false,
  helps: false,
  competes: false,
  fansOut: false,
  isOwnEdit: false,
  isGiven: false,
  staysOut: false,
};

export const KINDS: Readonly<Record<TaskKind, Traits>> = {
  work: { ...NONE, hasChild: true, isWork: true },
  group: { ...NONE, fansOut: true },
  try: { ...NONE, hasChild: true, competes: true },
  helper: { ...NONE, hasChild: true, helps: true },
  reviewer: { ...NONE, hasChild: true, isReview: true, submitsFindings: true },
  deep_review: { ...NONE, isReview: true },
  own_edit: { ...NONE, isWork: true, isOwnEdit: true },
  given: { ...NONE, isWork: true, isGiven: true },
  trial: { ...NONE, isWork: true, isGiven: true, staysOut: true },
};

export const traitsOf = ({ kind }: { readonly kind: TaskKind }): Traits => KINDS[kind];

/** Whether the task's checks run on git trees in checkouts, and not in the user's files. */
export const isJudgedOnTrees = (task: {
  readonly kind: TaskKind;
  readonly isolated?: boolean;
}): boolean => task.isolated === true || traitsOf(task).isOwnEdit;
