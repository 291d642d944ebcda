/** Ends the processes that a check leaves behind, such as a server that it started in the background. */

import { hash, randomUUID } from 'node:crypto';
import { readdirSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import type { Presence } from '../../store/presence.ts';
import { hasCode } from '../../system/entries.ts';

/** Each check gets it in its environment, and so does whatever the check starts. */
export const MARK = 'SISYPHUS_CHECK';

/** A process may start another just before it is ended. */
const MOST_SWEEPS = 5;

type IsWanted = (mark: string) => boolean;

/** Only Linux shows the environment of other processes. */
const processes = (): Set<number> =>
  new Set(process.platform === 'linux' ? readdirSync('/proc').map(Number).filter(Boolean) : []);

async function marked(isWanted: IsWanted, older: ReadonlySet<number>): Promise<number[]> {
  const found: number[] = [];
  for (const pid of processes().difference(older)) {
    // It may have ended, or be another user's.
    const environment = await readFile(`/proc/${pid}/environ`, 'latin1').catch(() => '');
    const mark = environment.split('\0').find((entry) => entry.startsWith(`${MARK}=`));
    if (mark && pid !== process.pid && isWanted(mark.slice(MARK.length + 1))) found.push(pid);
  }
  return found;
}

/** The `older` processes are not read, since a desktop has hundreds. */
async function sweep(isWanted: IsWanted, older: ReadonlySet<number> = new Set()): Promise<void> {
  for (let round = 0; round < MOST_SWEEPS; round += 1) {
    const pids = await marked(isWanted, older);
    if (pids.length === 0) return;
    for (const pid of pids) {
      try {
        process.kill(pid, 'SIGKILL');
      } catch (error) {
        if (!hasCode(error, 'ESRCH')) throw error;
      }
    }
  }
}

export class Strays {
  readonly #home: string;
  readonly #presence: Presence;

  constructor(dataDirectory: string, presence: Presence) {
    this.#home = hash('sha1', dataDirectory);
    this.#presence = presence;
  }

  /** Call before the command starts. `end` ends all that has `mark` in its environment. */
  watch(): { mark: string; end: () => Promise<void> } {
    const mark = [this.#home, this.#presence.hostId, randomUUID()].join('/');
    const older = processes();
    return { mark, end: () => sweep((each) => each === mark, older) };
  }

  /** A host that is killed leaves its checks running. Those of another home are not ours to judge. */
  endOrphans(): Promise<void> {
    return sweep((mark) => {
      const [home, hostId = ''] = mark.split('/');
      return (
        home === this.#home && hostId !== this.#presence.hostId && !this.#presence.isAlive(hostId)
      );
    });
  }
}
