/** Tells a server that runs some version of the project's code from a service that a check may use. */

import { basename, dirname, join, resolve } from 'node:path';
import { git } from '../../../git/run.ts';
import { repositoryRoot, type Shadow } from '../../../git/snapshots/shadow.ts';
import { namesAt, readable } from '../../../system/entries.ts';
import { isWithin } from '../../../system/paths.ts';
import { contentsOf } from '../../../system/write-whole.ts';
import { MARK } from '../strays.ts';
import type { Owner } from './listeners.ts';

/**
 * Programs that serve none of the project's code, even when started from its folder. An unknown one
 * counts as the project's: a check that lacks it fails and says why, where the other mistake passes.
 */
const SERVICE =
  /^(redis|valkey|keydb|dragonfly|memcached|postgres|pgbouncer|mysqld|mariadbd|mongo[ds]|cockroach|clickhouse|influxd|etcd|consul|vault|nats-server|minio|meilisearch|typesense|qdrant|mailpit|mailhog|ollama|docker|podman|conmon|rootless|pasta|slirp4netns|ssh|kubectl|socat|cloud.sql.proxy)/i;

/** Another repository is a clone of the project if that has any of its latest commits. */
const MOST_COMMITS = 10_000;

const MARKS = [MARK, 'SISYPHUS_CHECKOUT'];

/** A mark that this host has inherited says nothing. */
const isMark = (entry: string): boolean =>
  MARKS.some((name) => entry.startsWith(`${name}=`) && entry !== `${name}=${process.env[name]}`);

/** The user's tree, and the repository's other worktrees. */
function workTreesOf({ root, commonDirectory }: Shadow): string[] {
  const linked = join(commonDirectory, 'worktrees');
  const gitFiles = namesAt(linked).map((name) =>
    resolve(linked, name, readable(contentsOf(join(linked, name, 'gitdir'))).trim()),
  );
  const others = [commonDirectory, ...gitFiles].filter((path) => basename(path) === '.git');
  return [root, ...others.map((path) => dirname(path))];
}

async function shareHistory(ours: string, theirs: string): Promise<boolean> {
  const input = await git(['rev-list', '--all', `--max-count=${MOST_COMMITS}`], { cwd: theirs });
  return (await git(['cat-file', '--batch-check'], { cwd: ours, input })).includes(' commit ');
}

export class ProjectServers {
  readonly #isInCheckout: (path: string) => boolean;
  readonly #clones = new Map<string, Promise<boolean>>();

  constructor(isInCheckout: (path: string) => boolean) {
    this.#isInCheckout = isInCheckout;
  }

  #isClone(ours: string, theirs: string): Promise<boolean> {
    const key = JSON.stringify([ours, theirs]);
    // A repository that git cannot read is hardly one that the user works in.
    const answer = this.#clones.get(key) ?? shareHistory(ours, theirs).catch(() => false);
    this.#clones.set(key, answer);
    return answer;
  }

  /** `project` is left out for a check that runs in the user's tree. */
  async has(
    { pid, program, directory, args, environment }: Owner,
    project?: Shadow,
  ): Promise<boolean> {
    if (pid === process.pid) return false;
    if (environment.some(isMark) || this.#isInCheckout(directory)) return true;
    if (!project || SERVICE.test(basename(program))) return false;
    const paths = [program, '.', ...args].map((path) => resolve(directory, path));
    const trees = workTreesOf(project);
    if (paths.some((path) => trees.some((tree) => isWithin(tree, path)))) return true;
    const roots = paths.flatMap((path) => repositoryRoot(path) ?? []);
    return (await Promise.all(roots.map((root) => this.#isClone(project.root, root)))).includes(
      true,
    );
  }
}
