import { MARK } from '../../sandbox/strays.ts';
import type { Context } from '../host-types.ts';
import { patchMethod, type Undo } from './method.ts';

type Spawn = Context['subprocess']['spawn'];

/** The host ends a command's process group when it times out, but not when it exits. For a check, this does. */
export function endGroupsOfChecks(ctx: Context): Undo {
  const subprocess = ctx.get('subprocess');
  if (!subprocess) return () => {};
  return patchMethod(subprocess, 'spawn', (spawn: Spawn, spec: Parameters<Spawn>[0]) => {
    const handle = spawn(spec);
    // A command that could not start is reported by whoever started it.
    if (spec.env?.[MARK])
      handle.done.then(
        () => handle.terminate(),
        () => {},
      );
    return handle;
  });
}
