import { encryptedAmong } from './encrypted.ts';
import { type GitOptions, git, splitZ } from './run.ts';

export interface FileChange {
  /** From the repository's root. */
  readonly path: string;
  /** Where a renamed file was. */
  readonly from?: string;
  readonly status: 'added' | 'deleted' | 'modified' | 'renamed';
  readonly isBinary: boolean;
  readonly patch: string;
}

/** A larger file counts as binary, so that one stray log or dump cannot make the diff unreadable. */
export const MOST_TEXT_MB = 16;

const STATUSES: Readonly<Record<string, FileChange['status']>> = {
  A: 'added',
  D: 'deleted',
  R: 'renamed',
};

export const pathsOf = ({ path, from }: Pick<FileChange, 'path' | 'from'>): string[] =>
  from ? [path, from] : [path];

/** For code to read. Whatever a person or a model is shown comes from `changesBetween`. */
export async function plainChangesBetween(
  options: GitOptions,
  [before, after]: readonly [string, string],
  only?: readonly string[],
): Promise<FileChange[]> {
  if (only?.length === 0) return [];
  // Many paths would not fit on git's command line. They are then filtered below, which is slower.
  const pathspecs = only && only.join(' ').length < 20_000 ? only : [];
  const config = { ...options.config, 'core.bigFileThreshold': `${MOST_TEXT_MB}m` };
  const diff = (...format: string[]): Promise<Buffer> =>
    git(['diff-tree', '-r', '-M', ...format, before, after, '--', ...pathspecs], {
      ...options,
      config,
    });
  const [names, text] = await Promise.all([
    diff('-z', '--name-status'),
    diff('-p', '--no-ext-diff', '--no-textconv'),
  ]);
  const fields = splitZ(names).values();
  const patches = text
    .toString()
    .split(/(?<=\n)(?=diff --git )/)
    .values();
  const next = (items: Iterator<string>): string => items.next().value ?? '';
  const changes: FileChange[] = [];
  for (const [code = ''] of fields) {
    const from = code === 'R' ? next(fields) : undefined;
    // A file that became a link, or the reverse, is shown as a deletion and an addition.
    const patch = next(patches) + (code === 'T' ? next(patches) : '');
    const isBinary = patch.includes('\nBinary files ') && !patch.includes('\n@@ ');
    changes.push({
      path: next(fields),
      from,
      status: STATUSES[code] ?? 'modified',
      isBinary,
      patch,
    });
  }
  const wanted = only && new Set(only);
  return changes.filter((change) => !wanted || pathsOf(change).some((path) => wanted.has(path)));
}

/** Each file that differs between two trees, with its patch. With `only`, just those paths. */
export async function changesBetween(
  options: GitOptions,
  trees: readonly [string, string],
  only?: readonly string[],
): Promise<FileChange[]> {
  const changes = await plainChangesBetween(options, trees, only);
  const encrypted = await encryptedAmong(options, trees, changes.flatMap(pathsOf));
  return changes.map((change) => {
    if (!pathsOf(change).some((path) => encrypted.has(path))) return change;
    const title = change.patch.slice(0, change.patch.indexOf('\n') + 1);
    return {
      ...change,
      isBinary: true,
      patch: `${title}(${change.status}; encrypted, so not shown)\n`,
    };
  });
}
