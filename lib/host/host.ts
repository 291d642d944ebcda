import type { Runtime } from '../compose.ts';
import type { Generation } from './generation.ts';
import type { Context } from './host-types.ts';

/** What the pieces of lib/host share. */
export interface Host {
  readonly ctx: Context;
  readonly generation: Generation;
  readonly runtime: Runtime;
}
