import type { Runtime } from '../runtime/plugin.ts';
import type { Generation } from './generation.ts';
import type { Context } from './host-types.ts';

/** What the pieces of lib/host share. */
export interface Host {
  readonly ctx: Context;
  readonly generation: Generation;
  readonly runtime: Runtime;
}
