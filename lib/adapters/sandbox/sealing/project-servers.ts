/** Tells a server that runs some version of the project's code from a service that a check may use. */

import { basename, dirname, join, resolve } from 'node:path';
import type { Shadow } from '../../../git/snapshots/shadow.ts';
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

const MARKS = [MARK, 'SISYPHUS_CHECKOUT'];

/** A mark that this host has inherited says nothing. */
const isMark = (entry: string): boolean =>
  MARKS.some((name) => entry.startsWith(`${name}=`) && entry !== `${name}=${process.env[name]}`);

/** The user's tree, and the repository's other worktrees. */
export function workTreesOf({ root, commonDirectory }: Shadow): string[] {
  const linked = join(commonDirectory, 'worktrees');
  const gitFiles = namesAt(linked).map((name) =>
    resolve(linked, name, readable(contentsOf(join(linked, name, 'gitdir'))).trim()),
  );
  const others = [commonDirectory, ...gitFiles].filter((path) => basename(path) === '.git');
  return [root, ...others.map((path) => dirname(path))];
}

/** `trees` are the user's, and are left out for a check that runs in one. */
export function servesProject(
  { pid, program, directory, args, environment }: Owner,
  isInCheckout: (path: string) => boolean,
  trees: readonly string[],
): boolean {
  if (pid === process.pid) return false;
  if (environment.some(isMark) || isInCheckout(directory)) return true;
  if (SERVICE.test(basename(program))) return false;
  return [program, directory, ...args].some((path) => trees.some((tree) => isWithin(tree, path)));
}
