import type { Prompts } from '../config/prompts.ts';
import type { Engine } from '../engine/engine.ts';
import type { Services } from '../engine/job.ts';
import type { Presence } from '../store/presence.ts';
import type { Labels } from './labels.ts';
import type { Notifier } from './notify.ts';
import type { Replies } from './views/replies.ts';

/** The running plugin, as the adapters see it. */
export interface App extends Services {
  readonly engine: Engine;
  readonly labels: Labels;
  readonly notifier: Notifier;
  readonly presence: Presence;
  readonly prompts: Prompts;
  readonly replies: Replies;
  close(): Promise<void>;
}
