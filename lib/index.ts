/** The host plugin. Whatever goes wrong here, the host must still start. */

import { fileURLToPath } from 'node:url';
import { composePlugin } from './compose.ts';
import { messageOf } from './core/refusal.ts';
import type { Context } from './host/host-types.ts';
import { missingServices, SERVICES, unsupported } from './host/support.ts';

export const name = 'sisyphus';

/** The host's logger prints nowhere by default. */
function print(message: string): void {
  process.stderr.write(`dsh-sisyphus: ${message}\n`);
}

const switchOff = (reason: string): void => print(`Switched off. ${reason}`);

export function apply(ctx: Context, row: unknown): void {
  const packageRoot = fileURLToPath(new URL('..', import.meta.url));
  ctx.inject(SERVICES, (scoped) =>
    composePlugin(scoped, { row, packageRoot, print }).catch((error: unknown) =>
      switchOff(messageOf(error)),
    ),
  );

  const loader: { await(): Promise<unknown> } | undefined = ctx.get('loader');
  const reportMissing = async (): Promise<void> => {
    const missing = missingServices(ctx);
    if (missing.length > 0 && ctx.fiber.uid !== null) switchOff(await unsupported(missing));
  };
  // A boot that fails is the host's to report.
  loader?.await().then(reportMissing, () => {});
}
