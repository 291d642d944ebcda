/** Readies the user's own folder for a command that is to run in it. */

import type { Checkout } from '../../checkout/checkout.ts';
import { imitateOwnFolder } from '../../checkout/imitation.ts';
import { type Layer, lendOwnFolder } from '../../checkout/lend/own-folder.ts';
import { isPass } from '../../core/model/check.ts';
import type { JobContext } from '../../engine/job.ts';
import { checkoutSite } from '../../engine/site.ts';
import { LAID_OVER, OWN_FOLDER } from '../excuses/adjustments.ts';
import { allowsOverlays } from '../prepare.ts';
import type { TreeRequest } from '../request.ts';
import { runSealed } from './run.ts';

/** An overlay cannot rename a folder of the user's, but can rename a copy. That must leave half of the disk's room. */
const COPY_FOLDERS = `sh -ec '
test $(du -sk . | cut -f1) -lt $(($(df -Pk . | tail -1 | tr -s " " | cut -d" " -f4) / 2))
for each in ./* ./.[!.]*; do
  if [ ! -d "$each" ] || [ -L "$each" ] || [ "$each" = ./.git ]; then continue; fi
  cp -a "$each" .git/copy
  find "$each" -type d ! -perm -200 -exec chmod u+w {} +
  rm -rf "$each"
  mv .git/copy "$each"
done'`;

/** Resolves to the folder that takes the writes. */
export async function showOwnFolder(
  context: JobContext,
  checkout: Checkout,
  { trusted, adjustments }: TreeRequest,
  layer: Layer,
): Promise<string> {
  const { checkouts, parent } = context;
  const { key, root } = checkout.repository;
  const written =
    trusted &&
    allowsOverlays(context) &&
    (await lendOwnFolder(checkout, adjustments?.includes(LAID_OVER) ? layer : undefined));
  if (!written) {
    await imitateOwnFolder(checkout, layer, { isCutOff: !!trusted });
    return checkout.root;
  }
  if (!checkouts.needCopies.has(key)) return written;
  const site = { ...checkoutSite(parent, checkout), directory: checkout.root };
  const how = { adjustments: [OWN_FOLDER], trusted: [], isCutOff: true };
  const result = await runSealed(context, site, COPY_FOLDERS, how);
  if ('error' in result) throw new Error(result.error);
  if (isPass(result)) return written;
  throw new Error(
    `its tests need a copy of ${root}, which could not be made. Free some room, or mend the files that you cannot read, and retry`,
  );
}
