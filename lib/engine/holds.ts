import type { Hold } from '../contract/records.ts';
import { NoRoom } from '../system/disk-space.ts';

/** Ends a job whose task is to wait. */
export class Held extends Error {
  readonly hold: Hold;

  constructor(hold: Hold) {
    super(`The task is held: ${hold.kind}.`);
    this.hold = hold;
  }
}

export function holdIn(error: unknown): Hold | undefined {
  if (error instanceof NoRoom) return { kind: 'room', bytes: error.bytes };
  return error instanceof Held ? error.hold : undefined;
}
