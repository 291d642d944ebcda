/** Decides, from the store alone, what becomes of an event. The forge is not asked, so it is quick. */

import type { ForgeSettings } from '../../config/forge.ts';
import type { ForgeEvent, ForgeJob } from '../../contract/forge.ts';
import type { ForgeStore } from '../../store/forge.ts';
import { isOpenJob, threadOf } from '../../store/forge.ts';

export interface Receipt {
  readonly isNew: boolean;
  readonly message: string;
}

export const ignored = (why: string): Receipt => ({ isNew: false, message: `Ignored: ${why}.` });

export const isAsking = ({ state, asked = [] }: ForgeJob): boolean =>
  state === 'waiting' && asked.length > 0;

const cancels = ({ kind }: ForgeEvent): boolean => kind === 'closed' || kind === 'unassigned';

/** Whoever the forge lets close or unassign may stop work. Only starting it needs `allow`. */
function objectionTo(
  { repositories, user, allow }: ForgeSettings,
  event: ForgeEvent,
): string | undefined {
  if (!repositories.has(event.repository)) return 'the repository is not in forge.repositories';
  if (cancels(event)) return undefined;
  // A workflow run is sent in the name of whoever pushed.
  if (event.sender === user) return event.runId ? undefined : "it is the bot's own event";
  return allow.includes(event.sender) ? undefined : 'its sender is not in forge.allow';
}

function cancelIn(store: ForgeStore, thread: readonly ForgeJob[], { kind }: ForgeEvent): void {
  for (const job of thread) {
    const isMeant = kind === 'closed' || (job.work ?? job.event).kind === 'assigned';
    if (isOpenJob(job) && isMeant) store.save({ ...job, isCancelled: true });
  }
}

export function takeIn(
  store: ForgeStore,
  settings: ForgeSettings,
  event: ForgeEvent,
  delivery?: string,
): Receipt {
  const objection = objectionTo(settings, event);
  if (objection) return ignored(objection);
  const keys = [`${event.repository} ${event.key}`, ...(delivery ? [`delivery ${delivery}`] : [])];
  return store.transaction(() => {
    if (!store.claim(keys)) return ignored('it is a repeat');
    const thread = store.inThread(threadOf({ event }));
    const last = thread.findLast((job) => job.event.kind === 'assigned' || cancels(job.event));
    if (event.mayBeOfAnother && last?.event.kind === 'assigned')
      return ignored('the bot was assigned already');
    if (cancels(event)) cancelIn(store, thread, event);
    store.save({ event, mayAnswer: thread.some(isAsking), state: 'queued', outbox: [] });
    return { isNew: true, message: 'Accepted.' };
  });
}
