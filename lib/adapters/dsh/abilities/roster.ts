/** The ways in which hosts show a preset's composition, and take a new preset. */

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'yaml';
import type { Context } from '../host-types.ts';
import { addPresetRoot } from '../patches/preset-root.ts';
import { offers } from './offers.ts';

export const COMPOSITION = 'agent.cordis.yml';
export const DESCRIPTION = 'preset.yml';
/** The tag of the loader's `!!js` expressions. */
export const JS_TAG = 'tag:yaml.org,2002:js';

interface Registry {
  register(definition: object): Promise<() => Promise<void>>;
  readDocument(id: string): Promise<{ content: string }>;
}

/** Its presets arrive one by one while the host boots. Any other roster reads folders. */
export const isRegistry = (roster: object): roster is Registry =>
  offers<Registry>(roster, 'register');

function rootsOf({ agentPresets: { roots } }: Context): Context['agentPresets']['roots'] {
  if (roots) return roots;
  throw new Error('the host has neither agentPresets.register nor agentPresets.roots');
}

/**
 * Undefined where no folder holds the preset; a registry rejects instead. A folder is read at once,
 * since these hosts take requests for sessions while their plugins still load.
 */
export async function readPreset(ctx: Context, id: string): Promise<string | undefined> {
  const roster: object = ctx.agentPresets;
  if (isRegistry(roster)) return (await roster.readDocument(id)).content;
  const file = rootsOf(ctx)
    .map(({ path }) => join(path, id, COMPOSITION))
    .find(existsSync);
  return file && readFileSync(file, 'utf8');
}

/** `root` holds the preset in a folder named `id`. `ctx` has the roster. */
export async function installPreset(ctx: Context, root: string, id: string): Promise<void> {
  const roster: object = ctx.agentPresets;
  if (isRegistry(roster)) {
    const customTags = [{ tag: JS_TAG, resolve: (source: string) => ({ __jsExpr: source }) }];
    const read = (file: string): object =>
      parse(readFileSync(join(root, id, file), 'utf8'), { customTags });
    await ctx.effect(() =>
      roster.register({ id, ...read(DESCRIPTION), plugins: read(COMPOSITION) }),
    );
  } else addPresetRoot(ctx, rootsOf(ctx), root);
}
