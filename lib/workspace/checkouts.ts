/**
 * The checkouts on this machine. A child's folder is fixed for life, so a task's checkout always has
 * the same path, and a spare one is renamed to it. Each step is one rename, so hosts can share them.
 */

import { hash, randomUUID } from 'node:crypto';
import {
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  writeFileSync,
} from 'node:fs';
import { rm } from 'node:fs/promises';
import { basename, join, sep } from 'node:path';
import { z } from 'zod';
import { isHidden } from '../config/file-names.ts';
import { keyOf } from '../contract/vocabulary.ts';
import { bytesIn, Checkout, isComplete, peekAt } from './checkout.ts';
import { entryAt, hasCode, removeAll } from './entries.ts';
import { physicalPath } from './paths.ts';
import type { Repository } from './repository.ts';

export const POOL = {
  most: 16,
  mostSpare: 8,
  spareGb: 20,
  spareHours: 24,
  parkedHours: 7 * 24,
} as const;

/** What a task's checkout is good for now. */
export type Need =
  /** It holds work that is nowhere else, or is about to be used. */
  | 'needed'
  /** Its task may go on. The change is safe in git; only installed and built files would be lost. */
  | 'parked'
  | 'over';

const holderSchema = z.object({ parentId: z.string(), taskId: z.string() });
export type Holder = z.infer<typeof holderSchema>;

export interface PoolOptions {
  readonly directory: string;
  readonly hostId: string;
  readonly isAlive: (hostId: string) => boolean;
}

/** Keeps the checkout from being taken away until it is released. */
export interface Lease {
  readonly checkout: Checkout;
  release(): void;
}

interface Held {
  readonly holder: Holder;
  checkout: Promise<Checkout>;
  users: number;
}

const CLEAN_AFTER_MS = 1_500;
const HOLDER_FILE = 'holder.json';
const HOUR_MS = 3_600_000;

const nameFor = ({ parentId, taskId }: Holder): string =>
  `task-${hash('sha256', `${parentId}\n${keyOf(taskId)}`).slice(0, 12)}`;

export class Checkouts {
  readonly #options: PoolOptions;
  readonly #held = new Map<string, Held>();
  readonly #open = new Map<string, Checkout>();
  /** Spares that this process has cleaned, whose lists of files it need not read again. */
  readonly #spares = new Map<string, Checkout>();
  readonly #cleaning = new Set<{
    key: string;
    done: Promise<void>;
    hurry(): void;
    isSpokenFor?: true;
  }>();
  /** Called when a checkout has no user left. */
  onReleased: () => void = () => {};

  constructor(options: PoolOptions) {
    this.#options = options;
  }

  #path(name: string): string {
    return join(physicalPath(process.cwd(), this.#options.directory), name);
  }

  #names(): string[] {
    const { directory } = this.#options;
    return existsSync(directory) ? readdirSync(directory).filter((name) => !isHidden(name)) : [];
  }

  /** False if another host was quicker. */
  #rename(from: string, to: string): boolean {
    try {
      renameSync(this.#path(from), this.#path(to));
      return true;
    } catch (error) {
      if (hasCode(error, 'ENOENT')) return false;
      throw error;
    }
  }

  /** Gives it a name that no other host touches, and that is swept up if this one dies. */
  #withdraw(name: string): string | undefined {
    const own = this.#ownName();
    this.#held.delete(name);
    this.#open.delete(name);
    this.#spares.delete(name);
    return this.#rename(name, own) ? this.#path(own) : undefined;
  }

  async #remove(name: string): Promise<void> {
    const home = this.#withdraw(name);
    if (home) await removeAll(home);
  }

  /** The checkout that a path lies in, if this host has it open. */
  holding(path: string): Checkout | undefined {
    return this.#open.values().find(({ root }) => path === root || path.startsWith(root + sep));
  }

  /** The tree of the files in the holder's checkout as they are now, unless it has none or has just lost it. */
  async peek(repository: Repository, holder: Holder): Promise<string | undefined> {
    const home = existsSync(this.#options.directory) && this.#path(nameFor(holder));
    if (!home || !isComplete(home)) return undefined;
    const seen = peekAt(repository, home);
    await Promise.allSettled([seen]);
    return isComplete(home) ? seen : undefined;
  }

  #holderOf(name: string): Holder | undefined {
    const file = join(this.#path(name), HOLDER_FILE);
    if (!name.startsWith('task') || !existsSync(file)) return undefined;
    try {
      return holderSchema.parse(JSON.parse(readFileSync(file, 'utf8')));
    } catch {
      // A crash cut the file short, or another host has just taken it. `trim` removes what has no holder.
      return undefined;
    }
  }

  /** The tasks whose checkouts no job of this host is using. */
  idleHolders(): Holder[] {
    return this.#names().flatMap(
      (name) => (!this.#held.get(name)?.users && this.#holderOf(name)) || [],
    );
  }

  /** The holder's checkout. Unless it `isReady`, it is yet to be filled. */
  lease(repository: Repository, holder: Holder): Promise<Lease> {
    return this.#lease(repository, holder, nameFor(holder));
  }

  /** A checkout that belongs to no task, for one run of a check. It is yet to be filled. */
  borrow(repository: Repository): Promise<Lease> {
    return this.#lease(repository, { parentId: '', taskId: '' }, this.#ownName());
  }

  #ownName(): string {
    return `temp_${this.#options.hostId}_${randomUUID().slice(0, 8)}`;
  }

  async #lease(repository: Repository, holder: Holder, name: string): Promise<Lease> {
    const known = this.#held.get(name);
    const reopen = (earlier?: Checkout): Promise<Checkout> =>
      this.#prepare(repository, holder, name, earlier);
    const held = known ?? { holder, users: 0, checkout: reopen() };
    if (known?.users === 0) held.checkout = held.checkout.then(reopen, () => reopen());
    this.#held.set(name, held);
    held.users += 1;
    const release = (): void => {
      held.users -= 1;
      if (held.users === 0) this.onReleased();
    };
    try {
      return { checkout: await held.checkout, release };
    } catch (error) {
      release();
      throw error;
    }
  }

  async #prepare(
    repository: Repository,
    holder: Holder,
    name: string,
    known?: Checkout,
  ): Promise<Checkout> {
    mkdirSync(this.#options.directory, { recursive: true, mode: 0o700 });
    const home = this.#path(name);
    let earlier = known;
    if (!isComplete(home)) {
      await removeAll(home);
      earlier = await this.#takeSpare(repository, name);
      mkdirSync(home, { recursive: true });
      writeFileSync(join(home, HOLDER_FILE), JSON.stringify(holder));
    }
    const checkout = await Checkout.at(repository, home, earlier);
    this.#open.set(name, checkout);
    return checkout;
  }

  /** Waits for one that is being cleaned, which is quicker than copying the project again. */
  async #takeSpare({ key }: Repository, name: string): Promise<Checkout | undefined> {
    for (;;) {
      for (const spare of this.#names().filter((each) => each.startsWith(`spare_${key}_`))) {
        const known = this.#spares.get(spare);
        this.#spares.delete(spare);
        if (this.#rename(spare, name)) return known;
      }
      const next = this.#cleaning.values().find((each) => each.key === key && !each.isSpokenFor);
      if (!next) return undefined;
      next.isSpokenFor = true;
      next.hurry();
      await Promise.allSettled([next.done]);
    }
  }

  #recycle(name: string, used: Checkout): Promise<void> {
    const { repository } = used;
    const home = this.#withdraw(name);
    if (!home) return Promise.resolve();
    // Cleaning is put off a little, so that it takes no processor time from changes about to land.
    const { promise: due, resolve: hurry } = Promise.withResolvers<void>();
    const timer = setTimeout(hurry, CLEAN_AFTER_MS);
    const clean = async (): Promise<void> => {
      try {
        await due;
        clearTimeout(timer);
        const checkout = await Checkout.at(repository, home, used);
        await checkout.clean();
        const spare = `spare_${repository.key}_${randomUUID().slice(0, 8)}`;
        await rm(join(home, HOLDER_FILE));
        this.#spares.set(spare, checkout);
        this.#rename(basename(home), spare);
      } catch {
        // A child can leave anything behind. Reuse only saves time, so the checkout just goes.
        await removeAll(home);
      } finally {
        this.#cleaning.delete(cleaning);
      }
    };
    const cleaning = { key: repository.key, hurry, done: clean() };
    this.#cleaning.add(cleaning);
    return cleaning.done;
  }

  /** Cleans now what was to be cleaned soon. */
  hurry(): void {
    for (const cleaning of this.#cleaning) cleaning.hurry();
  }

  /** Makes spares of this host's checkouts whose tasks are over. */
  async recycle(needOf: (holder: Holder) => Need): Promise<void> {
    const over = [...this.#held].filter(
      ([, held]) => held.users === 0 && needOf(held.holder) === 'over',
    );
    await Promise.all(
      over.map(([name]) => {
        const checkout = this.#open.get(name);
        return checkout?.isReady ? this.#recycle(name, checkout) : this.#remove(name);
      }),
    );
  }

  #needOfFolder(name: string, needOf: (holder: Holder) => Need, idleMs: number): Need | 'spare' {
    const [kind, hostId = ''] = name.split('_');
    if (kind === 'spare') return idleMs > POOL.spareHours * HOUR_MS ? 'over' : 'spare';
    if (kind === 'temp')
      return hostId === this.#options.hostId || this.#options.isAlive(hostId) ? 'needed' : 'over';
    if (this.#held.get(name)?.users) return 'needed';
    const holder = this.#holderOf(name);
    // Another host may have just made the folder, and not have written its holder file yet.
    if (!holder) return idleMs > HOUR_MS ? 'over' : 'needed';
    const need = needOf(holder);
    if (need === 'parked' && idleMs > POOL.parkedHours * HOUR_MS) return 'over';
    // `recycle` makes a spare of one that this host has used.
    return need === 'over' && this.#held.has(name) ? 'needed' : need;
  }

  /** Removes what crashes left, and then the least recently used, down to the limits. */
  async trim(needOf: (holder: Holder) => Need, now: number): Promise<void> {
    const all = this.#names()
      .map((name) => {
        const idleMs = now - (entryAt(this.#path(name), '')?.mtimeMs ?? now);
        return {
          name,
          idleMs,
          need: this.#needOfFolder(name, needOf, idleMs),
          bytes: bytesIn(this.#path(name)),
        };
      })
      .sort((a, b) => a.idleMs - b.idleMs);
    const having = (need: Need | 'spare'): typeof all => all.filter((each) => each.need === need);
    const doomed = having('over');
    let [places, bytes] = [POOL.most - having('needed').length, POOL.spareGb * 2 ** 30];
    for (const each of [...having('parked'), ...having('spare').slice(0, POOL.mostSpare)]) {
      [places, bytes] = [places - 1, bytes - each.bytes];
      if (places < 0 || bytes < 0) doomed.push(each);
    }
    doomed.push(...having('spare').slice(POOL.mostSpare));
    // All are withdrawn before the first wait, after which a task might need its own again.
    const homes = doomed.flatMap(({ name }) => this.#withdraw(name) ?? []);
    for (const home of homes) await removeAll(home);
  }
}
