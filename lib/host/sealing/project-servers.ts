/** Tells a server that runs some version of the project's code from a service that a check may use. */

import { basename, sep } from 'node:path';
import { MARK } from '../strays.ts';
import type { Owner } from './listeners.ts';

/**
 * Programs that serve none of the project's code, even when started from its folder. An unknown one
 * counts as the project's: a check that lacks it fails and says why, where the other mistake passes.
 */
const SERVICE =
  /^(redis|valkey|keydb|dragonfly|memcached|postgres|pgbouncer|mysqld|mariadbd|mongo[ds]|cockroach|clickhouse|influxd|etcd|consul|vault|nats-server|minio|meilisearch|typesense|qdrant|mailpit|mailhog|ollama|docker|podman|conmon|rootless|pasta|slirp4netns|ssh|kubectl|socat|cloud.sql.proxy)/i;

const MARKS = [MARK, 'SISYPHUS_CHECKOUT'];

export const isWithin = (folder: string, path: string): boolean =>
  (path + sep).startsWith(folder + sep);

/** A mark that this host has inherited says nothing. */
const isMark = (entry: string): boolean =>
  MARKS.some((name) => entry.startsWith(`${name}=`) && entry !== `${name}=${process.env[name]}`);

/** `tree` is the user's, and is left out for a check that runs in it. */
export function servesProject(
  { pid, program, directory, args, environment }: Owner,
  isInCheckout: (path: string) => boolean,
  tree?: string,
): boolean {
  if (pid === process.pid) return false;
  if (environment.some(isMark) || isInCheckout(directory)) return true;
  if (!tree || SERVICE.test(basename(program))) return false;
  return [program, directory, ...args].some((path) => isWithin(tree, path));
}
