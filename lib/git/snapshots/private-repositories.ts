/** Every job opens the private repository, which is done afresh only when what it mirrors may have changed. */

import { entryAt, signatureAt } from '../../system/entries.ts';
import type { GitOptions } from '../run.ts';
import { openRaw } from '../trees.ts';
import { ONCE_IGNORED, openShadow, type Shadow } from './shadow.ts';

/** The user's global git config is not watched, so a change to it counts after this long. */
const FRESH_MS = 10_000;

interface Opened {
  readonly shadow: Shadow;
  readonly raw: GitOptions;
}

function signaturesOf({ root, commonDirectory, directory }: Shadow): string {
  const mirrored = ['config', 'info/exclude', 'info/attributes', 'shallow'].map((file) =>
    signatureAt(commonDirectory, file),
  );
  const own = ['raw/HEAD', ONCE_IGNORED].map((file) => signatureAt(directory, file));
  return [...mirrored, ...own, entryAt(root, '.git')?.ino].join();
}

export class PrivateRepositories {
  readonly #home: string;
  readonly #latest = new Map<string, Promise<Opened & { at: number; signatures: string }>>();

  constructor(home: string) {
    this.#home = home;
  }

  async open(root: string): Promise<Opened> {
    const latest = this.#latest.get(root);
    const known = latest && (await latest.catch(() => undefined));
    if (
      known &&
      performance.now() - known.at < FRESH_MS &&
      signaturesOf(known.shadow) === known.signatures
    )
      return known;
    const newer = this.#latest.get(root);
    if (newer && newer !== latest) return newer;
    const opening = openShadow(this.#home, root).then(async (shadow) => {
      const raw = await openRaw(shadow);
      return { shadow, raw, at: performance.now(), signatures: signaturesOf(shadow) };
    });
    this.#latest.set(root, opening);
    return opening;
  }
}
