/** Cargo takes a vendored crate for unchanging, and would go on using what it has built of other sources. */

import { foldersAbove } from '../../git/snapshots/shadow.ts';
import { entryAt, namesIn, type Raw, removeAll } from '../../system/entries.ts';
import { pace } from '../../system/pace.ts';

/** Settings can put a `target` folder anywhere. */
async function removeFingerprints(root: string, folder: Raw): Promise<void> {
  await pace();
  for (const name of namesIn(root, folder)) {
    const path = folder ? `${folder}/${name}` : name;
    if (folder.endsWith('/.fingerprint')) await removeAll(root, path);
    else if (entryAt(root, path)?.isDirectory()) await removeFingerprints(root, path);
  }
}

/** Call when these files of a checkout change. */
export async function outdateVendored(root: string, paths: readonly Raw[]): Promise<void> {
  for (const folder of new Set(paths.flatMap(foldersAbove))) {
    await pace();
    if (entryAt(root, `${folder}.cargo-checksum.json`)) return removeFingerprints(root, '');
  }
}
