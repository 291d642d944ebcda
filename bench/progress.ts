/** Tells how far a run has come, on standard error, so that standard output stays one table. */

/** A quick run takes fewer samples. */
export const isQuick = process.argv.includes('quick');

export const progress = (text: string): void =>
  console.error(`[${Math.round(process.uptime())} s] ${text}`);

/** Counts from 0, and tells of each round as it begins. */
export function* rounds(what: string, count: number): Generator<number> {
  const all = isQuick ? Math.min(count, 3) : count;
  for (let round = 0; round < all; round += 1) {
    progress(`${what}: round ${round + 1} of ${all}`);
    yield round;
  }
}
