/** Write scopes: workspace-relative paths with `/`, each covering everything below it. */

const WHOLE_WORKSPACE = '.';

const covers = (scope: string, path: string): boolean =>
  scope === WHOLE_WORKSPACE || path === scope || path.startsWith(`${scope}/`);

export const inScope = (scopes: readonly string[], path: string): boolean =>
  scopes.some((scope) => covers(scope, path));

/** Ignores letter case: on many file systems `A.ts` and `a.ts` are one file. */
export function overlap(
  a: readonly string[] | undefined,
  b: readonly string[] | undefined,
): boolean {
  if (!a || !b) return true;
  const right = b.map((path) => path.toLowerCase());
  return a.some((path) => {
    const left = path.toLowerCase();
    return right.some((other) => covers(left, other) || covers(other, left));
  });
}
