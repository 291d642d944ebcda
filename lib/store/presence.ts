/**
 * Which hosts are alive. Each holds a lock on a file of its own, which the operating system drops
 * however the process ends. Unlike a process id, a lock cannot be reused or belong to a container.
 */

import { randomUUID } from 'node:crypto';
import { existsSync, readdirSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { DatabaseSync } from 'node:sqlite';
import { lockFile, privateDirectory, SQLITE_BUSY, sqliteCode } from './files.ts';

/** A newer file may belong to a host that has not locked it yet. */
const SETTLED_MS = 60_000;
const HOST_ID = /^[0-9a-f-]{36}$/;

export class Presence {
  readonly hostId: string = randomUUID();
  readonly #directory: string;
  readonly #lock: DatabaseSync;

  constructor(directory: string) {
    this.#directory = privateDirectory(directory);
    this.#lock = lockFile(join(directory, this.hostId), 0);
    for (const hostId of readdirSync(directory).filter((name) => HOST_ID.test(name))) {
      const path = join(directory, hostId);
      const age = Date.now() - (statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0);
      if (age > SETTLED_MS && !this.isAlive(hostId)) rmSync(path, { force: true });
    }
  }

  isAlive(hostId: string): boolean {
    const path = join(this.#directory, hostId);
    let probe: DatabaseSync | undefined;
    try {
      probe = new DatabaseSync(path, { readOnly: true });
      probe.prepare('PRAGMA user_version').get();
      return false;
    } catch (error) {
      if (sqliteCode(error) === SQLITE_BUSY) return true;
      // A host that closes takes its file with it.
      if (!existsSync(path)) return false;
      throw error;
    } finally {
      probe?.close();
    }
  }

  close(): void {
    this.#lock.close();
    rmSync(join(this.#directory, this.hostId), { force: true });
  }
}
