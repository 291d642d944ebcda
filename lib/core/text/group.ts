/** How a group's tasks are summed up. */

import type { TaskPreview } from '../../contract/views.ts';
import { SHOWN } from '../limits.ts';
import { reportOf } from '../model/attempt.ts';
import { proofOf } from '../model/gates.ts';
import { countsAs } from '../model/group.ts';
import { resultOf } from '../model/result.ts';
import { attemptOf, stagesOf, type Task } from '../model/task.ts';
import { ends, head, lines } from './excerpt.ts';
import { restOf, resultEnvelope } from './results.ts';

const ROOM_FOR_RESULTS = 200_000;

/** What a summary needs of each task. */
export interface Member extends Pick<TaskPreview, 'id' | 'item' | 'status' | 'cause' | 'proof'> {
  readonly reason?: string;
  readonly result: string;
}

export const memberOf = (task: Task, size: number): Member => ({
  id: task.id,
  item: task.item,
  status: countsAs(task),
  proof: proofOf(task),
  cause: task.outcome?.cause,
  reason: task.outcome?.reason,
  result: ends(resultOf(task), Math.min(SHOWN.resultToParent, Math.floor(ROOM_FOR_RESULTS / size)))
    .text,
});

const counted = (labels: readonly string[]): string =>
  [...Map.groupBy(labels, (label) => label)]
    .map(([label, { length }]) => `${length} ${label}`)
    .join(', ');

/** The counts, and as many failures by name as fit. */
export function summarise(members: readonly Member[]): string {
  const {
    done = [],
    failed = [],
    cancelled = [],
  } = Object.groupBy(members, ({ status }) => status);
  const proofs = counted(done.flatMap(({ proof }) => proof ?? []));
  let room = SHOWN.group - 500;
  const names = failed.map(({ id, item = '', cause }) => `${id} (${head(item, 80)}): ${cause}`);
  const shown = names.filter((name) => {
    room -= name.length + 1;
    return room >= 0;
  });
  return lines(
    `${done.length} of ${members.length} done${proofs && ` (${proofs})`}` +
      `${failed.length > 0 ? `, ${failed.length} failed` : ''}${cancelled.length > 0 ? `, ${cancelled.length} cancelled` : ''}.`,
    ...shown,
    shown.length < names.length && `… and ${names.length - shown.length} more.`,
  );
}

/** Each result is quoted, so that none can pass for another's. */
export const resultsOf = (members: readonly Member[]): string =>
  members
    .map(
      ({ id, item, status, result }) =>
        `${id} ${JSON.stringify(item)} ${status}: ${JSON.stringify(result)}`,
    )
    .join('\n');

export const summaryOf = (group: Task): string =>
  stagesOf(group, 'gather').at(-1)?.evidence.summary ?? '';

/** With each task's result, if all of them fit. */
export function groupNotice(group: Task): string {
  const whole = resultEnvelope(group, reportOf(attemptOf(group)));
  if (whole.length <= SHOWN.group) return whole;
  const summary = summaryOf(group);
  return lines(resultEnvelope(group, summary), restOf(group, summary.length));
}
