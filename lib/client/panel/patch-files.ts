/** Splits what `git diff` prints into files and lines. */

export interface PatchLine {
  /** A `remark` is git's own: a hunk's range, a mode, a rename. */
  readonly kind: 'added' | 'removed' | 'context' | 'remark';
  readonly text: string;
  /** In the new file, or in the old for a line that was removed. */
  readonly number?: number;
}

export interface PatchFile {
  readonly path: string;
  readonly lines: readonly PatchLine[];
  readonly added: number;
  readonly removed: number;
}

const TITLE = 'diff --git ';
const RENAMED = 'rename to ';
const REDUNDANT = /^(diff --git|index|---|\+\+\+) /;
const KINDS: Readonly<Record<string, PatchLine['kind']>> = {
  '+': 'added',
  '-': 'removed',
  ' ': 'context',
};

/** Git quotes an unusual path, with the bytes beyond ASCII in octal. Other escapes are left to be seen. */
function unquoted(path: string): string {
  if (!path.startsWith('"')) return path;
  return path.slice(1, -1).replace(/\\(["\\])|(?:\\[23][0-7]{2})+/g, (octals, literal?: string) => {
    if (literal) return literal;
    const bytes = octals
      .split('\\')
      .slice(1)
      .map((digits) => Number.parseInt(digits, 8));
    return new TextDecoder().decode(new Uint8Array(bytes));
  });
}

function pathIn(header: readonly string[]): string {
  const renamed = header.find((line) => line.startsWith(RENAMED));
  if (renamed) return unquoted(renamed.slice(RENAMED.length));
  // The title names the path twice, and a path may hold spaces, so only its length tells where it starts.
  const both = (header[0] ?? '').slice(TITLE.length);
  return unquoted(both.slice((both.length + 1) / 2)).replace(/^b\//, '');
}

function fileOf(text: string): PatchFile {
  const all = text.replace(/\n$/, '').split('\n');
  const firstHunk = all.findIndex((line) => line.startsWith('@@'));
  const header = firstHunk < 0 ? all : all.slice(0, firstHunk);
  let [old, now] = [0, 0];
  const numbered = (text: string): PatchLine => {
    const kind = KINDS[text.charAt(0)] ?? 'remark';
    const range = /^@@ -(\d+)\S* \+(\d+)/.exec(text);
    if (range) [old, now] = [Number(range[1]), Number(range[2])];
    if (kind === 'remark') return { kind, text };
    const number = kind === 'removed' ? old : now;
    if (kind !== 'added') old += 1;
    if (kind !== 'removed') now += 1;
    return { kind, text, number };
  };
  const lines = all.flatMap((line, index): PatchLine | [] => {
    if (index >= header.length) return numbered(line);
    return REDUNDANT.test(line) ? [] : { kind: 'remark', text: line };
  });
  const count = (kind: PatchLine['kind']): number =>
    lines.filter((line) => line.kind === kind).length;
  return { path: pathIn(header), lines, added: count('added'), removed: count('removed') };
}

function fromFolder(folder: string | undefined, path: string): string {
  const [above, parts] = [folder ? folder.split('/') : [], path.split('/')];
  const differs = above.findIndex((name, index) => name !== parts[index]);
  const shared = differs < 0 ? above.length : differs;
  return [...above.slice(shared).fill('..'), ...parts.slice(shared)].join('/');
}

/** Git names files from the repository's root. With `folder` they are named from there, as a task's are. */
export const filesIn = (patch: string, folder?: string): PatchFile[] =>
  (patch ? patch.split(/(?<=\n)(?=diff --git )/) : [])
    .map(fileOf)
    .map((file) => ({ ...file, path: fromFolder(folder, file.path) }));

/** Characters that reorder the text around them could make a line read as other code than it is. */
export const withVisibleControls = (text: string): string =>
  text.replace(
    /[\u202a-\u202e\u2066-\u2069]/g,
    (control) => `<U+${control.charCodeAt(0).toString(16).toUpperCase()}>`,
  );
