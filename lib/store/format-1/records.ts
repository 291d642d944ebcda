/** The records that only changed their names and nesting after format 1. */

import { z } from 'zod';
import type { Notice } from '../../core/model/notice.ts';
import type { TaskSpec } from '../../core/model/spec.ts';
import { readerOf, Unreadable } from '../rows.ts';
import type { OldNotice, OldSpec } from './shapes.ts';

export const noticeFrom = ({ wake, batch, ...same }: OldNotice): Notice => ({
  ...same,
  wake: wake === 'batch' ? 'plan' : wake,
  plan: batch,
});

function setupFrom({ purpose }: OldSpec): Pick<TaskSpec, 'reviewer' | 'request'> {
  if (purpose.kind === 'deep_review') return { request: purpose.request };
  if (purpose.kind !== 'reviewer') return {};
  const { kind: _, ...reviewer } = purpose;
  // A single review's reviewer has no setup.
  return Object.keys(reviewer).length > 0 ? { reviewer } : {};
}

export function specFrom(old: OldSpec): TaskSpec {
  const { id, agent, access, prompt, priority, owner, after, check, review, writes, budget } = old;
  return {
    id,
    kind: old.purpose.kind,
    agent,
    access,
    prompt,
    priority,
    owner,
    after,
    gates: { check, review },
    writes,
    budget,
    ...setupFrom(old),
  };
}

const readOldMemo = readerOf(
  z.looseObject({
    plan: z.looseObject({ seats: z.array(z.looseObject({ host: z.string() })) }).optional(),
  }),
);

/** A deep review's saved progress. One that cannot be read is kept, for its job to report. */
export function memoFrom(json: string): string {
  const memo = readOldMemo(json);
  if (memo instanceof Unreadable || !memo.plan) return json;
  const { plan, ...same } = memo;
  const seats = plan.seats.map(({ host, ...seat }) => ({ ...seat, reviewer: host }));
  return JSON.stringify({ ...same, agenda: { ...plan, seats } });
}
