/** Waits that outlast those of the test kit, and what the probe sees of the host meanwhile. */

import { existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import type { WebHost } from '../testkit/dsh.ts';
import type { Request } from '../testkit/model.ts';
import type { Session } from '../testkit/session.ts';
import { type Truthy, until } from '../testkit/wait.ts';

export const MOST_HOLD_MS = 50;
const PATIENCE_MS = 900_000;

export const patiently = <Value>(
  what: string,
  probe: () => Value | Promise<Value>,
): Promise<Truthy<Value>> => until(what, probe, PATIENCE_MS);

/** Returns when the orchestrator was told of the last of these tasks. */
export async function landing(session: Session, ids: readonly string[]): Promise<number> {
  const tells = (id: string): Request | undefined =>
    session.self.requests.find(({ news }) => new RegExp(`<task-result[^>]* id="${id}"`).test(news));
  await patiently('the results', () => ids.every(tells));
  for (const id of ids) await session.reaches(id, 'done');
  return Math.max(...ids.map((id) => tells(id)?.at ?? 0));
}

export const checkoutsOf = ({ home }: WebHost): string => join(home, 'dsh-sisyphus/checkouts');

export const allSpare = (host: WebHost): Promise<unknown> =>
  patiently('the checkouts to be spare', () => {
    const folder = checkoutsOf(host);
    return existsSync(folder) && readdirSync(folder).every((name) => name.startsWith('spare'));
  });

export interface Hold {
  readonly waitMs: number;
  readonly cpuMs: number;
  /** How far the host's resident memory rose above what it was at the start. */
  readonly grownBytes: number;
}

export async function watching(host: WebHost, work: () => Promise<unknown>): Promise<Hold> {
  await host.call('/probe', 'startWatch', {});
  await work();
  return host.call('/probe', 'stopWatch', {});
}
