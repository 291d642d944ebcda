/** The ways in which forges say that CI has failed on a commit. */

import { z } from 'zod';
import { lines } from '../../core/text/excerpt.ts';
import { checkRunSchema, describeCheckRun, hasFailed, login, text } from '../client.ts';
import type { ForgeEvent } from '../records.ts';

export const repository = z.object({ full_name: z.string() }).nullish();
const app = z.object({ slug: text, name: text }).nullish();

export const ciSchema = z.object({
  action: text,
  workflow_run: z
    .object({
      id: z.int(),
      run_attempt: z.int().nullish(),
      head_sha: z.string(),
      name: text,
      display_title: text,
      conclusion: text,
      updated_at: text,
      completed_at: text,
    })
    .nullish(),
  check_run: checkRunSchema
    .extend({
      app,
      head_sha: z.string(),
      completed_at: text,
      check_suite: z.object({ id: z.int().optional() }),
    })
    .nullish(),
  check_suite: z
    .object({ app, id: z.int(), head_sha: z.string(), conclusion: text, updated_at: text })
    .nullish(),
  /** Forgejo's, which has the repository and the sender within it. */
  run: z
    .object({
      repository,
      trigger_user: login,
      id: z.int(),
      commit_sha: z.string(),
      workflow_id: text,
      status: text,
      updated: text,
    })
    .nullish(),
  sha: text,
  state: text,
  context: text,
  description: text,
  target_url: text,
  updated_at: text,
});

export type Found = Omit<ForgeEvent, 'repository' | 'sender'>;

export const timeOf = (date: string): number | undefined => Date.parse(date) || undefined;

const failure = (commit: string, key: string, date: string, more: Partial<Found>): Found => ({
  kind: 'ci',
  number: 0,
  commit,
  key,
  at: timeOf(date),
  ...more,
});

/** GitHub Actions sends checks too, but only its workflow run leads to the logs. */
const isNews = (check: { conclusion: string; app?: { slug: string } | null }): boolean =>
  hasFailed(check) && check.app?.slug !== 'github-actions';

export function failureOfCi(name: string, payload: z.output<typeof ciSchema>): Found | undefined {
  const { action, workflow_run: workflow, check_run: check, check_suite: suite, run } = payload;
  const { sha, state, context, description, target_url, updated_at } = payload;
  if (name === 'status' && sha && /^(failure|error)$/.test(state))
    return failure(sha, `status ${sha} ${context}`, updated_at, {
      text: lines(`${context}: ${state}`, description, target_url),
    });
  // Forgejo sends it for a run that was cancelled or skipped too.
  if (name === 'action_run_failure' && run?.status === 'failure')
    return failure(run.commit_sha, `run ${run.id}`, run.updated, {
      runId: run.id,
      text: `${run.workflow_id}: failure`,
    });
  if (action !== 'completed') return undefined;
  if (workflow && hasFailed(workflow)) {
    const { id, run_attempt, head_sha, conclusion } = workflow;
    return failure(
      head_sha,
      `run ${id} ${run_attempt}`,
      workflow.updated_at || workflow.completed_at,
      {
        runId: id,
        text: `${workflow.name || workflow.display_title}: ${conclusion}`,
      },
    );
  }
  // A suite and its runs share a key, so that one failure is one round.
  if (check && isNews(check))
    return failure(
      check.head_sha,
      `suite ${check.check_suite.id} ${check.head_sha}`,
      check.completed_at,
      {
        text: describeCheckRun(check),
      },
    );
  if (suite && isNews(suite))
    return failure(suite.head_sha, `suite ${suite.id} ${suite.head_sha}`, suite.updated_at, {
      suiteId: suite.id,
      text: `${suite.app?.name}: ${suite.conclusion}`,
    });
  return undefined;
}
