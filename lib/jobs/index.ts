import type { Works } from '../engine/job.ts';
import { runCheck } from './check.ts';
import { conductReview } from './deep-review.ts';
import { runFinalCheck } from './final-check.ts';
import { gatherGroup } from './gather.ts';
import { landChange } from './land.ts';
import { proveChange } from './prove.ts';
import { runRace } from './race.ts';
import { requestReview } from './review.ts';
import { runChild } from './work.ts';

/** The job of each kind of stage, under the name that the table of stages gives it. */
export const WORKS: Works = {
  runRace,
  gatherGroup,
  runChild,
  runCheck,
  proveChange,
  runFinalCheck,
  requestReview,
  landChange,
  conductReview,
};
