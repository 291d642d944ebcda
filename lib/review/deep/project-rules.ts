/** What a project asks of reviews. Read from the base commit, which the change cannot have edited. */

import { keyOf } from '../../contract/vocabulary.ts';
import { messageOf } from '../../core/refusal.ts';
import { pathsOf } from '../../git/diff.ts';
import { type GitOptions, git, gitText, splitZ } from '../../git/run.ts';
import { foldersAbove } from '../../git/snapshots/shadow.ts';
import { LINK } from '../../git/trees.ts';
import { type ProjectReviewer, parseProjectReviewer } from './definitions.ts';
import { type Gap, gap } from './findings.ts';
import type { TaggedChange } from './tags.ts';

const MOST = { reviewers: 30, reviewerBytes: 32_000, instructionBytes: 64_000 } as const;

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

const REVIEWER_FILE = /^(.*\/|)docs\/rules\/review\/(?!readme\.md|\.)([^/]+)\.md(?:\.txt)?$/is;
const INSTRUCTION_FILE = /^(.*\/|)(AGENTS|CLAUDE)\.md$/is;

const isMisnamed = ({ path }: RuleFile): boolean => /\.txt$/i.test(path);

function filesMatching(entries: readonly string[], pattern: RegExp): RuleFile[] {
  return entries.flatMap((entry) => {
    const path = entry.slice(entry.indexOf('\t') + 1);
    const [, folder, stem] = pattern.exec(path) ?? [];
    const [mode, type, id = ''] = entry.split(/\s/, 3);
    if (folder === undefined || stem === undefined || type !== 'blob') return [];
    return [{ path, id, folder, stem, isLink: mode === LINK }];
  });
}

/**
 * For each changed path, the nearest reviewer file of each name applies, even an invalid one. Those at
 * the repository's root also apply when there is no diff.
 */
function nearest(
  files: readonly RuleFile[],
  changes: readonly TaggedChange[],
): Map<RuleFile, TaggedChange[]> {
  const byFolder = Map.groupBy(
    // The last of a name wins, and `money.md` must win over a `money.md.txt` beside it.
    files.toSorted((a, b) => Number(isMisnamed(b)) - Number(isMisnamed(a))),
    ({ folder }) => folder,
  );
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

/** The file that a link leads to, if the same commit holds it. */
async function follow(
  options: GitOptions,
  base: string,
  path: string,
): Promise<string | undefined> {
  const input = Buffer.from(`${base}:${path}\n`);
  const answer = await gitText(['cat-file', '--batch-check', '--follow-symlinks'], {
    ...options,
    input,
  });
  return /^([0-9a-f]+) blob /.exec(answer)?.[1];
}

async function readInstructions(
  options: GitOptions,
  base: string,
  entries: readonly string[],
  changes: readonly TaggedChange[],
): Promise<Omit<ProjectRules, 'reviewers'>> {
  const folders = new Set(['', ...changes.flatMap(pathsOf).flatMap(foldersAbove)]);
  const applying = filesMatching(entries, INSTRUCTION_FILE)
    .filter(({ folder }) => folders.has(folder))
    .sort((a, b) => a.folder.length - b.folder.length);
  const instructions: { path: string; text: string }[] = [];
  const gaps: Gap[] = [];
  const skip = (path: string, why: string): void => {
    gaps.push(gap(path, `No reviewer was given this file: ${why}.`));
  };
  const seen = new Set<string>();
  let room: number = MOST.instructionBytes;
  for (const { path, folder, isLink, id: own } of applying) {
    const id = isLink ? await follow(options, base, path) : own;
    if (!id) skip(path, 'it links to no file in the repository');
    // CLAUDE.md is often a copy of AGENTS.md, or a link to it.
    if (!id || seen.has(folder + id)) continue;
    seen.add(folder + id);
    const bytes = await git(['cat-file', 'blob', id], options);
    if (bytes.length > room) {
      skip(path, `instructions are limited to ${MOST.instructionBytes} bytes in all`);
    } else {
      room -= bytes.length;
      instructions.push({ path, text: new TextDecoder().decode(bytes) });
    }
  }
  return { instructions, gaps };
}

export async function readProjectRules(
  options: GitOptions,
  base: string,
  changes: readonly TaggedChange[],
  builtInNames: readonly string[],
): Promise<ProjectRules> {
  const entries = splitZ(await git(['ls-tree', '-r', '-z', base], options));
  const gaps: Gap[] = [];

  const reviewers: PlacedReviewer[] = [];
  for (const [file, own] of nearest(filesMatching(entries, REVIEWER_FILE), changes)) {
    try {
      if (reviewers.length >= MOST.reviewers) {
        throw new Error(`at most ${MOST.reviewers} project reviewers can apply to one change`);
      }
      if (file.isLink) throw new Error('it is a link, and must be the file itself');
      if (isMisnamed(file)) throw new Error(`rename it to ${file.stem}.md`);
      const bytes = await git(['cat-file', 'blob', file.id], options);
      if (bytes.length > MOST.reviewerBytes) {
        throw new Error(`it has ${bytes.length} bytes, and the limit is ${MOST.reviewerBytes}`);
      }
      const reviewer = parseProjectReviewer(file.stem, bytes, builtInNames);
      reviewers.push({ ...reviewer, folder: file.folder, changes: own });
    } catch (error) {
      gaps.push(
        gap(
          file.path,
          `This project reviewer did not run: ${messageOf(error)}. Correct that on the base branch.`,
        ),
      );
    }
  }

  const { instructions, gaps: unread } = await readInstructions(options, base, entries, changes);
  return { reviewers, instructions, gaps: [...gaps, ...unread] };
}
