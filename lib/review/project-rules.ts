/** What a project asks of reviews. Read from the base commit, which the change cannot have edited. */

import { messageOf } from '../core/refusal.ts';
import { keyOf } from '../core/vocabulary.ts';
import { pathsOf } from '../workspace/diff.ts';
import { type GitOptions, git, splitZ } from '../workspace/git.ts';
import { foldersAbove } from '../workspace/shadow.ts';
import { type ProjectReviewer, parseProjectReviewer } from './definitions.ts';
import { type Gap, gap } from './findings.ts';
import type { TaggedChange } from './tags.ts';

export const MOST = { reviewers: 30, reviewerBytes: 32_000, instructionBytes: 64_000 } as const;

export interface PlacedReviewer extends ProjectReviewer {
  /** The folder that holds its `docs/rules/review`: empty, or ending in a slash. */
  readonly folder: string;
  /** The changes for which it is the nearest reviewer of its name. */
  readonly changes: readonly TaggedChange[];
}

export interface ProjectRules {
  readonly reviewers: readonly PlacedReviewer[];
  readonly instructions: readonly { readonly path: string; readonly text: string }[];
  readonly gaps: readonly Gap[];
}

export const NO_RULES: ProjectRules = { reviewers: [], instructions: [], gaps: [] };

interface RuleFile {
  readonly path: string;
  readonly id: string;
  readonly isLink: boolean;
  readonly folder: string;
  readonly stem: string;
}

const REVIEWER_FILE = /^(.*\/|)docs\/rules\/review\/(?!readme\.md$)([^/]+)\.md$/is;
const INSTRUCTION_FILE = /^(.*\/|)(AGENTS|CLAUDE)\.md$/is;

function filesMatching(entries: readonly string[], pattern: RegExp): RuleFile[] {
  return entries.flatMap((entry) => {
    const path = entry.slice(entry.indexOf('\t') + 1);
    const [, folder, stem] = pattern.exec(path) ?? [];
    const [mode, type, id = ''] = entry.split(/\s/, 3);
    if (folder === undefined || stem === undefined || type !== 'blob') return [];
    return [{ path, id, folder, stem, isLink: mode === '120000' }];
  });
}

/** For each path and name the nearest file wins, even an invalid one. The root's apply to no diff too. */
function nearest(
  files: readonly RuleFile[],
  changes: readonly TaggedChange[],
): Map<RuleFile, TaggedChange[]> {
  const byFolder = Map.groupBy(files, ({ folder }) => folder);
  const winners = (path: string): Iterable<RuleFile> => {
    const farthestFirst = foldersAbove(path).toReversed();
    const found = farthestFirst.flatMap((folder) => byFolder.get(folder) ?? []);
    return new Map(found.map((file) => [keyOf(file.stem), file])).values();
  };
  const applying = new Map<RuleFile, TaggedChange[]>();
  if (changes.length === 0) for (const file of winners('')) applying.set(file, []);
  for (const change of changes) {
    for (const file of new Set(pathsOf(change).flatMap((path) => [...winners(path)]))) {
      const own = applying.get(file) ?? [];
      own.push(change);
      applying.set(file, own);
    }
  }
  return applying;
}

export async function readProjectRules(
  options: GitOptions,
  base: string,
  changes: readonly TaggedChange[],
  hosts: readonly string[],
): Promise<ProjectRules> {
  const entries = splitZ(await git(['ls-tree', '-r', '-z', base], options));
  const read = ({ id }: RuleFile): Promise<Buffer> => git(['cat-file', 'blob', id], options);
  const gaps: Gap[] = [];

  const reviewers: PlacedReviewer[] = [];
  for (const [file, own] of nearest(filesMatching(entries, REVIEWER_FILE), changes)) {
    try {
      if (reviewers.length >= MOST.reviewers) {
        throw new Error(`At most ${MOST.reviewers} project reviewers can apply to one change.`);
      }
      if (file.isLink) throw new Error('It is a link. Put the file itself there.');
      const bytes = await read(file);
      if (bytes.length > MOST.reviewerBytes) {
        throw new Error(`It has ${bytes.length} bytes; the limit is ${MOST.reviewerBytes}.`);
      }
      const reviewer = parseProjectReviewer(file.stem, bytes, hosts);
      reviewers.push({ ...reviewer, folder: file.folder, changes: own });
    } catch (error) {
      gaps.push(gap(file.path, `This project reviewer did not run: ${messageOf(error)}`));
    }
  }

  const folders = new Set(['', ...changes.flatMap(pathsOf).flatMap(foldersAbove)]);
  const applying = filesMatching(entries, INSTRUCTION_FILE)
    .filter(({ folder, isLink }) => folders.has(folder) && !isLink)
    .sort((a, b) => a.folder.length - b.folder.length);
  const instructions: { path: string; text: string }[] = [];
  let room: number = MOST.instructionBytes;
  // CLAUDE.md is often a copy of AGENTS.md.
  for (const [file] of Map.groupBy(applying, ({ folder, id }) => folder + id).values()) {
    if (!file) continue;
    const bytes = await read(file);
    if (bytes.length > room) {
      const limit = `instructions are limited to ${MOST.instructionBytes} bytes in all`;
      gaps.push(gap(file.path, `No reviewer was given this file: ${limit}.`));
    } else {
      room -= bytes.length;
      instructions.push({ path: file.path, text: new TextDecoder().decode(bytes) });
    }
  }
  return { reviewers, instructions, gaps };
}
