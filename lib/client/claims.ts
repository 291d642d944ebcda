/** Reads a task's `gates`, which the server words in English for the orchestrator. */

import type { Key } from './locales/en.ts';

export const isBroken = (gates = ''): boolean => gates.includes('check fails');

/** Only a claim that says "passed" is shown as passed. */
export function claimsOf(gates: string): Key[] {
  const [checked, reviewed] = [gates.includes('check passed'), gates.includes('review passed')];
  if (checked && reviewed) return ['gates.both'];
  const claims: [boolean, Key][] = [
    [checked, 'gates.check'],
    [isBroken(gates), 'gates.broken'],
    [reviewed, 'gates.review'],
    [gates.includes('partial'), 'gates.partial'],
  ];
  const made = claims.filter(([isMade]) => isMade).map(([, key]) => key);
  return made.length > 0 ? made : ['gates.none'];
}
