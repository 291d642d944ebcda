/** Drops a reasoning effort that a project reviewer asks for, if its model does not have it. */

import type { ReviewerSetup } from '../../core/model/spec.ts';
import { Refusal } from '../../core/refusal.ts';
import { REVIEWER_ROLE } from '../../core/stages/review.ts';
import type { Job } from '../../engine/job.ts';
import type { Convened } from './agenda.ts';
import { gap } from './findings.ts';
import { seatLabel } from './routing.ts';

async function problemWith(
  { models, parent }: Job,
  { effort, ...reviewer }: ReviewerSetup,
): Promise<string | undefined> {
  if (!effort) return undefined;
  try {
    const [model] = await models.chainFor({ agent: REVIEWER_ROLE, reviewer }, parent.model(), []);
    return await models.catalogue.problemWith({ ...model, reasoningEffort: effort });
  } catch (error) {
    // The settings are at fault, which the reviewer's own start will report.
    if (error instanceof Refusal) return undefined;
    throw error;
  }
}

/** An unusable effort is reported as a gap, and the reviewer runs without it. */
export async function withUsableEfforts(
  job: Job,
  { agenda, assignments }: Convened,
): Promise<Convened> {
  const problems = await Promise.all(assignments.map(({ setup }) => problemWith(job, setup)));
  const labelled = new Map(
    assignments.flatMap((seat, index) =>
      problems[index] ? [[seatLabel(seat), problems[index]]] : [],
    ),
  );
  const gaps = [...labelled].map(([label, problem]) =>
    gap(
      label,
      `The field effort was not applied: ${problem}. Correct the file on the base branch.`,
    ),
  );
  return {
    agenda: { ...agenda, gaps: [...agenda.gaps, ...gaps] },
    assignments: assignments.map((seat, index) =>
      problems[index] ? { ...seat, setup: { ...seat.setup, effort: undefined } } : seat,
    ),
  };
}
