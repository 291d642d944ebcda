import { join, relative } from 'node:path';
import type { LiveParent, Site } from '../engine/ports.ts';
import type { Checkout } from '../workspace/checkout.ts';
import { relocate } from '../workspace/relocate.ts';

const same = (text: string): string => text;

export const workspaceSite = ({ workspace }: LiveParent): Site => ({
  directory: workspace,
  isCheckout: false,
  inward: same,
  outward: same,
});

export function checkoutSite(
  { workspace, givenWorkspace }: LiveParent,
  { root, repository }: Checkout,
): Site {
  return {
    directory: join(root, relative(repository.root, workspace)),
    isCheckout: true,
    inward: (text) => relocate(relocate(text, givenWorkspace, workspace), repository.root, root),
    outward: (text) => relocate(text, root, repository.root),
  };
}
