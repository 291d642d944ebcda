/** Everything that code gathers about a target. The same target always gives the same material. */

import { unacceptedSpans } from '../../core/model/result.ts';
import type { Task } from '../../core/model/task.ts';
import { changesOf, toWorkspace } from '../../git/changes.ts';
import { changesBetween, type FileChange } from '../../git/diff.ts';
import { gitText } from '../../git/run.ts';
import { type Shadow, SUBMODULE } from '../../git/snapshots/shadow.ts';
import { pathsFrom } from '../../git/trees.ts';
import { readable } from '../../system/entries.ts';
import { opaqueAmong } from '../reading-order.ts';
import type { BuiltIns } from './definitions.ts';
import { NO_RULES, type ProjectRules, readProjectRules } from './project-rules.ts';
import { type Division, divide } from './shares.ts';
import { type TaggedChange, tagChanges } from './tags.ts';
import type { Target } from './target.ts';

interface Subject {
  readonly target: Target;
  readonly requirements?: string;
  /** The caller's tags. */
  readonly tags: readonly string[];
  readonly workspace: string;
  /** The task under review, if the review is its gate. */
  readonly author?: Task;
}

export interface Material extends Subject, Division {
  readonly builtIns: BuiltIns;
  readonly changes: readonly TaggedChange[];
  readonly rules: ProjectRules;
  /** The messages of the commits under review, newest first. */
  readonly log: string;
  /** A commit holds only their ids. */
  readonly submodules: readonly string[];
  /** For a task's gate: the files whose change no share holds in full, from the workspace. */
  readonly unseen: readonly string[];
}

export const MOST_COMMITS = 50;

async function logOf(shadow: Shadow, { base, head }: Target): Promise<string> {
  if (!base || !head) return '';
  const format = ['--no-show-signature', '--format=%h %B', `--max-count=${MOST_COMMITS}`];
  return gitText(['log', ...format, `${base}..${head}`, '--'], shadow.options);
}

async function submodulesOf(shadow: Shadow, { range }: Target): Promise<string[]> {
  const folders = range ? await pathsFrom(['ls-tree', '-rdz', range[1]], shadow.options) : [];
  return folders
    .filter((entry) => entry.startsWith(SUBMODULE))
    .map((entry) => readable(entry.slice(entry.indexOf('\t') + 1)));
}

async function changesUnderReview(
  shadow: Shadow | undefined,
  { target: { range }, author, workspace }: Subject,
): Promise<FileChange[]> {
  if (!shadow || !range) return [];
  return author
    ? changesOf(shadow, workspace, unacceptedSpans(author, range[1]))
    : changesBetween(shadow.options, range);
}

export async function gather(
  shadow: Shadow | undefined,
  subject: Subject,
  builtIns: BuiltIns,
): Promise<Material> {
  const { target } = subject;
  const { base } = target;
  const changes = await tagChanges(await changesUnderReview(shadow, subject));
  const builtInNames = builtIns.reviewers.map(({ name }) => name);
  const [rules, log, submodules] = await Promise.all([
    shadow && base ? readProjectRules(shadow.options, base, changes, builtInNames) : NO_RULES,
    shadow ? logOf(shadow, target) : '',
    shadow && !subject.author ? submodulesOf(shadow, target) : [],
  ]);
  const division = divide(changes);
  const hidden = new Set([...division.left, ...division.summarised, ...opaqueAmong(changes)]);
  const unseen =
    shadow && subject.author ? toWorkspace(shadow, subject.workspace, [...hidden]) : [];
  return { ...subject, ...division, builtIns, changes, rules, log, submodules, unseen };
}
