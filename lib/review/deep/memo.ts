/** A deep review's saved progress, from which it goes on after each step and after a restart. */

import { z } from 'zod';
import { findingSchema } from '../../contract/records.ts';
import type { Draft } from '../../core/draft.ts';
import type { StageRef } from '../../core/model/stage.ts';
import { stagesOf, type Task } from '../../core/model/task.ts';
import { addEvidence } from '../../core/stages/record.ts';
import type { Gap } from './findings.ts';
import type { Seat } from './seat.ts';
import type { Target } from './target.ts';

/** Who reviews, and what they do and do not cover. It is fixed when the review begins. */
export interface Agenda {
  readonly tags: readonly string[];
  readonly seats: readonly Seat[];
  /** What was and was not put before the reviewers, in sentences. */
  readonly coverage: readonly string[];
  readonly gaps: readonly Gap[];
  /** The files whose change no reviewer is shown in full, from the workspace. */
  readonly unseen?: readonly string[];
}

/** It holds no diff: git gives that again from the target. */
export interface Memo {
  readonly target: Target;
  /** The key under which the report is stored. A review that is a task's gate has none. */
  readonly key?: string;
  readonly agenda?: Agenda;
}

const text = z.string();
const texts = z.array(text);

const memoSchema: z.ZodType<Memo> = z.object({
  target: z
    .object({
      base: text,
      head: text,
      isUncommitted: z.boolean(),
      range: z.tuple([text, text]),
      nested: texts,
      pullRequest: z.object({ url: text, account: text, isFork: z.boolean() }),
    })
    .partial(),
  key: text.optional(),
  agenda: z
    .object({
      tags: texts,
      seats: z.array(
        z.object({ name: text, reviewer: text, extensions: texts, share: z.number() }),
      ),
      coverage: texts,
      unseen: texts.optional(),
      gaps: z.array(findingSchema.extend({ kind: z.literal('gap'), sources: texts })),
    })
    .optional(),
});

export function memoOf(task: Task): Memo | undefined {
  const memo = stagesOf(task, 'conduct').at(-1)?.evidence.memo;
  return memo ? memoSchema.parse(JSON.parse(memo)) : undefined;
}

export function saveMemo(draft: Draft, ref: StageRef, memo: Memo): void {
  addEvidence(draft, ref, 'conduct', () => ({ memo: JSON.stringify(memo) }));
}
