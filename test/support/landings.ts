/** Landings between two given trees, with no engine, and what a kill in the middle would leave. */

import {
  chmodSync,
  existsSync,
  lstatSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { treeOf } from '../../lib/git/marks.ts';
import { Repositories } from '../../lib/git/repository.ts';
import type { LockOptions } from '../../lib/landing/tree-locks.ts';
import { TreeLocks } from '../../lib/landing/tree-locks.ts';
import { tryLockFile } from '../../lib/store/files.ts';
import { scratch } from '../../testkit/install.ts';
import { Repository } from '../../testkit/repository.ts';
import { beforeWrites } from './file-calls.ts';

/** Each path's kind and content, such as `755 text` or `link target`. */
export type Layout = Record<string, string>;

function lay(root: string, layout: Layout) {
  mkdirSync(root, { recursive: true });
  for (const name of readdirSync(root))
    if (name !== '.git') rmSync(join(root, name), { recursive: true });
  for (const [name, entry] of Object.entries(layout)) {
    const [path, kind, content] = [
      join(root, name),
      entry.split(' ')[0],
      entry.slice(entry.indexOf(' ') + 1),
    ];
    mkdirSync(dirname(path), { recursive: true });
    if (entry === 'an empty folder') mkdirSync(path);
    else if (kind === 'link') symlinkSync(content, path);
    else {
      writeFileSync(path, content, 'latin1');
      chmodSync(path, kind);
    }
  }
}

export function layoutOf(root: string, folder = ''): Layout {
  const names = readdirSync(join(root, folder)).filter((name) => name !== '.git');
  if (folder && names.length === 0) return { [folder]: 'an empty folder' };
  const entries = names.flatMap((name) => {
    const [own, path] = [join(folder, name), join(root, folder, name)];
    const entry = lstatSync(path);
    if (entry.isDirectory()) return Object.entries(layoutOf(root, own));
    if (entry.isSymbolicLink()) return [[own, `link ${readlinkSync(path)}`]];
    return [[own, `${(entry.mode & 0o777).toString(8)} ${readFileSync(path, 'latin1')}`]];
  });
  return Object.fromEntries(entries);
}

/** A home with a set of receipts for its ledger. */
export function homeIn(data = scratch('data'), options: Partial<LockOptions> = {}) {
  const receipts = new Set<string>();
  const warnings: string[] = [];
  const treeLocks = new TreeLocks({
    dataDirectory: data,
    tryLock: tryLockFile,
    isRecorded: ({ receipt }) => receipts.has(receipt),
    flushLedger: async () => {},
    warn: (message) => void warnings.push(message),
    ...options,
  });
  return {
    data,
    receipts,
    warnings,
    treeLocks,
    repositories: new Repositories(data, treeLocks.lock),
  };
}

/** The tree holds `before`, and a landing would make it `after`. */
export async function prepared(
  before: Layout,
  after: Layout,
  { root = Repository.create().root, home = homeIn() } = {},
) {
  const repository = await home.repositories.open(root);
  const snapshot = async () => treeOf(await repository.mark());
  const treeWith = (layout: Layout) => {
    lay(root, layout);
    return snapshot();
  };
  const [tip, base] = [await treeWith(after), await treeWith(before)];
  const holder = { parentId: 'parent', taskId: 'a' };
  const landWith = (record: (receipt: string) => Promise<void>) =>
    repository.exclusively(() =>
      home.treeLocks.land(repository, { holder, trees: [base, tip], record }),
    );
  return {
    ...{ ...home, root, repository, snapshot, landWith },
    journal: join(home.data, 'landings', repository.key),
    shared: join(repository.shadow.gitDirectory, 'dsh-sisyphus'),
    land: (counts: boolean) =>
      landWith(async (receipt) => void (counts && home.receipts.add(receipt))),
    /** As the next host of the home does. */
    recover: () => repository.exclusively(async () => {}),
  };
}

type Prepared = Awaited<ReturnType<typeof prepared>>;
export type Stop = ReturnType<typeof stopOf>;

/** What a kill would leave now. */
export function stopOf({ root, journal, shared, receipts }: Prepared) {
  return {
    layout: layoutOf(root),
    journal: layoutOf(journal),
    shared: layoutOf(shared),
    recorded: [...receipts],
  };
}

/** Runs the landing, and returns what a kill would have left before each of its writes. */
export async function everyStop(landing: Prepared, counts: boolean): Promise<Stop[]> {
  const stops: Stop[] = [];
  const stop = beforeWrites(() => {
    if (existsSync(join(landing.journal, 'intent.json'))) stops.push(stopOf(landing));
  });
  await landing.land(counts).finally(stop);
  return stops;
}

export function goBackTo({ root, journal, shared, receipts }: Prepared, stop: Stop): void {
  lay(root, stop.layout);
  lay(journal, stop.journal);
  lay(shared, stop.shared);
  receipts.clear();
  for (const receipt of stop.recorded) receipts.add(receipt);
}

/** Makes the journal one of an earlier boot, whose count of steps never reached the disk. */
export function reboot(journal: string): void {
  const file = join(journal, 'intent.json');
  if (!existsSync(file)) return;
  writeFileSync(
    file,
    JSON.stringify({ ...JSON.parse(readFileSync(file, 'utf8')), boot: 'earlier' }),
  );
  rmSync(join(journal, 'begun'), { force: true });
}
