/** The host plugin, and the command line. Whatever goes wrong here, the host must still start. */

import { fileURLToPath } from 'node:url';
import { main } from './adapters/cli/main.ts';
import { missingServices, SERVICES, unsupported } from './adapters/dsh/abilities/support.ts';
import type { Context } from './adapters/dsh/host-types.ts';
import { composePlugin, composeProgram } from './compose.ts';
import { messageOf } from './core/refusal.ts';

export const name = 'sisyphus';

const packageRoot = fileURLToPath(new URL('..', import.meta.url));

export const commandLine = (argv: string[]): Promise<never> =>
  main(argv, composeProgram(packageRoot));

/** The host's logger prints nowhere by default. */
function print(message: string): void {
  process.stderr.write(`dsh-sisyphus: ${message}\n`);
}

const switchOff = (reason: string): void => print(`Switched off. ${reason}`);

export function apply(ctx: Context, row: unknown): void {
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
