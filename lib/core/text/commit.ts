/** A task's commit message, in the style of the repository's own. */

import { SHOWN } from '../limits.ts';
import { testEvidenceOf } from '../model/evidence.ts';
import { proofOf } from '../model/gates.ts';
import { filesOf, resultOf } from '../model/result.ts';
import type { Task } from '../model/task.ts';
import { head, lines } from './excerpt.ts';
import { verification } from './results.ts';
import { describeTests } from './tests.ts';

/** The last is the longest line that commitlint allows by default. */
const WIDTH = { subject: 72, body: 72, trailer: 99 };
const CONVENTIONAL =
  /^(feat|fix|docs|style|refactor|perf|test|build|ci|chore|revert)(\([^)]*\))?!?: +/;
const AREA = /^[\w./-]+: +/;
const OWN_SUBJECT = /^\W*subject\W*: *\W?(.+?)[`*"]*$/im;

const TYPES: readonly (readonly [string, RegExp])[] = [
  ['fix', /\b(fix|bug|repair|mend|crash|correct)|修复/i],
  ['refactor', /\b(refactor|rename|extract|simplify|move)|重构/i],
  ['chore', /\b(bump|upgrade)/i],
];

function typeOf(title: string, files: readonly string[]): string {
  if (files.every((file) => /\.(md|rst|adoc)$|^docs?\//i.test(file))) return 'docs';
  if (files.every((file) => /(^|[/._])(tests?|spec)[/._]/i.test(file))) return 'test';
  return TYPES.find(([, words]) => words.test(title))?.[0] ?? 'feat';
}

/** The first sentence of the brief, without a heading or a label before it. */
function titleOf(prompt: string): string {
  const plain = prompt
    .split('\n')
    .map((line) => line.replace(/^[\s#*>-]*((goal|task)\b\W*(:|$))?[\s*]*/i, ''));
  const [sentence = ''] = (plain.find(Boolean) ?? '').split(
    /(?<!\b(?:e\.g|i\.e|vs|etc))[.!?](?:\s|$)|[。！？]/,
  );
  return sentence.replace(/\s+/g, ' ').replace(/[\s:.]+$/, '');
}

function cutAtWord(text: string, most: number): string {
  if (text.length <= most) return text;
  const end = text.lastIndexOf(' ', most);
  return (end > most / 2 ? text.slice(0, end) : text.slice(0, most).toWellFormed()).replace(
    /([\s,;:]+(a|an|the|and|or|to|of|in|for|with|so|that))*[\s,;:]*$/,
    '',
  );
}

/** `recent` are the subjects of the repository's latest commits. What most of them do is its style. */
export function subjectFor(
  prompt: string,
  files: readonly string[],
  recent: readonly string[],
): string {
  const most = (isSo: (subject: string) => boolean): boolean =>
    recent.filter(isSo).length * 2 > recent.length;
  const title = titleOf(prompt);
  if (CONVENTIONAL.test(title)) return cutAtWord(title, WIDTH.subject);
  const [folder = '', name] = files[0]?.split('/') ?? [];
  const area = most((each) => AREA.test(each))
    ? `${name ? folder : folder.replace(/(?<=.)\..*/, '')}: `
    : '';
  const prefix = most((each) => CONVENTIONAL.test(each)) ? `${typeOf(title, files)}: ` : area;
  const isLower = most((each) => /^\p{Ll}/u.test(each.replace(CONVENTIONAL, '').replace(AREA, '')));
  // A name from the code keeps its case.
  const cased = title.replace(/^\p{L}(?=\p{Ll}+( |$))/u, (first) =>
    isLower ? first.toLowerCase() : first.toUpperCase(),
  );
  return cutAtWord(prefix + cased, WIDTH.subject);
}

const wrapped = (text: string): string =>
  text.replace(
    new RegExp(`(?=.{${WIDTH.body + 1}})(.{1,${WIDTH.body}}\\S)(?<=\\S) +`, 'g'),
    '$1\n',
  );

/** The subject and the body. A writer names the subject itself once a hook has refused ours. */
export function describeCommit(task: Task, recent: readonly string[]): string {
  if (task.merges) return task.prompt;
  const report = resultOf(task).trim();
  const wasRefused = task.attempts.some(({ stages }) =>
    stages.some(({ evidence }) => 'hook' in evidence && evidence.hook === 'commit-msg'),
  );
  const own = wasRefused ? OWN_SUBJECT.exec(report) : null;
  const subject =
    own?.[1]?.slice(0, WIDTH.trailer) ??
    subjectFor(task.prompt, filesOf(task.attempts, 'files'), recent);
  const body = wrapped(head(report.replace(own?.[0] ?? '', '').trim(), SHOWN.resultToParent));
  return [subject || task.id, body].filter(Boolean).join('\n\n').replaceAll('\0', '');
}

/** For a task that is done. Trailers that a hook has added stay in the last paragraph, where tools look for them. */
function withTrailers(task: Task, message: string, hookAdded = ''): string {
  const gates = verification(task);
  const evidence = describeTests(testEvidenceOf(task)).split('\n').filter(Boolean);
  const trailers = lines(
    `Task: ${task.id}`,
    gates && `Gates: ${gates}`,
    `Proof: ${proofOf(task)}`,
    ...evidence.map((line) => head(`Tests: ${line}`, WIDTH.trailer)),
    hookAdded,
  );
  return `${message}\n\n${trailers}`.replaceAll('\0', '');
}

/** `hooked` is the message as the repository's hook has left it. */
export function commitMessage(task: Task, recent: readonly string[], hooked?: string): string {
  const own = describeCommit(task, recent);
  if (hooked === undefined) return withTrailers(task, own);
  const added = hooked.startsWith(own) ? hooked.slice(own.length).trim() : undefined;
  return added === undefined ? withTrailers(task, hooked.trim()) : withTrailers(task, own, added);
}
