/** What changed between two marks, in the workspace's own paths. It may be a folder in the repository. */

import { join } from 'node:path';
import type { Span } from '../core/model/result.ts';
import { readable } from '../system/entries.ts';
import { slashedPath } from '../system/paths.ts';
import { changesBetween, type FileChange } from './diff.ts';
import { treeOf } from './marks.ts';
import type { Merged } from './merge.ts';
import type { Repository } from './repository.ts';
import { mergeAndSettle, takeOut } from './settle.ts';
import type { Shadow } from './snapshots/shadow.ts';
import { ABSENT, differences, partOfChange } from './trees.ts';

const rebase = (from: string, to: string, file: string): string =>
  slashedPath(to, join(from, file)) + (file.endsWith('/') ? '/' : '');

export const toWorkspace = (
  { root }: { root: string },
  workspace: string,
  files: readonly string[],
): string[] =>
  root === workspace ? [...files] : files.map((file) => rebase(root, workspace, file));

export const fromWorkspace = (
  { root }: { root: string },
  workspace: string,
  files: readonly string[],
): string[] =>
  root === workspace ? [...files] : files.map((file) => rebase(workspace, root, file));

/** A file outside the workspace begins with `../`. */
export async function filesBetween(
  repository: Repository,
  workspace: string,
  [from, to]: readonly [string, string],
): Promise<string[]> {
  const changed = await differences(repository.raw, treeOf(from), treeOf(to));
  return toWorkspace(
    repository,
    workspace,
    changed.map(({ path }) => readable(path)),
  );
}

export async function filesWithin(
  repository: Repository,
  workspace: string,
  marks: readonly [string, string],
): Promise<string[]> {
  return (await filesBetween(repository, workspace, marks)).filter(
    (file) => !file.startsWith('../'),
  );
}

/** What a task's attempts changed, oldest first. */
export async function changesOf(
  shadow: Shadow,
  workspace: string,
  spans: readonly Span[],
): Promise<FileChange[]> {
  const changes: FileChange[] = [];
  // In turn, since a group has a span for each of its tasks.
  for (const { from, to, files } of spans) {
    const only = fromWorkspace(shadow, workspace, files);
    changes.push(...(await changesBetween(shadow.options, [treeOf(from), treeOf(to)], only)));
  }
  return changes;
}

export const patchOf = (changes: readonly FileChange[]): string =>
  changes.map(({ patch }) => patch).join('');

/** Two trees that differ in the span's own files, and in nothing that others changed meanwhile. */
export async function treesOf(
  repository: Repository,
  workspace: string,
  { from, to, files }: Span,
): Promise<[string, string]> {
  const own = fromWorkspace(repository, workspace, files);
  return [treeOf(from), await partOfChange(repository.raw, [treeOf(from), treeOf(to)], own)];
}

/** `tree` with the span's change taken back. */
export async function withoutSpan(
  repository: Repository,
  workspace: string,
  span: Span,
  tree: string,
): Promise<Merged> {
  const [before, after] = await treesOf(repository, workspace, span);
  return mergeAndSettle(repository.raw, { base: after, ours: tree, theirs: before }, takeOut);
}

/** The files that a span adds or removes, and its added and removed lines that hold a word, without their spaces. */
export async function editsIn(
  { shadow }: Repository,
  workspace: string,
  span: Span,
): Promise<Set<string>> {
  const edits = (await changesOf(shadow, workspace, [span])).flatMap(({ path, patch }) =>
    (patch.match(/^((new|deleted) file|Binary|[+-](?!\+\+ |-- ).*\w).*/gm) ?? []).map(
      (line) => `${path}\0${line.replace(/\s/g, '')}`,
    ),
  );
  return new Set(edits);
}

/** The whole span if it has no other files. */
export async function withoutNewFiles(
  repository: Repository,
  workspace: string,
  span: Span,
): Promise<Span> {
  const changed = await differences(repository.raw, treeOf(span.from), treeOf(span.to));
  const old = changed.flatMap(({ path, before }) => (before.mode === ABSENT ? [] : readable(path)));
  const files = [
    ...new Set(toWorkspace(repository, workspace, old)).intersection(new Set(span.files)),
  ];
  return files.length > 0 ? { ...span, files } : span;
}
