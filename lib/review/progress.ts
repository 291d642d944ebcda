/** Where a review stands and what comes next, told from stored state alone. */

import type { Cause } from '../contract/vocabulary.ts';
import { LIMITS, SHOWN } from '../core/limits.ts';
import type { Task } from '../core/task.ts';
import { head } from '../core/text/excerpt.ts';
import { LEAD } from './definitions.ts';
import { attribute, type Gap, gap, type Sourced, synthesise } from './findings.ts';
import { type Seat, seatLabel } from './routing.ts';
import type { Target } from './target.ts';

export interface Plan {
  readonly tags: readonly string[];
  readonly seats: readonly Seat[];
  /** What was and was not put before the reviewers, in sentences. */
  readonly coverage: readonly string[];
  readonly gaps: readonly Gap[];
}

/** Stored in the task's `memo`. It holds no diff: git gives that again from the target. */
export interface Memo {
  readonly target: Target;
  /** Under which the report is stored. A gate's is not. */
  readonly key?: string;
  readonly plan?: Plan;
}

export const memoOf = ({ memo }: Task): Memo | undefined => (memo ? JSON.parse(memo) : undefined);

export type Part = Pick<Task, 'id' | 'status' | 'cause' | 'reason' | 'findings'>;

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

const attemptsOf = (name: string, parts: readonly Part[]): Part[] =>
  parts.filter(({ id }) => id.slice(id.lastIndexOf('#') + 1, id.lastIndexOf('-')) === name);

const finishedOf = (name: string, parts: readonly Part[]): Part | undefined =>
  attemptsOf(name, parts).find(({ status, findings }) => status === 'done' && findings);

function hasSharedFault(parts: readonly Part[]): boolean {
  const isFatal = ({ cause, reason = '' }: Part): boolean =>
    cause === 'over_budget' || (cause === 'model_error' && ACCOUNT_FAULT.test(reason));
  const isOutage = parts.length > 1 && parts.every(({ cause }) => cause === 'model_error');
  return isOutage || parts.some(isFatal);
}

function isDue(name: string, parts: readonly Part[]): boolean {
  const [first, second] = attemptsOf(name, parts);
  return !first || (!second && TRANSIENT.includes(first.cause) && !hasSharedFault(parts));
}

const submitted = ({ seats }: Plan, parts: readonly Part[]): Sourced[] =>
  seats.flatMap((seat) => attribute(seat, finishedOf(seat.name, parts)?.findings ?? []));

/** What the lead is given, in the order of its numbers. Gaps are not the lead's to close. */
export const reportedTo = (plan: Plan, parts: readonly Part[]): Sourced[] =>
  submitted(plan, parts).filter(({ kind }) => kind !== 'gap');

const needsLead = (reported: readonly Sourced[]): boolean =>
  reported.some(({ kind }) => kind !== 'highlight');

/** Call only when every part has ended. */
export function nextStep(plan: Plan, parts: readonly Part[]): Step {
  const seats = plan.seats.filter(({ name }) => isDue(name, parts));
  if (seats.length > 0) return { kind: 'review', seats };
  const reported = reportedTo(plan, parts);
  const canLead = needsLead(reported) && reported.length <= LIMITS.findings && isDue(LEAD, parts);
  return canLead ? { kind: 'lead', reported } : { kind: 'finish' };
}

function failureOf(name: string, parts: readonly Part[]): string {
  const attempts = attemptsOf(name, parts);
  const last = attempts.at(-1);
  if (!last) return 'it was not started.';
  const tries = attempts.length > 1 ? `, after ${attempts.length} attempts` : '';
  return `${last.cause ?? last.status}${tries}. ${head(last.reason ?? '', SHOWN.preview * 2)}`;
}

export interface Conclusion {
  readonly findings: readonly Sourced[];
  /** The reviewers that finished. */
  readonly finished: readonly string[];
  /** Some reviewer did not, so the same question could get a fuller answer. */
  readonly isCutShort: boolean;
}

export function conclude(plan: Plan, parts: readonly Part[]): Conclusion {
  const reported = reportedTo(plan, parts);
  const lead = finishedOf(LEAD, parts);
  const isDivided = plan.seats.some(({ share }) => share > 0);
  const labelOf = (seat: Seat): string =>
    seatLabel(seat) + (isDivided ? ` (share ${seat.share + 1})` : '');
  const finished = plan.seats.filter(({ name }) => finishedOf(name, parts));
  const gaps = plan.seats
    .filter((seat) => !finished.includes(seat))
    .map((seat) => gap(labelOf(seat), `Did not finish: ${failureOf(seat.name, parts)}`, seat.host));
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
      ...plan.gaps,
      ...submitted(plan, parts).filter(({ kind }) => kind === 'gap'),
      ...gaps,
    ],
    finished: [...finished.map(labelOf), ...(lead ? [LEAD] : [])],
    isCutShort: gaps.length > 0,
  };
}
