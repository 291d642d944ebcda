import { offers } from '../abilities/offers.ts';
import type { Agent, Context, SessionEvent } from '../host-types.ts';

interface Snapshots {
  snapshotEvents(): readonly SessionEvent[];
}

/**
 * The log of a live agent that may be a fork. Host 0.1.5 throws when a fork's log is queried, so that
 * one is read from the session itself, by a method that later hosts deprecate.
 */
export async function logOf(
  ctx: Context,
  { id, session }: Agent,
): Promise<readonly SessionEvent[]> {
  const live: object = session;
  return ctx.sessionQuery.readSession(id).then(
    ({ events }) => events,
    (error: unknown) => {
      if (session.header.parentSession && offers<Snapshots>(live, 'snapshotEvents'))
        return live.snapshotEvents();
      throw error;
    },
  );
}
