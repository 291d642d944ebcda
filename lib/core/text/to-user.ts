/** Replies to `/sisyphus`, which a person reads. */

import { type MessageCode, say } from '../../contract/messages.ts';
import type { BoardView, NeedView, TaskPreview } from '../../contract/views.ts';
import { SHOWN } from '../limits.ts';
import { totalTokens } from '../usage.ts';
import { head, lines } from './excerpt.ts';
import { holdLines } from './holds.ts';

const IDS_SHOWN = 10;

/** With no word in it, since the WebUI puts it into a sentence of the user's language. */
function some(ids: readonly string[]): string {
  const rest = ids.length - IDS_SHOWN;
  return ids.slice(0, IDS_SHOWN).join(', ') + (rest > 0 ? ` +${rest}` : '');
}

/** An account that was written for the orchestrator: "The user paused…" becomes "Paused…". */
export const toUser = (account: string): string =>
  account.replace(/^The user (\w)(?=\w+d )/gm, (_, first: string) => first.toUpperCase());

function needLine(view: BoardView, need: NeedView): string | undefined {
  if (need.kind === 'held') return say('need.held', need);
  if (need.kind === 'budget') return say('need.budget');
  if (need.kind === 'paused') return say(need.cause === 'unpriced' ? 'need.price' : 'need.paused');
  if (need.kind !== 'question') return undefined;
  const { content = '' } = view.helpRequests.find(({ taskId }) => taskId === need.id) ?? {};
  // On one line, so that a child's words cannot pass for a line of the reply.
  const question = head(content.replace(/\s+/g, ' ').trim(), SHOWN.preview);
  return say('need.question', { id: need.id, question });
}

function stateOf({ status, wait, landed, proof }: TaskPreview): MessageCode {
  if (wait?.kind === 'held') return 'state.held';
  if (status === 'queued') return wait?.kind === 'paused' ? 'state.paused' : 'state.queued';
  if (status === 'checking' || status === 'reviewing') return 'state.running';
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
): string {
  const open = [...view.active, ...view.queue].filter(({ owner, group }) => !owner && !group);
  const byState = Map.groupBy([...open, ...finished], stateOf);
  const unapproved = view.needs.flatMap((need) => (need.kind === 'approval' ? need.id : []));
  const tokens = totalTokens(view.usage);
  return lines(
    view.needs.length === 0 && say(byState.size > 0 ? 'need.none' : 'state.none'),
    ...view.needs.map((need) => needLine(view, need)),
    ...holdLines(view.needs.filter((need) => need.kind === 'hold')),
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
    tokens > 0 &&
      say('state.usage', {
        tokens: tokens.toLocaleString('en'),
        seconds: Math.round(view.usage.seconds),
      }),
  );
}
