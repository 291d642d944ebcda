import type { Prompts } from '../config/prompts.ts';
import type { Engine } from '../engine/engine.ts';
import type { Services } from '../engine/job.ts';

/** The running plugin, as the ways in see it. */
export interface App extends Services {
  readonly engine: Engine;
  readonly prompts: Prompts;
  close(): Promise<void>;
}
