/** The sandbox can protect only the settings that exist. So one that appears in an agent's state is switched off. */

import { randomUUID } from 'node:crypto';
import { existsSync, renameSync, rmSync, statSync, utimesSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import type { RunnerDefinition } from '../../config/runners.ts';
import { inEnglish, say } from '../../contract/messages.ts';
import { listed } from '../../core/text/excerpt.ts';
import type { Warnings } from '../../core/warnings.ts';
import { EMPTY_FOLDER, listWithin } from '../../git/snapshots/ignored.ts';
import { privateDirectory } from '../../store/files.ts';
import type { Presence } from '../../store/presence.ts';
import { changedAtIn, namesAt, textOfFile, toRaw, under } from '../../system/entries.ts';
import { writeWhole } from '../../system/write-whole.ts';
import { obeyedBy } from './obeyed.ts';

/** Claude Code keeps its built-in plugins' data in the first. */
const IS_HARMLESS = /^plugins\/store\/|\.off-\d+$/;
const TROUBLE = 'An agent may have left settings of its own';

/** How long an agent may have gone on after its killed host's last look. A later file is the user's. */
const OUTLIVES_MS = 60_000;

/** It is on disk while the agent works, so that a host that is killed leaves it to the next. */
interface Watched {
  readonly id: string;
  readonly paths: readonly string[];
  /** The signatures of what the agent ships with. */
  readonly own: readonly string[];
}

export interface Watch {
  look(): Promise<void>;
  /** Call once the agent has ended. */
  end(): Promise<void>;
}

/** The sandbox is built from what exists, so call this before the agent starts. */
export const unprotectedOf = (runner: RunnerDefinition): string[] =>
  obeyedBy(runner).filter((path) => !existsSync(path) && !runner.writable.includes(path));

async function filesAt(paths: readonly string[]): Promise<[path: Buffer, signature: string][]> {
  const lists = paths.map(async (path) =>
    [...(await listWithin(dirname(path), [toRaw(basename(path))]))]
      .filter(([file, signature]) => signature !== EMPTY_FOLDER && !IS_HARMLESS.test(file))
      .map(([file, signature]): [Buffer, string] => [under(dirname(path), file), signature]),
  );
  return (await Promise.all(lists)).flat();
}

export class Planted {
  readonly #directory: string;
  readonly #presence: Presence;
  readonly #warnings: Warnings;
  #looked: Promise<void> = Promise.resolve();

  constructor(dataDirectory: string, presence: Presence, warnings: Warnings) {
    this.#directory = join(dataDirectory, 'agents');
    this.#presence = presence;
    this.#warnings = warnings;
  }

  /** Agents of one kind share their state, so they are looked after in turn. */
  #inTurn(work: () => Promise<void>): Promise<void> {
    this.#looked = this.#looked.then(() => this.#warnings.unlessDone(TROUBLE, work));
    return this.#looked;
  }

  /** Each is only renamed, since it may be the user's. */
  async #switchOff({ id, paths, own }: Watched, until = Infinity): Promise<void> {
    const ending = Buffer.from(`.off-${Date.now()}`);
    const files = (await filesAt(paths))
      .filter(([, signature]) => !own.includes(signature) && changedAtIn(signature) <= until)
      .map(([path]) => {
        const renamed = Buffer.concat([path, ending]);
        renameSync(path, renamed);
        return renamed.toString();
      });
    const message = say('warn.planted', { id, files: listed(files) });
    if (files.length > 0) this.#warnings.raise(inEnglish(message), message);
  }

  /** Call before the agent's model is asked. Up to then, it has written only what it ships with. */
  async watch(id: string, paths: readonly string[]): Promise<Watch> {
    const watched = { id, paths, own: (await filesAt(paths)).map(([, signature]) => signature) };
    const name = `${this.#presence.hostId}.${randomUUID()}.json`;
    const record = join(privateDirectory(this.#directory), name);
    writeWhole(record, JSON.stringify(watched), { flush: true });
    const switchOffAnd = (after: () => void) => (): Promise<void> =>
      this.#inTurn(() => this.#switchOff(watched).then(after));
    return {
      look: switchOffAnd(() => utimesSync(record, new Date(), new Date())),
      end: switchOffAnd(() => rmSync(record)),
    };
  }

  /** For the agents of hosts that were killed. */
  switchOffOrphans(): Promise<void> {
    return this.#inTurn(async () => {
      for (const name of namesAt(this.#directory).filter((each) => each.endsWith('.json'))) {
        const [hostId = ''] = name.split('.');
        if (hostId === this.#presence.hostId || this.#presence.isAlive(hostId)) continue;
        const record = join(this.#directory, name);
        const watched: Watched = JSON.parse(textOfFile(record));
        await this.#switchOff(watched, statSync(record).mtimeMs + OUTLIVES_MS);
        rmSync(record, { force: true });
      }
    });
  }
}
