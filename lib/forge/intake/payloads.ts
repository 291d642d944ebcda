/** Reads the webhook payloads of Gitea, Forgejo and GitHub. */

import { hash } from 'node:crypto';
import type { components } from '@octokit/openapi-webhooks-types';
import { z } from 'zod';
import { Refusal } from '../../core/refusal.ts';
import { lines } from '../../core/text/excerpt.ts';
import { login, text } from '../client.ts';
import type { ForgeEvent } from '../records.ts';
import type { ForgeSettings } from '../settings.ts';
import { isMarked } from '../text/marks.ts';
import { proseOf } from '../text/visible.ts';
import { ciSchema, type Found, failureOfCi, repository, timeOf } from './ci-failures.ts';

const subjectSchema = z.object({
  number: z.int().positive(),
  title: text,
  body: text,
  updated_at: text,
  assignees: z.array(login).nullish(),
  head: z.object({ sha: z.string() }).optional(),
});

const payloadSchema = ciSchema.extend({
  sender: login,
  repository,
  issue: subjectSchema.nullish(),
  pull_request: subjectSchema.nullish(),
  assignee: login,
  requested_reviewer: login,
  comment: z.object({ id: z.int(), body: text, path: text }).nullish(),
  /** GitHub's has the first three fields, and Gitea's the last two. */
  review: z
    .object({ id: z.int().optional(), state: text, body: text, type: text, content: text })
    .nullish(),
});

type Payload = z.output<typeof payloadSchema>;

type Webhooks = components['schemas'];
type Readable<Sent extends z.input<typeof payloadSchema>> = Sent;
/** The compiler holds the schema to GitHub's own description of what it sends. */
export type GitHubPayload = Readable<
  Webhooks[
    | `webhook-issues-${'assigned' | 'unassigned' | 'opened' | 'closed'}`
    | `webhook-pull-request-${'review-requested' | 'review-submitted' | 'closed'}`
    | `webhook-${'issue' | 'pull-request-review'}-comment-created`
    | 'webhook-status'
    | `webhook-${'workflow-run' | 'check-run' | 'check-suite'}-completed`]
>;

const READ =
  /^(issues|issue_(assign|comment)|pull_request.*|status|workflow_run|check_(run|suite)|action_run_failure)$/;

const digest = (...parts: unknown[]): string => hash('sha256', JSON.stringify(parts));

type Bot = Pick<ForgeSettings, 'user' | 'allow'>;

function mentions({ user, allow }: Bot, sender: string, body: string): boolean {
  if (!body.toLowerCase().includes(`@${user}`)) return false;
  // `takeIn` refuses a stranger's event anyway, so their Markdown is not parsed.
  if (!allow.includes(sender)) return true;
  const names = proseOf(body)
    .toLowerCase()
    .match(/(?<![\w/@.-])@[\w.-]*\w(?![\w/])/g);
  return names?.includes(`@${user}`) ?? false;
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
    return { kind, number, title, body, key, at: timeOf(updated_at), ...more };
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
  const where = (payload.repository ?? payload.run?.repository)?.full_name.toLowerCase();
  const sender = payload.run?.trigger_user ?? payload.sender;
  return found && where ? { ...found, repository: where, sender } : undefined;
}
