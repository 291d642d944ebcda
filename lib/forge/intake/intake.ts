/** Decides, from the store alone, what becomes of an event. The forge is not asked, so it is quick. */

import type { ForgeEvent, ForgeJob } from '../records.ts';
import type { ForgeSettings } from '../settings.ts';
import { type ForgeStore, isOpenJob, threadOf } from '../store.ts';

export interface Receipt {
  readonly isNew: boolean;
  readonly message: string;
}

const ignored = (why: string): Receipt => ({ isNew: false, message: `Ignored: ${why}.` });

export const ASKS_NOTHING = ignored('it asks nothing of the bot').message;

export const isAsking = ({ state, asked = [] }: ForgeJob): boolean =>
  state === 'waiting' && asked.length > 0;

const timeOf = ({ event }: ForgeJob): number => event.at ?? 0;

const cancels = ({ kind }: ForgeEvent): boolean => kind === 'closed' || kind === 'unassigned';

/** Whoever the forge lets close or unassign may stop work. Only starting it needs `allow`. */
function objectionTo(
  { repositories, user, allow }: ForgeSettings,
  event: ForgeEvent,
): string | undefined {
  if (!repositories.has(event.repository)) return 'the repository is not in forge.repositories';
  if (cancels(event)) return undefined;
  // CI's failure may be sent in the name of whoever pushed.
  if (event.sender === user) return event.commit ? undefined : "it is the bot's own event";
  return allow.includes(event.sender) ? undefined : 'its sender is not in forge.allow';
}

/** An event may be delivered long after it happened, and says nothing of what was asked for since. */
function cancelIn(
  store: ForgeStore,
  thread: readonly ForgeJob[],
  { kind, at = Infinity }: ForgeEvent,
): void {
  for (const job of thread.filter((each) => timeOf(each) <= at)) {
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
    const last = thread
      .toSorted((a, b) => timeOf(a) - timeOf(b))
      .findLast((job) => job.event.kind === 'assigned' || cancels(job.event));
    if (event.mayBeOfAnother && last?.event.kind === 'assigned')
      return ignored('the bot was assigned already');
    if (cancels(event)) cancelIn(store, thread, event);
    store.save({ event, mayAnswer: thread.some(isAsking), state: 'queued', outbox: [] });
    return { isNew: true, message: 'Accepted.' };
  });
}
