/** Tells a full disk from the other reasons for which a landing fails. */

import { randomBytes } from 'node:crypto';
import { rm, writeFile } from 'node:fs/promises';
import { constants } from 'node:os';
import { join } from 'node:path';
import { messageOf } from '../core/refusal.ts';
import { hasCode } from './entries.ts';

const PROBE_BYTES = 256 * 1024;
/** Git gives the system's reason only as text, which is in the C locale. */
const GIT_LACKS_ROOM = /No space left on device|Out of diskspace|quota exceeded/i;

export class NoRoom extends Error {
  readonly code = 'ENOSPC';

  constructor(cause: unknown) {
    super(`The disk is full (${messageOf(cause)}). Free some space`, { cause });
  }
}

export const lacksRoom = (error: unknown): boolean =>
  hasCode(error, 'ENOSPC', 'EDQUOT') ||
  // Not every version of Node has a name for a spent quota.
  (error instanceof Error && 'errno' in error && error.errno === -constants.errno.EDQUOT);

/** Git often leaves out why a write failed, so another is tried where it was writing. */
export async function gitLackedRoom(error: unknown, folder: string): Promise<boolean> {
  if (GIT_LACKS_ROOM.test(messageOf(error))) return true;
  const probe = join(folder, 'probe');
  const isFull = await writeFile(probe, randomBytes(PROBE_BYTES)).then(() => false, lacksRoom);
  await rm(probe, { force: true });
  return isFull;
}
