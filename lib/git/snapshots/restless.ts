/**
 * Untracked files that a program keeps writing, such as a server's log. If every snapshot read them,
 * each would hold another copy, and no check would ever have run on the tree as it is.
 */

import { entryAt, type Raw, readable } from '../../system/entries.ts';
import { pathsFrom } from '../trees.ts';

const LOG = /\.(log|out|err|pid)([.-][\d.-]+)?$|(^|\/)logs?\/[^/]+$/i;
/** A person writes these, however often they save. */
const SOURCE =
  /\.([cm]?[jt]sx?|py|pyi|rs|go|java|kts?|rb|php|cs|[ch](pp)?|cc|swift|sh|sql|vue|svelte|html|s?css|md|json|ya?ml|toml|xml|lock|mod|sum)$/i;

/** A file that has not been written for this long has come to rest. */
const REST_MS = 10_000;
/** A task starts with a version that is no older than this. */
const STALE_MS = 60_000;
/** More paths than this may not fit on git's command line. */
const MOST_CONSIDERED = 100;

export const isLog = (path: Raw): boolean => LOG.test(path) && !SOURCE.test(path);

export class RestlessFiles {
  /** For each file that is being passed over, when the snapshots' version was last current. */
  readonly #currentAt = new Map<Raw, number>();
  #changedLastTime = new Set<Raw>();
  #due: (path: Raw) => boolean = () => false;
  #lookedAt = 0;

  /** The next snapshot reads these as they are, or all files if none are given. */
  refresh(paths?: readonly Raw[]): void {
    const [earlier, wanted] = [this.#due, paths && new Set(paths)];
    this.#due = (path) => !wanted || wanted.has(path) || earlier(path);
  }

  /** Which of the edited files a snapshot leaves as it has them. */
  async among(root: string, edited: readonly Raw[], isForNewTask: boolean): Promise<Set<Raw>> {
    const now = Date.now();
    const currentAt = (path: Raw): number => this.#currentAt.get(path) ?? this.#lookedAt;
    const isRestless = (path: Raw): boolean => {
      const isBusy = now - (entryAt(root, path)?.mtimeMs ?? 0) < REST_MS;
      if (isForNewTask && (!isBusy || now - currentAt(path) > STALE_MS)) return false;
      return isLog(path) || (isBusy && this.#changedLastTime.has(path) && !SOURCE.test(path));
    };
    const unasked = edited.filter((path) => !this.#due(path));
    const suspects = unasked.filter(isRestless).slice(0, MOST_CONSIDERED);
    const list = ['ls-files', '-z', '--', ...suspects.map(readable)];
    const tracked = suspects.length > 0 ? await pathsFrom(list, { cwd: root }) : [];
    const restless = suspects.filter((path) => !tracked.includes(path));
    const times = restless.map((path) => [path, currentAt(path)] as const);
    this.#currentAt.clear();
    for (const [path, time] of times) this.#currentAt.set(path, time);
    this.#changedLastTime = new Set(unasked);
    this.#due = () => false;
    this.#lookedAt = now;
    return new Set(restless);
  }
}
