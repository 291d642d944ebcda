/** Node's own `stripVTControlCharacters` takes half a minute for 200 kB of titles that never end, and a check may print those. */

const [ESCAPE, BELL] = ['\u001b', '\u0007'];
const SEQUENCE = new RegExp(
  `${ESCAPE}(\\[[0-?]*[ -/]*[@-~]|\\][^${ESCAPE}${BELL}]*(${BELL}|${ESCAPE}\\\\)|[()]?[0-Z^-~])`,
  'g',
);

/** And without a terminal's other codes. */
export const withoutColours = (text: string): string => text.replace(SEQUENCE, '');
