/** The files that a call of `apply_patch` would add, change, move or delete. */

/**
 * The host trims Unicode's white space from a header, and not what `trim` does. It takes an indented
 * header for context in some places and not in others, so here each one counts.
 */
const HEADER =
  /^\p{White_Space}*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*\P{White_Space})/su;

export const pathsInPatch = (patch: string): string[] =>
  patch.split('\n').flatMap((line) => HEADER.exec(line)?.[1] ?? []);
