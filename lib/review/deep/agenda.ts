/** Decides from the material who reviews, and states what they will and will not cover. */

import { listed } from '../../core/text/excerpt.ts';
import { MOST_TEXT_MB } from '../../git/diff.ts';
import { opaqueAmong } from '../reading-order.ts';
import { gap } from './findings.ts';
import type { Material } from './material.ts';
import type { Agenda } from './memo.ts';
import { type Assignment, route } from './routing.ts';
import { SHARE } from './shares.ts';

const NO_REQUIREMENTS = 'No requirements were given, so conformance to them was not checked.';

/** One NUL byte makes git call a file binary, which must not get source code past a review. */
const TEXT_FILE =
  /\.([cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|cs|[ch](pp)?|php|sh|ps1|sql|html?|css|md|json|ya?ml|toml)$/i;
const NOT_TEXT = `This source file is binary to git or over ${MOST_TEXT_MB} MB, so its change was not shown.`;

/** With no diff to tag, a task's claims are still checked against the files. */
function generalTags({ tags, requirements, changes }: Material): string[] {
  const general = changes.length === 0 ? [...tags, 'correctness'] : [...tags];
  const others = general.filter((tag) => tag !== 'requirements');
  return requirements ? [...others, 'requirements'] : others;
}

function describeDiff({ target, changes, author, left, shares }: Material): string {
  if (author?.access === 'read') return 'The task was read-only, so its report was reviewed.';
  if (!target.range) return 'No diff was recorded, so the workspace was reviewed as it is.';
  const since = author ? 'by the task' : `since the merge base ${target.range[0].slice(0, 12)}`;
  const shown = left.length > 0 ? `, ${left.length} of them not shown in full` : '';
  const divided = shares.length > 1 ? `, divided into ${shares.length} shares` : '';
  return `${changes.length} file(s) changed ${since}${shown}${divided}.`;
}

function coverageOf(material: Material, allowsShell: boolean): string[] {
  const { changes, summarised, builtIns, rules } = material;
  const known = new Set([
    ...builtIns.reviewers.flatMap(({ name, tags }) => [name, ...tags]),
    ...rules.reviewers.map(({ trigger }) => trigger.slice('tag:'.length)),
  ]);
  const lists = {
    [`Binary or over ${MOST_TEXT_MB} MB, so not read`]: changes
      .filter(({ isBinary }) => isBinary)
      .map(({ path }) => path),
    'Long lock files, offered but not shown': summarised,
    'Submodules, so not read; review each from its own folder': material.submodules,
    'Untracked repositories, so not read': material.target.nested ?? [],
    'Tags that no reviewer has': material.tags.filter((tag) => !known.has(tag)),
  };
  return [
    describeDiff(material),
    ...Object.entries(lists).flatMap(([label, items]) =>
      items.length > 0 ? `${label}: ${listed(items)}.` : [],
    ),
    ...(allowsShell ? [] : ['Reviewers had no shell, so nothing was run.']),
  ];
}

export interface Convened {
  readonly agenda: Agenda;
  readonly assignments: readonly Assignment[];
}

export function drawUpAgenda(material: Material, allowsShell: boolean): Convened {
  const { shares, left, changes, rules, requirements, builtIns } = material;
  const general = generalTags(material);
  const assignments = route({
    shares,
    allowsShell,
    tags: general,
    builtIns: builtIns.reviewers,
    project: rules.reviewers,
  });
  const tooLong =
    `The diff is over the limit of ${SHARE.most} shares of ${SHARE.characters} characters, so ` +
    `${left.length} file(s) were not reviewed in full. Review the change in smaller ranges.`;
  const agenda = {
    tags: [...new Set([...general, ...changes.flatMap(({ tags }) => tags)])].sort(),
    seats: assignments.map(({ setup: _, ...seat }) => seat),
    coverage: coverageOf(material, allowsShell),
    unseen: material.unseen,
    gaps: [
      ...(requirements ? [] : [gap('requirements', NO_REQUIREMENTS)]),
      ...(left.length > 0 ? [gap(listed(left), tooLong)] : []),
      ...opaqueAmong(changes)
        .filter((path) => TEXT_FILE.test(path))
        .map((path) => gap(path, NOT_TEXT)),
      ...rules.gaps,
    ],
  };
  return { agenda, assignments };
}
