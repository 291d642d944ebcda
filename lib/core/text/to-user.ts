/** Replies to `/sisyphus`, which a person reads. */

import { foundLines } from '../../contract/found-tests.ts';
import { type Coded, coded, say } from '../../contract/messages.ts';
import type { BoardView, NeedView, TaskPreview } from '../../contract/views.ts';
import type { Status } from '../../contract/vocabulary.ts';
import { amount } from '../budget.ts';
import { SHOWN } from '../limits.ts';
import { totalTokens } from '../usage.ts';
import { head } from './excerpt.ts';
import { holdLines } from './holds.ts';

const IDS_SHOWN = 10;

/** With no word in it, since the WebUI puts it into a sentence of the user's language. */
function some(ids: readonly string[]): string {
  const rest = ids.length - IDS_SHOWN;
  return ids.slice(0, IDS_SHOWN).join(', ') + (rest > 0 ? ` +${rest}` : '');
}

export const brokenLine = (suspects: readonly string[] = []): Coded =>
  say('need.broken', { suspects: some(suspects) || say('need.ownEdits') });

function needLine(view: BoardView, need: NeedView): Coded | undefined {
  if (need.kind === 'held') return say('need.held', need);
  if (need.kind === 'broken') return brokenLine(need.suspects);
  if (need.kind === 'budget') return say('need.budget');
  if (need.kind === 'settings') return say('need.settings');
  if (need.kind === 'paused') return say(need.cause === 'unpriced' ? 'need.price' : 'need.paused');
  if (need.kind !== 'question') return undefined;
  const { content = '' } = view.helpRequests.find(({ taskId }) => taskId === need.id) ?? {};
  // On one line, so that a child's words cannot pass for a line of the reply.
  const question = head(content.replace(/\s+/g, ' ').trim(), SHOWN.preview);
  return say('need.question', { id: need.id, question });
}

type State =
  `state.${Exclude<Status, 'checking' | 'reviewing'> | 'held' | 'paused' | 'proven' | 'unproven' | 'discarded' | 'committed' | 'undone'}`;

function stateOf({ status, wait, landed, discarded, commit, proof, undone }: TaskPreview): State {
  if (undone) return 'state.undone';
  if (wait?.kind === 'held') return 'state.held';
  if (status === 'queued') return wait?.kind === 'paused' ? 'state.paused' : 'state.queued';
  if (status === 'checking' || status === 'reviewing') return 'state.running';
  if (status === 'done' && commit) return 'state.committed';
  if (status === 'done' && discarded) return 'state.discarded';
  if (status === 'done' && landed) return proof === 'proven' ? 'state.proven' : 'state.unproven';
  return `state.${status}`;
}

interface Outcomes {
  readonly finished: readonly TaskPreview[];
  /** More tasks have finished than are given. */
  readonly hasEarlier: boolean;
  readonly isInFinalCheck: boolean;
  /** The tasks whose check fails on the final tree. */
  readonly broken: readonly string[];
}

export function statusForUser(
  view: BoardView,
  { finished, hasEarlier, isInFinalCheck, broken }: Outcomes,
): Coded {
  const open = [...view.active, ...view.queue].filter(({ owner, group }) => !owner && !group);
  const byState = Map.groupBy([...open, ...finished], stateOf);
  const unapproved = view.needs.flatMap((need) => (need.kind === 'approval' ? need.id : []));
  const tokens = totalTokens(view.usage);
  const { cost, unpriced, unmetered } = view.usage;
  const byTask = [...open, ...finished]
    .map(({ id, usage }) => ({ id, count: totalTokens(usage) }))
    .filter(({ count }) => count > 0)
    .sort((a, b) => b.count - a.count)
    .map(({ id, count }) => `${id} (${count.toLocaleString('en')})`);
  return coded(
    view.needs.length === 0 && say(byState.size > 0 ? 'need.none' : 'state.none'),
    ...view.needs.map((need) => needLine(view, need)),
    holdLines(view.needs.filter((need) => need.kind === 'hold')),
    unapproved.length > 0 && say('need.approval', { ids: some(unapproved) }),
    ...[...byState].map(([code, tasks]) => {
      const ids = tasks.map(({ id, progress }) =>
        progress ? `${id} (${progress.done}/${progress.size})` : id,
      );
      return say(code, { ids: some(ids) });
    }),
    hasEarlier && say('state.earlier'),
    isInFinalCheck && say('state.finalCheck'),
    broken.length > 0 && say('state.broken', { ids: some(broken) }),
    view.isStale && !isInFinalCheck && say('state.stale'),
    view.foundTests && foundLines(view.foundTests),
    tokens > 0 &&
      say('state.usage', {
        tokens: tokens.toLocaleString('en'),
        seconds: Math.round(view.usage.seconds),
      }),
    cost > 0 &&
      say('state.cost', { amount: `${unpriced || unmetered ? '≥ ' : ''}$${amount(cost)}` }),
    byTask.length > 0 && say('state.byTask', { tasks: some(byTask) }),
    !!unmetered && say('state.unmetered', { count: unmetered }),
  );
}
