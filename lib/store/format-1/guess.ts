/** For a task whose journal is damaged: events that add up to its row, in one attempt. */

import { OUTCOMES } from '../../contract/vocabulary.ts';
import type { OldEvent, OldTask } from './shapes.ts';

/** The row does not say which run each gate judged, so all gates follow the last finished run. */
export function guessEvents(row: OldTask): OldEvent[] {
  const { id, status, cause, runs, checks, reviews } = row;
  const events: OldEvent[] = [];
  let at = row.createdAt;
  const underWay = status === 'running' ? runs.at(-1) : undefined;
  for (const { startedAt, endedAt = startedAt, ending = 'unknown' } of runs.slice(
    0,
    underWay && -1,
  )) {
    at = endedAt;
    events.push({ type: 'run_started', id, at: startedAt }, { type: 'run_ended', id, at, ending });
  }
  for (const record of checks) events.push({ type: 'check_ended', id, at, record });
  for (const record of reviews) events.push({ type: 'review_ended', id, at, record });

  const outcome = OUTCOMES.find((each) => each === status);
  if (outcome)
    return [...events, { type: 'task_finished', id, at: row.endedAt ?? at, outcome, cause }];
  if (row.purpose.kind === 'deep_review') return events;
  if (status === 'checking')
    return [...events, { type: 'check_started', id, at: row.checkingSince ?? at }];
  if (status === 'reviewing') return [...events, { type: 'review_started', id, at }];
  if (underWay) return [...events, { type: 'run_started', id, at: underWay.startedAt }];
  return [...events, { type: 'task_waiting', id, at }];
}
