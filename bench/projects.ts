/** Made-up projects of a given size, and how long it takes to work on one. */

/** Fifty files of about 1 kB to a folder. */
export const filesIn = (top: string, count: number): Record<string, string> =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      `${top}/${Math.floor(index / 1_000)}/${Math.floor(index / 50)}/${index}.js`,
      `export const value = ${index};\n`.repeat(40),
    ]),
  );

export async function timed(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}
