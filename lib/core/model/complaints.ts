/** What a run has printed about its errors. No runner's results say why a test failed. */

import { head } from '../text/excerpt.ts';

export const IS_MISSING = /ENOENT|no such file or directory/i;
export const IS_DENIED =
  /EROFS|EACCES|EPERM|read-only file system|permission denied|operation not permitted/i;
/** What ssh, git and package managers say to a client that has no login, and what we add where npm says "not found". */
export const IS_SIGNED_OUT =
  /denied \(publickey|host key verification failed|could not read username|authentication failed for '|^User for \S+: |401 error, credentials|lack of valid authentication|npm \S+ code E401|PNPM_FETCH_401|\(401 Unauthorized\) for url|no token found for `|that package may be private/im;
const IS_REFUSED = /ECONNREFUSED|connection refused/i;
const IS_ERROR = /(Error|Exception)\b|panic|^E {3}|_test\.go:\d+: /;
const IS_PASS = /^\s*([✔✓√]|ok |# Subtest)|PASS/;
const [MOST_LINES, MOST_CHARACTERS] = [300, 400];

/** Without what differs from run to run: times, ports, addresses and the names of temporary files. */
export const gistOf = (complaint: string): string =>
  complaint.replace(/\S*\/(tmp|T)\/\S*|\w*\d\w*/g, '#');

export function complaintsIn(printed: string): string[] {
  const found = new Set<string>();
  for (const [whole] of printed.matchAll(/.+/g)) {
    // pytest prints the whole environment beside a value from it.
    const line = head(whole, MOST_CHARACTERS).replace(/environ\(\{.*/, '');
    const isOne = [IS_ERROR, IS_MISSING, IS_DENIED, IS_REFUSED, IS_SIGNED_OUT].some((sign) =>
      sign.test(line),
    );
    if (isOne && !IS_PASS.test(line) && found.add(line.trim()).size === MOST_LINES) break;
  }
  return [...found];
}
