/** Makes the Sisyphus preset from the running host's `standard`, so that choosing it costs no tool. */

import { hash } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { privateDirectory } from '../../../store/files.ts';
import { toRaw } from '../../../system/entries.ts';
import { writeIfChanged } from '../../../system/write-whole.ts';
import { COMPOSITION, DESCRIPTION, isRegistry, readPreset } from '../abilities/roster.ts';
import type { Bridge } from '../bridge.ts';
import { derivedFrom, withoutRows } from './composition.ts';

const ID = 'sisyphus';
const STANDARD = 'standard';
/** In the shipped list, but not part of the oldest hosts. */
const PRESENT = '@deepseek-ai/dsh-tool-present';

/** The folder is named for its contents, since hosts of different versions may share a home. */
function store(directory: string, files: Readonly<Record<string, string>>): string {
  const name = hash('sha256', JSON.stringify(files)).slice(0, 12);
  const root = join(directory, 'compositions', name);
  for (const [file, text] of Object.entries(files)) {
    // A host mounts a preset afresh when its file's time changes.
    writeIfChanged(join(privateDirectory(join(root, ID)), file), toRaw(text));
  }
  return root;
}

async function forThisHost(shipped: string): Promise<string> {
  const hasPresent = await import(PRESENT).then(Boolean, () => false);
  return hasPresent ? shipped : withoutRows(shipped, (name) => name === PRESENT);
}

/** Returns a folder that holds the preset as a roster expects it. */
async function prepare({ ctx, app }: Bridge, packageRoot: string): Promise<string> {
  const shippedRoot = join(packageRoot, 'dist', 'presets');
  const shipped = (file: string): string => readFileSync(join(shippedRoot, ID, file), 'utf8');
  const derive = async (): Promise<string | undefined> => {
    const standard = await readPreset(ctx, STANDARD);
    return standard && derivedFrom(standard);
  };
  const lacking = "The Sisyphus preset may lack tools of the host's standard preset";
  const composition =
    (await app.warnings.unlessDone(lacking, derive)) ?? (await forThisHost(shipped(COMPOSITION)));
  const files = { [DESCRIPTION]: shipped(DESCRIPTION), [COMPOSITION]: composition };
  const root = await app.warnings.unlessDone(lacking, () => store(app.dataDirectory, files));
  return root ?? shippedRoot;
}

/** `bridge.ctx` has the preset roster. `onInstalled` gets the folder that holds the preset's own. */
export async function offerPreset(
  bridge: Bridge,
  packageRoot: string,
  onInstalled: (root: string) => void,
): Promise<void> {
  const { ctx, abilities, app } = bridge;
  const install = async (): Promise<void> => {
    const root = await prepare(bridge, packageRoot);
    if (ctx.fiber.uid === null) return;
    await abilities.installPreset(ctx, root, ID);
    onInstalled(root);
  };
  const isEarly =
    isRegistry(ctx.agentPresets) && !(await readPreset(ctx, STANDARD).then(Boolean, () => false));
  if (!isEarly) return install();
  // `standard` may still be to come. The boot waits for this function, so this must not wait for it.
  void app.warnings.unlessDone('The Sisyphus preset is not available', async () => {
    await ctx.get('loader')?.await();
    if (ctx.fiber.uid !== null) await install();
  });
}
