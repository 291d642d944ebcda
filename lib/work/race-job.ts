import { advanceRace } from '../core/stages/race.ts';
import type { Work } from '../engine/job.ts';

export const runRace: Work =
  async ({ ref }) =>
  (draft) =>
    advanceRace(draft, ref);
