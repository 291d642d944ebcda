/** Our own sandbox, for what no host confines: bubblewrap on Linux, and Seatbelt on macOS. */

import { execFile } from 'node:child_process';
import { existsSync, statSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { promisify } from 'node:util';
import { messageOf } from '../../core/refusal.ts';
import { unlessUnreadable } from '../../system/entries.ts';
import { physical } from '../../system/paths.ts';
import { programPath } from '../../system/programs.ts';

/** Everything else can be read, and not written. Where paths nest, the innermost rule holds. */
export interface Walls {
  readonly hidden: readonly string[];
  readonly readOnly: readonly string[];
  readonly writable: readonly string[];
  /** The files that are shown in the place of some hidden ones, where that can be done. */
  readonly standIns?: ReadonlyMap<string, string>;
}

type Access = 'hidden' | 'readOnly' | 'writable';

/** Outermost first. Of two rules for one path, the one that allows more comes last. */
const rulesOf = (walls: Walls): { path: string; access: Access }[] =>
  (['hidden', 'readOnly', 'writable'] as const)
    .flatMap((access) =>
      walls[access]
        .filter((path) => existsSync(path))
        .map((given) => ({ access, path: physical(given) })),
    )
    .sort((a, b) => a.path.length - b.path.length);

export function mountToHide(path: string, standIn?: string): string[] {
  const entry = unlessUnreadable(() => statSync(path));
  if (!entry) return [];
  if (entry.isDirectory()) return ['--tmpfs', path];
  // A read-only mount would note no access.
  return standIn ? ['--bind', standIn, path] : ['--ro-bind', '/dev/null', path];
}

export const subpath = (path: string): string => `(subpath "${path.replace(/["\\]/g, '\\$&')}")`;

/** To Seatbelt, a call to a socket such as ssh's agent is no read. */
export const ruleOnSockets = (path: string, isOpen: boolean): string =>
  `(${isOpen ? 'allow' : 'deny'} network-outbound ${subpath(path)})`;

/** With processes of its own, a command can read no other's environment, and leaves nothing running. */
function underBubblewrap(walls: Walls): string[] {
  const rules = rulesOf(walls);
  const standIns = [...(walls.standIns ?? [])].flatMap(([path, file]) =>
    existsSync(path) ? ['--ro-bind', file, path] : [],
  );
  const mounts = rules.flatMap(({ path, access }) => {
    if (access === 'hidden') return walls.standIns?.has(path) ? [] : mountToHide(path);
    return path === '/' || path === '/tmp'
      ? []
      : [access === 'writable' ? '--bind' : '--ro-bind', path, path];
  });
  return [
    ...['--ro-bind', '/', '/', '--dev', '/dev', '--proc', '/proc', '--tmpfs', '/tmp'],
    ...['--unshare-pid', '--die-with-parent', '--new-session', ...mounts, ...standIns],
  ];
}

/** Of the rules that match, Seatbelt applies the last. */
function seatbeltProfile(walls: Walls): string {
  const writable = ['/dev', '/tmp', tmpdir(), ...walls.writable];
  const rules = rulesOf({ ...walls, writable }).map(({ path, access }) => {
    const where = subpath(path);
    const [reads, writes] = [access !== 'hidden', access === 'writable'].map((is) =>
      is ? 'allow' : 'deny',
    );
    return `(${reads} file-read-data ${where}) (${writes} file-write* ${where}) ${ruleOnSockets(path, access !== 'hidden')}`;
  });
  return ['(version 1) (allow default) (deny file-write*)', ...rules].join(' ');
}

export const within = (walls: Walls, argv: readonly string[]): string[] =>
  process.platform === 'darwin'
    ? ['/usr/bin/sandbox-exec', '-p', seatbeltProfile(walls), '--', ...argv]
    : [programPath('bwrap'), ...underBubblewrap(walls), '--', ...argv];

const PROBE_MS = 20_000;

export const TO_GET_BUBBLEWRAP =
  'Install bubblewrap (`apt install bubblewrap`), and let it make user namespaces: a container may forbid that, and so may `kernel.apparmor_restrict_unprivileged_userns`.';

const WAYS: Partial<Record<NodeJS.Platform, string>> = {
  linux: TO_GET_BUBBLEWRAP,
  win32: 'Use WSL 2, with bubblewrap.',
};

/** Why there is no sandbox, and how to get one. Undefined if there is one. */
export async function whyNoSandbox(): Promise<string | undefined> {
  try {
    const [program = '', ...args] = within({ hidden: [], readOnly: [], writable: [] }, [
      '/bin/sh',
      '-c',
      ':',
    ]);
    await promisify(execFile)(program, args, { timeout: PROBE_MS, windowsHide: true });
    return undefined;
  } catch (error) {
    const cause = messageOf(error).trim().split('\n').at(-1);
    const ways = [
      WAYS[process.platform],
      'On a machine that is thrown away afterwards, you can set `sandbox: off` in your settings.',
    ];
    return `No sandbox can be had (${cause}). ${ways.filter(Boolean).join(' ')}`;
  }
}
