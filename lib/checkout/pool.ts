/**
 * The checkouts on this machine. A child's folder is fixed for life, so a task's checkout always has
 * the same path, and a spare one is renamed to it. Each step is one rename, so hosts can share them.
 * A spare keeps its tools' caches, so one that a child has used never serves a check.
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
import type { Repository } from '../git/repository.ts';
import { Room } from '../system/disk-space.ts';
import { entryAt, hasCode, removeAll } from '../system/entries.ts';
import { peekAt } from './change/snapshot.ts';
import { Checkout, type Claim } from './checkout.ts';
import { bytesIn, isComplete } from './home.ts';

export const POOL = {
  most: 20,
  mostSpare: 12,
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
  /** A physical path. */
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

const isForCheck = (name: string): boolean => name.startsWith('temp_');

/** How the names of the spares begin that may become the checkout `name`. */
const kindOf = ({ key }: Repository, name: string): string =>
  `spare_${isForCheck(name) ? 'check' : 'task'}-${key}_`;

const newId = (): string => randomUUID().slice(0, 8);

const idIn = (name: string): string => name.slice(name.lastIndexOf('_') + 1);

export class Checkouts {
  readonly #room: Room;
  /** A checkout has lacked room since the last `trim`. */
  #isCramped = false;
  readonly #options: PoolOptions;
  readonly #held = new Map<string, Held>();
  readonly #open = new Map<string, Checkout>();
  /** Spares that this process has cleaned, whose lists of files it need not read again. */
  readonly #spares = new Map<string, Checkout>();
  readonly #cleaning = new Set<{
    kind: string;
    done: Promise<void>;
    hurry(): void;
    isSpokenFor?: true;
  }>();
  /** The keys of the repositories in which a command could not work with what was lent. */
  readonly needCopies = new Set<string>();
  /** Called when a checkout has no user left. */
  onReleased: () => void = () => {};

  constructor(options: PoolOptions) {
    this.#options = options;
    this.#room = new Room(options.directory, () => this.#removeSpare());
  }

  #spareNames(): string[] {
    return this.#names().filter((name) => name.startsWith('spare_'));
  }

  async #removeSpare(): Promise<boolean> {
    this.hurry();
    await Promise.allSettled(this.#cleaning.values().map(({ done }) => done));
    const [spare] = this.#spareNames();
    if (spare) await this.#remove(spare);
    else this.#isCramped = true;
    return spare !== undefined;
  }

  /** A task takes a checkout only if that leaves room for its check, or all could wait for each other. */
  #claimFor(name: string): Claim {
    return (bytes, fill) => this.#room.take(bytes, isForCheck(name) ? 0 : bytes, fill);
  }

  /** Counts the spares too, which give way. */
  hasRoomFor(bytes: number): boolean {
    const spare = this.#spareNames().reduce((sum, name) => sum + bytesIn(this.#path(name)), 0);
    return this.#room.bytes + spare >= bytes;
  }

  /** Whether a check is using a checkout, whose room will come free by itself. */
  get isChecking(): boolean {
    return this.#held.entries().some(([name, { users }]) => users > 0 && isForCheck(name));
  }

  #path(name: string): string {
    return join(this.#options.directory, name);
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
    const own = this.#ownName(newId());
    this.#held.delete(name);
    this.#open.delete(name);
    this.#spares.delete(name);
    return this.#rename(name, own) ? this.#path(own) : undefined;
  }

  async #remove(name: string): Promise<void> {
    const home = this.#withdraw(name);
    if (home) await removeAll(home);
  }

  /** Removes a borrowed checkout, caches and all, so that it becomes no spare. */
  discard({ home }: Checkout): Promise<void> {
    return this.#remove(basename(home));
  }

  /** The checkout that a path lies in, if this host has it open. */
  holding(path: string): Checkout | undefined {
    return this.#open.values().find(({ root }) => path === root || path.startsWith(root + sep));
  }

  has(holder: Holder): boolean {
    return isComplete(this.#path(nameFor(holder)));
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
    const name = nameFor(holder);
    const known = this.#held.get(name);
    const reopen = (earlier?: Checkout): Promise<Checkout> =>
      this.#prepare(repository, holder, name, earlier);
    const held = known ?? { holder, users: 0, checkout: reopen() };
    if (known?.users === 0) held.checkout = held.checkout.then(reopen, () => reopen());
    return this.#use(name, held);
  }

  /** A checkout for one run of a check, which no child has worked in. It is yet to be filled. */
  async borrow(repository: Repository, purpose: string): Promise<Lease> {
    // Compilers keep paths in their caches, so a spare gets back the name that it had.
    const taken = await this.#takeSpare(kindOf(repository, this.#ownName('')), (spare) =>
      this.#ownName(idIn(spare)),
    );
    const name = taken?.name ?? this.#ownName(newId());
    const opening = this.#openAs(repository, { parentId: '', taskId: purpose }, name, taken?.known);
    return this.#use(name, { holder: { parentId: '', taskId: '' }, users: 0, checkout: opening });
  }

  #ownName(id: string): string {
    return `temp_${this.#options.hostId}_${id}`;
  }

  async #use(name: string, held: Held): Promise<Lease> {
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
    if (isComplete(this.#path(name))) return this.#openAs(repository, holder, name, known);
    await removeAll(this.#path(name));
    const taken = await this.#takeSpare(kindOf(repository, name), () => name);
    return this.#openAs(repository, holder, name, taken?.known);
  }

  async #openAs(
    repository: Repository,
    holder: Holder,
    name: string,
    earlier?: Checkout,
  ): Promise<Checkout> {
    const home = this.#path(name);
    mkdirSync(home, { recursive: true, mode: 0o700 });
    if (!isComplete(home)) writeFileSync(join(home, HOLDER_FILE), JSON.stringify(holder));
    const checkout = await Checkout.at(repository, home, this.#claimFor(name), earlier);
    this.#open.set(name, checkout);
    return checkout;
  }

  /** Waits for one that is being cleaned, which is quicker than copying the project again. */
  async #takeSpare(
    kind: string,
    nameOf: (spare: string) => string,
  ): Promise<{ name: string; known?: Checkout } | undefined> {
    for (;;) {
      for (const spare of this.#names().filter((each) => each.startsWith(kind))) {
        const [name, known] = [nameOf(spare), this.#spares.get(spare)];
        this.#spares.delete(spare);
        if (this.#rename(spare, name)) return { name, known };
      }
      const next = this.#cleaning.values().find((each) => each.kind === kind && !each.isSpokenFor);
      if (!next) return undefined;
      next.isSpokenFor = true;
      next.hurry();
      await Promise.allSettled([next.done]);
    }
  }

  #recycle(name: string, used: Checkout): Promise<void> {
    const { repository } = used;
    const kind = kindOf(repository, name);
    const home = this.#withdraw(name);
    if (!home) return Promise.resolve();
    // Cleaning is put off a little, so that it takes no processor time from changes about to land.
    const { promise: due, resolve: hurry } = Promise.withResolvers<void>();
    const timer = setTimeout(hurry, CLEAN_AFTER_MS);
    const clean = async (): Promise<void> => {
      try {
        await due;
        clearTimeout(timer);
        const checkout = await Checkout.at(repository, home, this.#claimFor(name), used);
        await checkout.clean();
        const spare = kind + (isForCheck(name) ? idIn(name) : newId());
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
    const cleaning = { kind, hurry, done: clean() };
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
    if (this.#isCramped) doomed.push(...having('parked').filter((each) => each.bytes > 0));
    this.#isCramped = false;
    // All are withdrawn before the first wait, after which a task might need its own again.
    const homes = doomed.flatMap(({ name }) => this.#withdraw(name) ?? []);
    for (const home of homes) await removeAll(home);
  }
}
