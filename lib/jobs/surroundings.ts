import type { Command } from '../core/draft.ts';
import type { Site } from '../engine/ports.ts';

/** Where one run of a child takes place, and what must be done there before and after it. */
export interface Surroundings {
  readonly site: Site;
  /** The child's tool calls wait for it. */
  readonly ready?: Promise<unknown>;
  /** Returns the command that records the run's files. It holds for a cancelled run too. */
  end(): Promise<Command | undefined>;
}
