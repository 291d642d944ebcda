/** The user's folders that commands in one checkout see through an overlay, in place of a copy. */

import { hash } from 'node:crypto';
import { existsSync, mkdirSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import { isRealFolder, makeFolder, removeAll, toRaw } from '../../system/entries.ts';
import { contentsOf, writeWhole } from '../../system/write-whole.ts';
import { fileIn } from '../home.ts';
import { canOverlay, hide, type Overlay, withOverlays } from './overlay.ts';

const loanSchema = z.union([
  /** Shown at `path` in the checkout, whose own folder there takes the writes. */
  z.object({ source: z.string(), path: z.string() }),
  /** Mounted aside, since the checkout may lie in it. The sandbox then shows it in its own place. */
  z.object({ source: z.string(), isAside: z.literal(true) }),
  /** Shown in its own place, since a compiler's cache or a tool's settings go by that path. `variable` names it. */
  z.object({ source: z.string(), variable: z.string().optional() }),
]);
export type Loan = z.infer<typeof loanSchema>;

/** A folder that a sandbox is to open for writing at `to`. */
export interface Opening {
  readonly from: string;
  readonly to: string;
}

/** By the folder and the pool. */
const probes = new Map<string, Promise<boolean>>();

function identityOf(folder: string): string | undefined {
  const entry = statSync(folder, { throwIfNoEntry: false });
  return entry && `${entry.ino}:${entry.birthtimeMs}`;
}

export class Loans {
  /** Whether more may be lent. What has been lent stays so until `clear`. */
  isOpen = false;
  /** A command has failed in a way that a copy might have spared it. */
  wereInTheWay = false;
  readonly #home: string;
  readonly #root: string;
  readonly #folder: string;
  readonly #identities = new Map<string, string | undefined>();
  #loans: Loan[];

  constructor(home: string, root: string) {
    this.#home = home;
    this.#root = root;
    this.#folder = fileIn(home, 'loans');
    const stored = Buffer.from(contentsOf(this.#list), 'latin1').toString();
    this.#loans = z.array(loanSchema).parse(JSON.parse(stored || '[]'));
  }

  get #list(): string {
    return join(this.#folder, 'list.json');
  }

  folderOf({ source }: Pick<Loan, 'source'>, part: 'mask' | 'upper' | 'view'): string {
    return join(this.#folder, hash('sha1', source), part);
  }

  has(source: string): boolean {
    return this.#loans.some((loan) => loan.source === source);
  }

  /** Those that can be shown now. The user may have deleted a folder, and a child moved its place. */
  get #usable(): Loan[] {
    return this.#loans.filter(
      (loan) =>
        existsSync(loan.source) &&
        (!('path' in loan) || isRealFolder(this.#root, toRaw(loan.path))),
    );
  }

  get isEmpty(): boolean {
    return this.#loans.length === 0;
  }

  /** A folder that the user has removed since this process lent it, as `cargo clean` does. */
  get replaced(): string | undefined {
    return [...this.#identities].find(([source, was]) => identityOf(source) !== was)?.[0];
  }

  /** From the checkout's root. */
  get paths(): string[] {
    return this.#loans.flatMap((loan) => ('path' in loan ? [loan.path] : []));
  }

  get variables(): Record<string, string> {
    return Object.fromEntries(
      this.#usable.flatMap((loan) =>
        'variable' in loan && loan.variable ? [[loan.variable, loan.source]] : [],
      ),
    );
  }

  #canLend(loan: Loan): Promise<boolean> {
    const key = JSON.stringify([loan.source, dirname(this.#home)]);
    const answer = probes.get(key) ?? canOverlay(loan.source, this.#folder, !('isAside' in loan));
    probes.set(key, answer);
    return answer;
  }

  /** False if the folder must be copied. `hidden` are paths within it that commands are not to see. */
  async add(loan: Loan, hidden: readonly string[] = []): Promise<boolean> {
    if (this.has(loan.source)) return true;
    if (!this.isOpen || !existsSync(loan.source) || !(await this.#canLend(loan))) return false;
    await removeAll(this.folderOf(loan, 'mask'));
    await hide(this.folderOf(loan, 'mask'), hidden, fileIn(this.#home, 'whiteout'));
    if (!('path' in loan)) mkdirSync(this.folderOf(loan, 'upper'), { recursive: true });
    if ('isAside' in loan) mkdirSync(this.folderOf(loan, 'view'), { recursive: true });
    this.#loans.push(loan);
    this.#identities.set(loan.source, identityOf(loan.source));
    writeWhole(this.#list, JSON.stringify(this.#loans));
    return true;
  }

  /** Call once the checkout's files are there. */
  makeMountPoints(): void {
    for (const path of this.paths) makeFolder(this.#root, toRaw(path));
  }

  async clear(): Promise<void> {
    this.#loans = [];
    this.#identities.clear();
    this.wereInTheWay = false;
    await removeAll(this.#folder);
  }

  /** `confine` gives the command. Its sandbox may open the folders given, where writes go to an overlay. */
  around(confine: (writable: readonly Opening[]) => readonly string[]): readonly string[] {
    const loans = this.#usable;
    const targetOf = (loan: Loan): string => {
      if ('path' in loan) return join(this.#root, loan.path);
      return 'isAside' in loan ? this.folderOf(loan, 'view') : loan.source;
    };
    const openings = loans
      .filter((loan) => !('path' in loan))
      .map((loan) => ({ from: targetOf(loan), to: loan.source }));
    const argv = confine(openings.sort((one, other) => one.to.length - other.to.length));
    const overlays = loans.map(
      (loan): Overlay => ({
        lower: loan.source,
        mask: 'isAside' in loan ? undefined : this.folderOf(loan, 'mask'),
        upper: 'path' in loan ? targetOf(loan) : this.folderOf(loan, 'upper'),
        target: targetOf(loan),
      }),
    );
    return overlays.length > 0 ? withOverlays(overlays, join(this.#folder, 'work'), argv) : argv;
  }
}
