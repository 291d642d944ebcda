/** A single review's diff, in pages that the reviewer can go through. */

import { SHOWN } from '../core/limits.ts';
import type { Span } from '../core/model/result.ts';
import type { PagedDiff } from '../core/model/spec.ts';
import { PAGES_IN_PACKET, type ShownDiff } from '../core/text/to-reviewer.ts';
import { changesOf, toWorkspace } from '../git/changes.ts';
import type { FileChange } from '../git/diff.ts';
import type { Shadow } from '../git/snapshots/shadow.ts';
import { inReadingOrder, opaqueAmong, piecesOfPatch } from './reading-order.ts';

interface DiffPage {
  text: string;
  bytes: number;
  readonly files: string[];
}

/** The host cuts a tool's result at 50,000 bytes, and a character can take three. */
const pieceSizeFor = (patch: string): number =>
  Buffer.byteLength(patch) - patch.length > SHOWN.diffPage / 3
    ? SHOWN.diffPage / 3
    : SHOWN.diffPage;

function pagesOf(changes: readonly FileChange[]): DiffPage[] {
  const pages: DiffPage[] = [];
  for (const { path, patch } of changes) {
    for (const piece of piecesOfPatch(patch, pieceSizeFor(patch))) {
      const bytes = Buffer.byteLength(piece);
      const last = pages.at(-1);
      if (last && last.bytes + bytes <= SHOWN.diffPage) {
        last.text += piece;
        last.bytes += bytes;
        last.files.push(path);
      } else pages.push({ bytes, text: piece, files: [path] });
    }
  }
  return pages;
}

const read = async (
  shadow: Shadow,
  workspace: string,
  spans: readonly Span[],
): Promise<FileChange[]> =>
  inReadingOrder(await changesOf(shadow, workspace, spans), SHOWN.diffPage);

export async function showDiff(
  shadow: Shadow,
  workspace: string,
  spans: readonly Span[],
): Promise<ShownDiff> {
  const changes = await read(shadow, workspace, spans);
  const pages = pagesOf(changes);
  const local = (files: readonly string[]): string[] =>
    toWorkspace(shadow, workspace, [...new Set(files)]);
  return {
    paged: {
      spans,
      opaque: local(opaqueAmong(changes)),
      pages: pages.map(({ files }) => local(files)),
    },
    files: local(changes.map(({ path }) => path)),
    opening: pages
      .slice(0, PAGES_IN_PACKET)
      .map(({ text }) => text)
      .join(''),
  };
}

/** Pages are counted from 1. */
export async function pageOfDiff(
  shadow: Shadow,
  workspace: string,
  { spans }: PagedDiff,
  page: number,
): Promise<string> {
  return pagesOf(await read(shadow, workspace, spans))[page - 1]?.text ?? '';
}
