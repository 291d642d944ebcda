/** Sends the first entry of an outbox, unless the forge has it already. So any send can be repeated. */

import { Refusal } from '../../core/refusal.ts';
import { Declined } from '../client.ts';
import { push } from '../clone.ts';
import { FORGE_LIMITS } from '../limits.ts';
import type { Outgoing } from '../records.ts';
import { paragraphs } from '../text/posts.ts';
import { type Progress, type Step, skipped } from './context.ts';

async function post(
  { client, settings, job }: Step,
  entry: Exclude<Outgoing, { kind: 'push' }>,
): Promise<void> {
  const { number } = job.event;
  const body = paragraphs(entry.mark, entry.body);
  const lacks = (posts: readonly { user: string; body: string }[]): boolean =>
    !posts.some((each) => each.user === settings.user && each.body.startsWith(entry.mark));
  if (entry.kind === 'comment') {
    if (lacks(await client.comments(number))) await client.comment(number, body);
  } else if (entry.kind === 'pull') {
    if (!lacks(await client.pulls('all', entry.branch))) return;
    const { defaultBranch: base } = await client.remote();
    await client.openPull({ title: entry.title, body, head: entry.branch, base });
  } else if (lacks(await client.reviews(number))) {
    await client.review(number, { ...entry, body }).catch((error: unknown) => {
      if (!(error instanceof Declined) || entry.comments.length === 0) throw error;
      // One line that the forge cannot place fails the whole review. The report has every finding.
      return client.review(number, { ...entry, body, comments: [] });
    });
  }
}

/** The event that cancels may have come while the host was down, and a headless run gets none. */
async function isStillWanted({ client, settings, job }: Step): Promise<boolean> {
  const { state, assignees } = await client.issue(job.event.number);
  return (
    state === 'open' && (job.work?.kind !== 'assigned' || !!assignees?.includes(settings.user))
  );
}

export async function send(step: Step, entry: Outgoing): Promise<Progress> {
  const { client, job } = step;
  const { outbox, work, restarts = 0 } = job;
  const sent = { outbox: outbox.slice(1) };
  if (entry.kind !== 'push') {
    await post(step, entry);
    return sent;
  }
  if (!(await isStillWanted(step)))
    return { ...skipped('It was closed or unassigned meanwhile.'), outbox: [] };
  if (work && (await push(work.workspace, await client.remote(), entry))) return sent;
  if (restarts >= FORGE_LIMITS.restarts)
    throw new Refusal('wrong_state', `${entry.branch} kept moving while I worked. Ask me again.`);
  // A rebased change would be one that no check has seen.
  return {
    state: 'queued',
    outbox: [],
    work: undefined,
    answer: undefined,
    restarts: restarts + 1,
  };
}
