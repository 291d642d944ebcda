/** What dsh-my-go left in the host: its settings, its children, and sessions that name its preset. */

import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { stringify } from 'yaml';
import type { Predecessor } from '../../../import/my-go/context.ts';
import { MY_GO, myGoSettingsIn } from '../../../import/my-go/sources.ts';
import { privateDirectory } from '../../../store/files.ts';
import { COMPOSITION, DESCRIPTION } from '../abilities/roster.ts';
import type { Bridge } from '../bridge.ts';
import type { Context } from '../host-types.ts';

const STAND_IN = {
  name: 'Sisyphus (for dsh-my-go sessions)',
  description: 'The same as Sisyphus. It lets sessions that began in dsh-my-go open again.',
  order: 1000,
};

export const predecessorIn = (ctx: Context, home: string): Predecessor => ({
  ledgerPath: join(home, MY_GO, 'orchestration-ledger.json'),
  settings: () => myGoSettingsIn(home),
  async parentsOfChildren() {
    const headers = (await ctx.sessionQuery.listSessions()).map(({ header }) => header);
    return new Map(
      headers.flatMap(({ id, origin, parentSession }) =>
        origin === 'subagent' && parentSession ? [[id, parentSession]] : [],
      ),
    );
  },
});

/**
 * A session opens only under the preset that it began with. Once dsh-my-go's is gone, a copy of ours
 * takes its id. `ctx` has the preset roster.
 */
export function standInForMyGo(
  { ctx, abilities, app }: Bridge,
  home: string,
  ownRoot: string,
): void {
  if (!existsSync(join(home, MY_GO))) return;
  const install = async (): Promise<void> => {
    // If dsh-my-go is still installed, it has its preset in place by the end of the boot.
    await ctx.get('loader')?.await();
    if (ctx.fiber.uid === null) return;
    if ((await ctx.agentPresets.list()).some(({ id }) => id === MY_GO)) return;
    const root = join(app.dataDirectory, 'presets');
    const write = (name: string, text: string): void =>
      writeFileSync(join(privateDirectory(join(root, MY_GO)), name), text, { mode: 0o600 });
    write(DESCRIPTION, stringify(STAND_IN));
    write(COMPOSITION, readFileSync(join(ownRoot, 'sisyphus', COMPOSITION), 'utf8'));
    await abilities.installPreset(ctx, root, MY_GO);
  };
  void app.warnings.unlessDone('Sessions that began in dsh-my-go will not open', install);
}
