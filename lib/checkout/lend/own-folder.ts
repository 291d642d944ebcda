/** Lends a checkout the user's whole folder, for a run that is to see that in its place. */

import { copyFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { entryAt, makeFolder, namesIn, under } from '../../system/entries.ts';
import type { Checkout } from '../checkout.ts';
import { PYTHON_FOLDER } from '../python.ts';

/** Probes are mounted in `.git`. Where that is a file, as in a worktree, a folder must stand for it. */
function standInForGit({ repository: { root, shadow } }: Checkout, written: string): void {
  if (entryAt(root, '.git')?.isDirectory() || entryAt(written, '.git')) return;
  makeFolder(written, '.git');
  const [from, to] = [shadow.gitDirectory, join(written, '.git')];
  for (const name of namesIn(from, ''))
    if (entryAt(from, name)?.isFile()) copyFileSync(under(from, name), under(to, name));
  writeFileSync(join(to, 'commondir'), shadow.commonDirectory);
}

/** Resolves to the folder that takes the writes. */
export async function lendOwnFolder(checkout: Checkout): Promise<string> {
  const { root, loans, repository } = checkout;
  const loan = { source: repository.root, isAside: true } as const;
  // What makes a project need copies is no reason against this one.
  loans.isOpen = true;
  if (!(await loans.add(loan))) throw new Error(`${loan.source} cannot be shown in an overlay`);
  // It is mounted, and a mount follows links.
  if (!makeFolder(root, `.git/${PYTHON_FOLDER}`))
    throw new Error("a command has replaced a folder in the checkout's .git");
  const written = loans.folderOf(loan, 'upper');
  standInForGit(checkout, written);
  return written;
}
