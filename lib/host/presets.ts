/** Gives newer hosts the preset, without writing to the user's home. */

import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import { offers } from './generation.ts';
import type { Context } from './host-types.ts';

/** The build lays the preset out under this folder as a roster expects it. */
export const presetRootIn = (packageRoot: string): string => join(packageRoot, 'dist', 'presets');

interface Registry {
  register(definition: object): Promise<() => Promise<void>>;
}

export async function registerPreset(ctx: Context, root: string, id: string): Promise<void> {
  const registry: object = ctx.agentPresets;
  if (!offers<Registry>(registry, 'register')) throw new Error('the host cannot register presets');
  const customTags = [
    { tag: 'tag:yaml.org,2002:js', resolve: (source: string) => ({ __jsExpr: source }) },
  ];
  const read = (file: string): object =>
    parse(readFileSync(join(root, id, file), 'utf8'), { customTags });
  await ctx.effect(() =>
    registry.register({ id, ...read('preset.yml'), plugins: read('agent.cordis.yml') }),
  );
}
