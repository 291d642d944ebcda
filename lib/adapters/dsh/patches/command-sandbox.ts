import type { Sealer } from '../../sandbox/sealing/sealer.ts';
import type { Context } from '../host-types.ts';
import { patchMethod, type Undo } from './method.ts';

type Spawn = Context['subprocess']['spawn'];

/** The host's sandbox policy knows only where a command may write, so the rest goes into its argv. */
export function confineCommands(ctx: Context, sealer: Sealer): Undo {
  const subprocess = ctx.get('subprocess');
  if (!subprocess) return () => {};
  return patchMethod(subprocess, 'spawn', (spawn: Spawn, spec: Parameters<Spawn>[0]) =>
    spawn({ ...spec, argv: sealer.argvFor(spec.argv, spec.env) }),
  );
}
