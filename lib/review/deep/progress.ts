/** Where a review stands and what comes next, told from stored state alone. */

import type { Finding } from '../../contract/records.ts';
import type { Cause, Status, TaskId } from '../../contract/vocabulary.ts';
import { LIMITS, SHOWN } from '../../core/limits.ts';
import { head } from '../../core/text/excerpt.ts';
import { LEAD } from './definitions.ts';
import { attribute, gap, type Sourced, synthesise } from './findings.ts';
import type { Agenda } from './memo.ts';
import { seatLabel } from './routing.ts';
import type { Seat } from './seat.ts';

/** What a review needs to know of one of its reviewers' tasks. */
export interface PartState {
  readonly id: TaskId;
  readonly status: Status;
  readonly cause?: Cause;
  readonly reason?: string;
  readonly findings?: readonly Finding[];
}

export type Step =
  | { readonly kind: 'review'; readonly seats: readonly Seat[] }
  | { readonly kind: 'lead'; readonly reported: readonly Sourced[] }
  | { readonly kind: 'finish' };

const TRANSIENT: readonly (Cause | undefined)[] = [
  'model_error',
  'max_tokens',
  'stalled',
  'ambiguous',
  'disposed',
];

/** A bad key or an empty account fails whoever asks next, too. */
const ACCOUNT_FAULT = /\(HTTP 40[123]\)/;

const partsNamed = (name: string, parts: readonly PartState[]): PartState[] =>
  parts.filter(({ id }) => id.slice(id.lastIndexOf('#') + 1, id.lastIndexOf('-')) === name);

const finishedOf = (name: string, parts: readonly PartState[]): PartState | undefined =>
  partsNamed(name, parts).find(({ status, findings }) => status === 'done' && findings);

function hasSharedFault(parts: readonly PartState[]): boolean {
  const isFatal = ({ cause, reason = '' }: PartState): boolean =>
    cause === 'over_budget' || (cause === 'model_error' && ACCOUNT_FAULT.test(reason));
  const isOutage = parts.length > 1 && parts.every(({ cause }) => cause === 'model_error');
  return isOutage || parts.some(isFatal);
}

function isDue(name: string, parts: readonly PartState[]): boolean {
  const [first, second] = partsNamed(name, parts);
  return !first || (!second && TRANSIENT.includes(first.cause) && !hasSharedFault(parts));
}

const submitted = ({ seats }: Agenda, parts: readonly PartState[]): Sourced[] =>
  seats.flatMap((seat) => attribute(seat, finishedOf(seat.name, parts)?.findings ?? []));

/** The findings that the lead is given, numbered from 1. Gaps are left out: it may not drop one. */
export const reportedTo = (agenda: Agenda, parts: readonly PartState[]): Sourced[] =>
  submitted(agenda, parts).filter(({ kind }) => kind !== 'gap');

const needsLead = (reported: readonly Sourced[]): boolean =>
  reported.some(({ kind }) => kind !== 'highlight');

/** Call only when every part has ended. */
export function nextStep(agenda: Agenda, parts: readonly PartState[]): Step {
  const seats = agenda.seats.filter(({ name }) => isDue(name, parts));
  if (seats.length > 0) return { kind: 'review', seats };
  const reported = reportedTo(agenda, parts);
  const canLead = needsLead(reported) && reported.length <= LIMITS.findings && isDue(LEAD, parts);
  return canLead ? { kind: 'lead', reported } : { kind: 'finish' };
}

function failureOf(name: string, parts: readonly PartState[]): string {
  const all = partsNamed(name, parts);
  const last = all.at(-1);
  if (!last) return 'it was not started.';
  const tries = all.length > 1 ? `, after ${all.length} attempts` : '';
  return `${last.cause ?? last.status}${tries}. ${head(last.reason ?? '', SHOWN.preview * 2)}`;
}

export interface Conclusion {
  readonly findings: readonly Sourced[];
  /** The reviewers that finished. */
  readonly finished: readonly string[];
  /** Some reviewer did not, so the same question could get a fuller answer. */
  readonly isCutShort: boolean;
}

export function conclude(agenda: Agenda, parts: readonly PartState[]): Conclusion {
  const reported = reportedTo(agenda, parts);
  const lead = finishedOf(LEAD, parts);
  const isDivided = agenda.seats.some(({ share }) => share > 0);
  const labelOf = (seat: Seat): string =>
    seatLabel(seat) + (isDivided ? ` (share ${seat.share + 1})` : '');
  const finished = agenda.seats.filter(({ name }) => finishedOf(name, parts));
  const gaps = agenda.seats
    .filter((seat) => !finished.includes(seat))
    .map((seat) =>
      gap(labelOf(seat), `Did not finish: ${failureOf(seat.name, parts)}`, seat.reviewer),
    );
  if (needsLead(reported) && !lead) {
    const why =
      reported.length > LIMITS.findings
        ? `there are more than ${LIMITS.findings}.`
        : failureOf(LEAD, parts);
    gaps.push(gap(LEAD, `The findings are listed as reported, not rechecked: ${why}`, LEAD));
  }
  return {
    findings: [
      ...synthesise(reported, lead?.findings),
      ...agenda.gaps,
      ...submitted(agenda, parts).filter(({ kind }) => kind === 'gap'),
      ...gaps,
    ],
    finished: [...finished.map(labelOf), ...(lead ? [LEAD] : [])],
    isCutShort: gaps.length > 0,
  };
}
