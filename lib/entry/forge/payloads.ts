/** Reads the webhook payloads of Gitea, Forgejo and GitHub. */

import { hash } from 'node:crypto';
import type { components } from '@octokit/openapi-webhooks-types';
import { z } from 'zod';
import { login, text } from '../../app/forge/client.ts';
import { isMarked } from '../../app/forge/marks.ts';
import { proseOf } from '../../app/forge/visible.ts';
import type { ForgeSettings } from '../../config/forge.ts';
import type { ForgeEvent } from '../../contract/forge.ts';
import { Refusal } from '../../core/refusal.ts';
import { lines } from '../../core/text/excerpt.ts';

const subjectSchema = z.object({
  number: z.int().positive(),
  title: text,
  body: text,
  updated_at: text,
  assignees: z.array(login).nullish(),
  head: z.object({ sha: z.string() }).optional(),
});

const payloadSchema = z.object({
  action: text,
  sender: login,
  repository: z.object({ full_name: z.string() }).nullish(),
  issue: subjectSchema.nullish(),
  pull_request: subjectSchema.nullish(),
  assignee: login,
  requested_reviewer: login,
  comment: z.object({ id: z.int(), body: text, path: text }).nullish(),
  /** GitHub's has the first three fields, and Gitea's the last two. */
  review: z
    .object({ id: z.int().optional(), state: text, body: text, type: text, content: text })
    .nullish(),
  workflow_run: z
    .object({
      id: z.int(),
      run_attempt: z.int().nullish(),
      head_sha: z.string(),
      name: text,
      display_title: text,
      conclusion: text,
    })
    .nullish(),
  sha: text,
  state: text,
  context: text,
  description: text,
  target_url: text,
});

type Payload = z.output<typeof payloadSchema>;
type Found = Omit<ForgeEvent, 'repository' | 'sender'>;

type Webhooks = components['schemas'];
type Readable<Sent extends z.input<typeof payloadSchema>> = Sent;
/** The compiler holds the schema to GitHub's own description of what it sends. */
export type GitHubPayload = Readable<
  Webhooks[
    | `webhook-issues-${'assigned' | 'unassigned' | 'opened' | 'closed'}`
    | `webhook-pull-request-${'review-requested' | 'review-submitted' | 'closed'}`
    | `webhook-${'issue' | 'pull-request-review'}-comment-created`
    | 'webhook-status'
    | 'webhook-workflow-run-completed']
>;

const READ = /^(issues|issue_(assign|comment)|pull_request.*|status|workflow_run)$/;

const digest = (...parts: unknown[]): string => hash('sha256', JSON.stringify(parts));

type Bot = Pick<ForgeSettings, 'user' | 'allow'>;

function mentions({ user, allow }: Bot, sender: string, body: string): boolean {
  if (!body.toLowerCase().includes(`@${user}`)) return false;
  // It is turned away next, so no time goes into a stranger's Markdown.
  if (!allow.includes(sender)) return true;
  const names = proseOf(body)
    .toLowerCase()
    .match(/(?<![\w/@.-])@[\w.-]*\w(?![\w/])/g);
  return names?.includes(`@${user}`) ?? false;
}

function failureOfCi(name: string, payload: Payload): Found | undefined {
  const { workflow_run: run, sha, state, context, description, target_url } = payload;
  if (name === 'status' && sha && /^(failure|error)$/.test(state)) {
    const said = lines(`${context}: ${state}`, description, target_url);
    return { kind: 'ci', number: 0, commit: sha, key: `status ${sha} ${context}`, text: said };
  }
  if (!run || payload.action !== 'completed' || !/^(failure|timed_out)$/.test(run.conclusion))
    return undefined;
  return {
    kind: 'ci',
    number: 0,
    commit: run.head_sha,
    runId: run.id,
    key: `run ${run.id} ${run.run_attempt}`,
    text: `${run.name || run.display_title}: ${run.conclusion}`,
  };
}

function inThread(name: string, payload: Payload, bot: Bot): Found | undefined {
  const { user } = bot;
  const { action, sender, assignee, comment, review } = payload;
  const subject = payload.issue ?? payload.pull_request;
  if (!subject) return undefined;
  const { number, title, body, updated_at, head } = subject;
  // These have no id of their own, so the time at which the subject changed tells them apart.
  const found = (kind: Found['kind'], more: Partial<Found> = {}): Found => {
    const key = digest(kind, number, sender, updated_at, head?.sha, more.text);
    return { kind, number, title, body, key, ...more };
  };
  if (comment) {
    if (action !== 'created' || isMarked(comment.body)) return undefined;
    const key = `comment ${comment.path ? 'on a line ' : ''}${comment.id}`;
    if (/^\s*\[CI\]/i.test(comment.body)) return found('ci', { key, text: comment.body });
    const asked = lines(comment.path && `On \`${comment.path}\`:`, comment.body);
    return mentions(bot, sender, comment.body)
      ? found('mentioned', { key, text: asked })
      : undefined;
  }
  if (review && /^(submitted|reviewed)$/.test(action)) {
    const said = review.body || review.content;
    const about = { text: said, ...(review.id && { key: `review ${review.id}` }) };
    if (/changes_requested/i.test(review.state) || review.type.endsWith('_rejected'))
      return found('changes', { ...about, reviewId: review.id });
    return mentions(bot, sender, said) ? found('mentioned', about) : undefined;
  }
  if (action === 'closed') return found('closed');
  if (action === 'review_requested')
    return payload.requested_reviewer === user ? found('review') : undefined;
  const isIssue = name.startsWith('issue');
  const isAssigned = subject.assignees?.includes(user) ?? false;
  if (action === 'opened' && !(isIssue && isAssigned) && mentions(bot, sender, body))
    return found('mentioned', { key: `opened ${number}` });
  if (isIssue && action === 'assigned' && (assignee ? assignee === user : isAssigned))
    return found('assigned', { mayBeOfAnother: !assignee });
  if (isIssue && action === 'unassigned' && (assignee ? assignee === user : !isAssigned))
    return found('unassigned');
  return undefined;
}

/** Undefined for an event that asks nothing of the bot. */
export function eventOf(name: string, json: string, bot: Bot): ForgeEvent | undefined {
  if (!READ.test(name)) return undefined;
  let payload: Payload;
  try {
    payload = payloadSchema.parse(JSON.parse(json.replace(/^\ufeff/, '')));
  } catch (cause) {
    const where = cause instanceof z.ZodError && cause.issues[0]?.path.join('.');
    const problem = where ? `its ${where} is not as a forge sends it` : 'it is no JSON object';
    const message = `The payload cannot be read: ${problem}. The content type must be application/json.`;
    throw new Refusal('bad_argument', message, { cause });
  }
  const found = failureOfCi(name, payload) ?? inThread(name, payload, bot);
  const repository = payload.repository?.full_name.toLowerCase();
  return found && repository ? { ...found, repository, sender: payload.sender } : undefined;
}
