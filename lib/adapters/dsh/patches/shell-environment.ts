import { environmentOf } from '../../../checkout/environment.ts';
import type { Checkouts } from '../../../checkout/pool.ts';
import { scratchFolders } from '../../sandbox/scratch-folders.ts';
import type { Context } from '../host-types.ts';
import { patchMethod, type Undo } from './method.ts';

type Resolve = Context['shell']['resolve'];

/** Gives each command in a checkout its environment. The host has no hook for other than DSH_ names. */
export function setEnvironmentIn(ctx: Context, checkouts: Checkouts): Undo {
  return patchMethod(ctx.shell, 'resolve', (resolve: Resolve, request: Parameters<Resolve>[0]) => {
    const checkout = checkouts.holding(
      request.sandboxPolicy?.workspaceRoot ?? request.workdir ?? '',
    );
    if (!checkout) return resolve(request);
    const env = environmentOf(
      checkout.repository.root,
      checkout.root,
      process.env,
      checkout.loans.variables,
    );
    const policy = request.sandboxPolicy;
    const scratch = policy && scratchFolders(policy, checkout.root);
    // From a subfolder, git and a monorepo's package manager write to the repository's root.
    const widened = policy?.mode === 'workspace-write' && {
      sandboxPolicy: { ...policy, workspaceRoot: checkout.root },
    };
    return resolve({ ...request, ...widened, env: { ...env, ...scratch, ...request.env } });
  });
}
