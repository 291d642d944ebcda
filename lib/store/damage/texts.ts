/** What the orchestrator is told of a row that was set aside. */

import { listed } from '../../core/text/excerpt.ts';
import { type Flaw, nameOf } from './set-aside.ts';

const FOR_THE_PARENT: Partial<Record<Flaw['kind'], string>> = {
  head: "The session's notes, and any pause or raised budget, are lost. Its tasks are unharmed.",
  plan: 'Its tasks are unharmed.',
  task: 'The task now shows as failed; orchestration_status has what could be saved of it.',
  notice: 'It was meant for you: orchestration_status shows every result and open request.',
  'archive line': 'A task or a notice may be missing: check with orchestration_status.',
};

export const setAsideReason = (flaw: Flaw): string =>
  `The ledger's row for ${nameOf(flaw)} could not be read (${flaw.problem}), and was set aside.`;

export const setAsideNotice = (flaw: Flaw): string =>
  `${setAsideReason(flaw)} ${FOR_THE_PARENT[flaw.kind] ?? ''}`.trim();

export const noLongerWaits = (after: readonly string[]): string =>
  after.length > 0 ? ` If it is continued, it does not wait for ${listed(after)}.` : '';

export const LOST_BRIEF = '(The brief was lost with a damaged row of the ledger.)';
