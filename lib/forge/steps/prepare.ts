/** Asks the forge whether an event still calls for work, and readies a clone for it. */

import { realpathSync } from 'node:fs';
import { basename, join } from 'node:path';
import { Refusal } from '../../core/refusal.ts';
import { learnFolder } from '../../system/known-secrets.ts';
import { checkOutWithTrustedRules, cloneInto, fetchRef, requirePushable, tipOf } from '../clone.ts';
import { FORGE_LIMITS } from '../limits.ts';
import type { ForgeWork, WorkKind } from '../records.ts';
import { briefOf, type Thread } from '../text/brief.ts';
import { digestOf, type Mark, marksBy } from '../text/marks.ts';
import { commentOn } from '../text/posts.ts';
import { withoutUnseen } from '../text/visible.ts';
import { isFork, isOwn, isTrusted, type Progress, type Step, skipped } from './context.ts';

const HANDLED = 'The forge shows that it was handled.';
const MOVED_ON = 'The branch has moved on.';

const branchOf = (issue: number): string => `sisyphus/issue-${issue}`;

/** A status or a workflow run names a commit. One that is no longer a head needs no fix. */
async function findPull({ client, settings, job: { event } }: Step): Promise<Progress> {
  const pull = (await client.pulls('open')).find(
    (each) => isOwn(settings, each) && each.head.sha === event.commit,
  );
  return pull
    ? { event: { ...event, number: pull.number } }
    : skipped("The commit is the head of none of the bot's pull requests.");
}

/**
 * A task that asked a question ends with its headless run, so a mention that answers it starts that
 * kind of work again.
 */
function kindOf(
  { isHeadless, settings }: Step,
  given: WorkKind,
  { issue }: Thread,
  marks: readonly Mark[],
): WorkKind {
  const last = marks.at(-1);
  if (!isHeadless || given !== 'mentioned' || !last?.what.startsWith('ask')) return given;
  const isWanted = last.kind !== 'assigned' || issue.assignees?.includes(settings.user);
  return isWanted && issue.state === 'open' ? last.kind : given;
}

async function objectionToIssue(step: Step, { issue }: Thread): Promise<Progress | undefined> {
  const { client, settings, job } = step;
  if (!issue.assignees?.includes(settings.user)) return skipped('The bot is not assigned.');
  // A fresh runner has no record of the event, and its pull request may be closed by now.
  const earlier = step.isHeadless ? await client.pulls('all', branchOf(issue.number)) : [];
  if (marksBy(settings.user, earlier).some(({ event }) => event === digestOf(job.event)))
    return skipped(HANDLED);
  const ours = new RegExp(`^${branchOf(issue.number)}(-\\d+)?$`);
  const open = (await client.pulls('open')).find(
    (pull) => isOwn(settings, pull) && ours.test(pull.head.ref),
  );
  if (!open) return undefined;
  const reason = `#${open.number} is open for this issue. Request changes there, or close it and assign me again.`;
  const isRepeat = marksBy(settings.user, [open])[0]?.event === digestOf(job.event);
  if (isRepeat || job.event.mayBeOfAnother) return skipped(reason);
  return { ...skipped(reason), outbox: [commentOn(step, 'end', reason)] };
}

function objectionToRound(step: Step, marks: readonly Mark[]): Progress | undefined {
  const { ciRounds } = FORGE_LIMITS;
  // A person who requests changes has looked at it, so the count begins again.
  const since = marks.slice(marks.findLastIndex(({ kind }) => kind === 'changes') + 1);
  if (since.filter(({ kind, what }) => kind === 'ci' && what === 'end').length < ciRounds) return;
  const reason = `CI still fails after ${ciRounds} rounds of fixes, so I have stopped. Request changes to tell me what to do.`;
  const isSaid = since.some(({ what }) => what === 'limit');
  const outbox = isSaid ? [] : [commentOn(step, 'limit', reason)];
  return { state: 'over', outcome: 'needs_person', reason, outbox };
}

async function objectionTo(
  step: Step,
  kind: WorkKind,
  thread: Thread,
  marks: readonly Mark[],
): Promise<Progress | undefined> {
  const { client, settings, job } = step;
  const { issue, pull } = thread;
  const reviews = kind === 'review' ? await client.reviews(issue.number) : [];
  const posted = [...marks, ...marksBy(settings.user, reviews)];
  if (!job.restarts && posted.some(({ event }) => event === digestOf(job.event)))
    return skipped(HANDLED);
  if (kind === 'mentioned') return undefined;
  if (issue.state !== 'open') return skipped('It is closed.');
  if (kind === 'assigned') return objectionToIssue(step, thread);
  if (kind === 'review') return undefined;
  if (!pull || !isOwn(settings, pull)) return skipped("It is not the bot's pull request.");
  if (job.event.commit && job.event.commit !== pull.head.sha) return skipped(MOVED_ON);
  return kind === 'ci' ? objectionToRound(step, marks) : undefined;
}

async function freeBranch(workspace: string, issue: number): Promise<string> {
  let name = branchOf(issue);
  for (let round = 2; await tipOf(workspace, name); round += 1)
    name = `${branchOf(issue)}-${round}`;
  return name;
}

type Site = Pick<ForgeWork, 'workspace' | 'start' | 'branch' | 'review'>;

/** Only the default branch and the bot's own are ever checked out, so no stranger's code can run. */
async function siteFor(step: Step, kind: WorkKind, thread: Thread, session: string): Promise<Site> {
  const { client, settings, folder, job } = step;
  const { repository, number } = job.event;
  const { pull } = thread;
  const remote = await client.remote();
  if (pull && (kind === 'changes' || kind === 'ci')) requirePushable(remote, pull.head.ref);
  const clone = join(folder, session, basename(repository));
  const usersClone = settings.repositories.get(repository) ?? clone;
  // Its `.env` is not copied, but a child can still read it.
  learnFolder(usersClone);
  await cloneInto(clone, remote, usersClone);
  const workspace = realpathSync(clone);
  const tip = async (branch: string): Promise<string> => {
    const commit = await tipOf(workspace, branch);
    if (commit) return commit;
    throw new Refusal('wrong_state', `The branch ${branch} is not on the forge. Push it first.`);
  };
  const trusted = await tip(remote.defaultBranch);
  const isOnOwn = pull && kind !== 'review' && isOwn(settings, pull) && pull.state === 'open';
  const start = isOnOwn ? await tip(pull.head.ref) : trusted;
  await checkOutWithTrustedRules(workspace, start, trusted);
  if (isOnOwn) return { workspace, start, branch: pull.head.ref };
  if (kind === 'assigned') return { workspace, start, branch: await freeBranch(workspace, number) };
  if (kind !== 'review' || !pull) return { workspace, start };
  const head = await fetchRef(workspace, remote, `refs/pull/${number}/head`);
  const base = await tip(pull.base.ref);
  // Gitea's AGit flow lets any reader open a pull request whose head is in the repository itself.
  const isForeign = isFork(pull) || !isTrusted(settings, pull.user);
  return { workspace, start, review: { base, head, url: pull.html_url, isFork: isForeign } };
}

export async function prepare(step: Step): Promise<Progress> {
  const { client, settings } = step;
  const { event } = step.job;
  if (event.kind === 'closed' || event.kind === 'unassigned') return skipped('It only cancels.');
  if (!settings.repositories.has(event.repository))
    return skipped('Its repository is no longer listed.');
  if (!isTrusted(settings, event.sender)) return skipped('Its sender is no longer allowed.');
  if (event.number === 0) return findPull(step);
  const issue = await client.issue(event.number);
  const pull = issue.pull_request ? await client.pull(event.number) : undefined;
  const thread = { issue, pull, comments: await client.comments(event.number) };
  const marks = marksBy(settings.user, thread.comments);
  const kind = kindOf(step, event.kind, thread, marks);
  const objection = await objectionTo(step, kind, thread, marks);
  if (objection) return objection;
  const session = `session-${crypto.randomUUID()}`;
  const site = await siteFor(step, kind, thread, session);
  if (event.commit && event.commit !== site.start) return skipped(MOVED_ON);
  const title = withoutUnseen(event.title ?? issue.title);
  const brief = await briefOf(step, kind, thread);
  return { state: 'running', work: { ...site, kind, session, title, brief } };
}
