/** Tells a test that passes by leaving early from one that stops after it has failed, or from a helper that has done its work. */

/** For git, as an extended pattern. JavaScript reads it alike. */
export const LEAVES =
  '(^|[^A-Za-z_.])return( ?(None|undefined|Ok\\(\\(\\)\\)|(done|t\\.(end|pass|diagnostic|comment)|console\\.[a-z]+)\\(.*\\)))? *([;,}#]|//|\r?$)|' +
  'return (if|unless) |[eE]xit( 0|\\(0?\\))';
/** How far above it its condition is looked for. */
export const LINES_ABOVE = 8;

const LEAVING = new RegExp(LEAVES);

const CONDITION =
  /\b(if|elif|else|unless|catch|except|rescue)\b|(Err\(\w+\)|None|_) =>|\|\| *(return|exit)/;
const OPENS_BLOCK = /([{:]|\bthen|^\s*\))\s*$/;
const ONLY_TELLS = /log|print|echo|puts|warn|\bt\.(end|pass|comment|diagnostic)\(|\bdone\(\)/i;
const SHOWS_IN_RESULTS = /\b[tb]\.(Error|Fatal|Fail)|\bskip\w*\(/i;

export const isStatement = (line: string): boolean => !/^\s*(\/\/|#|\/?\*|$)/.test(line);

function isGuard([condition = '', ...rest]: readonly string[]): boolean {
  const between = rest.slice(0, -1);
  if (rest.at(-1)?.trim().startsWith(')')) return true;
  if ([condition, ...rest].some((line) => SHOWS_IN_RESULTS.test(line))) return false;
  const body = between.slice(between.findLastIndex((line) => OPENS_BLOCK.test(line)) + 1);
  return body.length === 0 || between.some((line) => ONLY_TELLS.test(line));
}

/** Each way out that does nothing else but tell of it, from its condition on. */
export function guardsIn(source: readonly string[]): string[] {
  const lines = source.filter(isStatement);
  return lines.flatMap((line, at) => {
    if (!LEAVING.test(line)) return [];
    const above = lines.slice(Math.max(0, at - LINES_ABOVE), at + 1);
    const start = above.findLastIndex((each) => CONDITION.test(each));
    return start >= 0 && isGuard(above.slice(start)) ? above.slice(start).join('\n') : [];
  });
}
