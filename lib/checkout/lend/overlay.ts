/** Linux's overlay file system, mounted for one command in a mount namespace of its own. */

import { randomUUID } from 'node:crypto';
import { linkSync, mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { entryAt, makeFolder, parentOf, type Raw, removeAll, under } from '../../system/entries.ts';
import { launch } from '../../system/launcher.ts';
import { pace } from '../../system/pace.ts';
import { inheritedEnvironment, programPath } from '../../system/programs.ts';

export interface Overlay {
  /** The user's folder. It is only read. */
  readonly lower: string;
  /** Holds a whiteout for each path of `lower` that is not to be seen. Unlike `upper`, it cannot lie within `lower`. */
  readonly mask?: string;
  /** Takes all writes. What it holds comes before `lower`. */
  readonly upper: string;
  /** Where the command finds both together. */
  readonly target: string;
}

const CANNOT_MOUNT = 'sisyphus: an overlay could not be mounted';

/** A mount point cannot be removed or renamed, nor can a folder of `lower` be renamed. */
export const SIGNS_OF_OVERLAY = new RegExp(
  `resource busy|cross-device|\\b(EBUSY|EXDEV)\\b|${CANNOT_MOUNT}`,
  'i',
);

/**
 * A child could swap `upper` for a link to the user's files at any moment, so it is entered, checked
 * and then named as `.`. The other folders go by descriptor, so no character of theirs needs escaping.
 * Without `volatile`, each command would end by flushing the whole disk.
 */
const SCRIPT = `mount=$1; shift
while [ "$1" != -- ]; do
  (cd -P -- "$3" && [ "$PWD" = "$3" ] && exec "$mount" --no-canonicalize -t overlay -o \\
    userxattr,index=off,volatile,lowerdir=\${2:+/proc/self/fd/6:}/proc/self/fd/7,upperdir=.,workdir=/proc/self/fd/8 \\
    overlay "$4" 7<"$1" 6<"\${2:-/}" 8<"$5") || { echo "${CANNOT_MOUNT} at $4" >&2; exit 125; }
  shift 5
done
shift; exec "$@"`;

/** `scratch` gets the folders that the kernel works in. It must be on the disk of each `upper`. */
export function withOverlays(
  overlays: readonly Overlay[],
  scratch: string,
  argv: readonly string[],
): string[] {
  const unshare = programPath('unshare');
  const [user, group] = [process.getuid?.(), process.getgid?.()];
  // Anyone else is root in a user namespace for the mounts, and then becomes themselves again.
  const [asRoot, asBefore] =
    user === 0
      ? [[], []]
      : [['--map-root-user'], [unshare, `--map-user=${user}`, `--map-group=${group}`, '--']];
  const folders = overlays.flatMap(({ lower, mask = '', upper, target }) => {
    const work = join(scratch, randomUUID());
    mkdirSync(work, { recursive: true });
    return [lower, mask, upper, target === upper ? '.' : target, work];
  });
  // With -p, bash reads no start-up file that the environment names.
  const shell = [programPath('bash'), '-p', '-c', SCRIPT, 'overlay', programPath('mount')];
  return [unshare, ...asRoot, '--mount', '--', ...shell, ...folders, '--', ...asBefore, ...argv];
}

const PROBE_MS = 20_000;
const LINKING_MS = 300_000;

async function run([program = '', ...args]: readonly string[], mayTakeLong = false): Promise<void> {
  const { code, stderr } = await launch({
    program,
    args,
    cwd: '/',
    inherited: inheritedEnvironment(),
    signal: AbortSignal.timeout(mayTakeLong ? LINKING_MS : PROBE_MS),
    mayTakeLong,
    mostBytes: 100_000,
  });
  if (code !== 0) throw new Error(`${program} failed: ${stderr}`);
}

/** Gives a second layer the files of a folder, with the marks that an overlay has left in it. */
export const linkAll = (from: string, to: string): Promise<void> =>
  run([programPath('cp'), '-al', '--', from, to], true);

/** Makes `layer` hide these paths. Node can make no device, so all are links to the one at `whiteout`. */
export async function hide(layer: string, paths: readonly Raw[], whiteout: string): Promise<void> {
  mkdirSync(layer, { recursive: true });
  if (paths.length > 0 && !entryAt(whiteout, ''))
    await run([programPath('mknod'), whiteout, 'c', '0', '0']);
  for (const path of paths) {
    await pace();
    if (makeFolder(layer, parentOf(path)) && !entryAt(layer, path))
      linkSync(whiteout, under(layer, path));
  }
}

/** Tries it, with bubblewrap inside. The kernel, both disks and the security policy all have a say. */
export async function canOverlay(lower: string, scratch: string, hasMask = true): Promise<boolean> {
  if (process.platform !== 'linux') return false;
  const own = join(scratch, randomUUID());
  const [mask, upper] = [join(own, 'mask'), join(own, 'upper')];
  try {
    mkdirSync(upper, { recursive: true });
    await hide(mask, ['hidden'], join(own, 'whiteout'));
    const write = [programPath('bwrap'), '--dev-bind', '/', '/', 'mkdir', join(upper, 'hidden')];
    await run(
      withOverlays([{ lower, mask: hasMask ? mask : undefined, upper, target: upper }], own, write),
    );
    return true;
  } catch {
    // Whatever the cause, a copy serves as well.
    return false;
  } finally {
    await removeAll(own);
  }
}
