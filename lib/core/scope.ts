/** Write scopes: workspace-relative paths with `/`, each covering everything below it. */

const WHOLE_WORKSPACE = '.';

const covers = (scope: string, path: string): boolean =>
  scope === WHOLE_WORKSPACE || path === scope || path.startsWith(`${scope}/`);

/** Gives one text for all the spellings that Windows or macOS take for one name. */
export const folded = (path: string): string => path.normalize().toLowerCase();

/** macOS may list `é` as two characters where git lists it as one. */
export const inScope = (scopes: readonly string[], path: string): boolean =>
  scopes.some((scope) => covers(scope.normalize(), path.normalize()));

/** Ignores letter case: on many file systems `A.ts` and `a.ts` are one file. */
export function overlap(
  a: readonly string[] | undefined,
  b: readonly string[] | undefined,
): boolean {
  if (!a || !b) return true;
  const right = b.map(folded);
  return a.some((path) => {
    const left = folded(path);
    return right.some((other) => covers(left, other) || covers(other, left));
  });
}
