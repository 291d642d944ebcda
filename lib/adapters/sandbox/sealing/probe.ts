/** Finds out what this machine has for sealing a run. */

import { execFile } from 'node:child_process';
import { basename } from 'node:path';
import { promisify } from 'node:util';
import { inheritedEnvironment, programPath } from '../../../system/programs.ts';
import { notesReads } from './stand-ins.ts';

const PROBE_MS = 20_000;
const OLDEST_NODE = 18;

export interface Means {
  readonly bubblewrap?: string;
  /** A Node for the relay. Undefined if there is none, or a run can have no network of its own. */
  readonly node?: string;
  /** A folder for stand-ins. */
  readonly place?: string;
}

/** Under mounts like the host's, which hide /tmp. Undefined if the command fails or is missing. */
async function outputOf(argsOf: () => string[]): Promise<string | undefined> {
  const mounts = ['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc', '--tmpfs', '/tmp'];
  const env = { ...inheritedEnvironment(), NODE_OPTIONS: undefined };
  try {
    const options = { env, cwd: '/', timeout: PROBE_MS, windowsHide: true };
    const ran = await promisify(execFile)(programPath('bwrap'), [...mounts, ...argsOf()], options);
    return ran.stdout.trim();
  } catch {
    return undefined;
  }
}

/** A host that is packed into one executable cannot stand in for Node. */
export const someNode = (): string =>
  basename(process.execPath).startsWith('node') ? process.execPath : programPath('node');

export async function probe(): Promise<Means> {
  if (process.platform !== 'linux') return {};
  // The `node` on the PATH may be a version manager's shim, which would choose again in each project.
  const ownPath = `parseInt(process.versions.node) >= ${OLDEST_NODE} ? process.execPath : ''`;
  const node = await outputOf(() => ['--unshare-net', '--', someNode(), '-p', ownPath]);
  const isUsable = (node ?? (await outputOf(() => ['--', 'true']))) !== undefined;
  if (!isUsable) return {};
  const place = ['/tmp', '/dev/shm'].find(notesReads);
  return { bubblewrap: programPath('bwrap'), node: node || undefined, place };
}
