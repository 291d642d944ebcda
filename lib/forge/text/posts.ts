/** The texts that the bot posts. */

import type { Proof } from '../../contract/vocabulary.ts';
import { testEvidenceOf } from '../../core/model/evidence.ts';
import { commandsMet, proofOf } from '../../core/model/gates.ts';
import { resultAttemptOf, resultOf } from '../../core/model/result.ts';
import type { Task } from '../../core/model/task.ts';
import { head, lines } from '../../core/text/excerpt.ts';
import { hasOpenPoints, openPointsOf, verification } from '../../core/text/results.ts';
import { describeTests } from '../../core/text/tests.ts';
import { FORGE_LIMITS } from '../limits.ts';
import { type ForgeJob, type Outgoing, WORK_KINDS, type WorkKind } from '../records.ts';
import { type Progress, type Step, withoutSecrets } from '../steps/context.ts';
import { digestOf, writeMark } from './marks.ts';

const PROOFS: Readonly<Record<Proof, string>> = {
  proven: 'the checks pass with the change, and fail without it',
  unproven: 'the checks pass, but nothing shows that they need the change',
  tests_changed: 'the checks pass only because existing tests were edited or removed',
  unchanged: 'no file changed',
  unverified: 'no check ran. Set `checks` in `.dsh/sisyphus/settings.yaml`',
};

export const paragraphs = (...parts: readonly (string | false | undefined)[]): string =>
  parts.filter(Boolean).join('\n\n');

/** A Markdown code fence that is longer than any within the text, so the text cannot close it. */
export const fenceFor = (text: string): string =>
  '`'.repeat((text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 2) + 1);

/** Text that must show exactly as it is. */
export const fenced = (text: string): string => lines(fenceFor(text), text.trim(), fenceFor(text));

const CODE = /(^```[^`\n]*\n[\s\S]*?^```$|(?<![`\\])`[^`\n]+`(?!`))/m;
const CLOSING =
  /\b(clos(?:e[sd]?|ing)|fix(?:e[sd])?|resolve[sd]?|reopen(?:s|ed)?)(?=:?\s+\S*(?:[#!]|\/issues\/|GH-)\d)/gi;

/** Plain text, such as a title or a commit's subject, which must not ping anyone or close an issue. */
export const disarmed = (text: string): string =>
  text.replace(/(?<!\w)@(?=\w)/g, '@\u2060').replace(CLOSING, '$1 (see)');

/** An agent's Markdown, which must not ping anyone, close an issue, hide text or load an image. */
export function inert(markdown: string): string {
  const defuse = (prose: string): string =>
    disarmed(prose.replace(/\\?</g, '&lt;').replaceAll('![', '!\\['));
  return markdown
    .split(CODE)
    .map((part, index) => (index % 2 ? part : defuse(part)))
    .join('');
}

/** Without secrets and this machine's paths, and within what a forge takes. */
export function postable({ settings, job, app }: Step, text: string): string {
  const relative = job.work ? text.replaceAll(job.work.workspace, '.') : text;
  const plain = withoutSecrets(settings, relative.replaceAll(app.dataDirectory, '…'));
  return head(plain, FORGE_LIMITS.posted);
}

const kindOf = ({ work, event }: ForgeJob): WorkKind =>
  work?.kind ?? WORK_KINDS.find((kind) => kind === event.kind) ?? 'mentioned';

export function marked(step: Step, what: string, text: string): { mark: string; body: string } {
  const mark = writeMark({ kind: kindOf(step.job), event: digestOf(step.job.event), what });
  return { mark, body: postable(step, text) };
}

export const commentOn = (step: Step, what: string, text: string): Outgoing => ({
  kind: 'comment',
  ...marked(step, what, text),
});

export function failure(step: Step, reason: string): Progress {
  const text = paragraphs('I could not finish this.', fenced(head(reason, FORGE_LIMITS.text)));
  return { state: 'over', outcome: 'failed', reason, outbox: [commentOn(step, 'end', text)] };
}

/** The reports of the tasks that no other builds on. */
export function answerOf(tasks: readonly Task[]): string {
  const last = tasks.filter(({ id }) => !tasks.some(({ after }) => after.includes(id)));
  return head(paragraphs(...last.map((task) => inert(resultOf(task)))), FORGE_LIMITS.text);
}

const writersAmong = (tasks: readonly Task[]): Task[] =>
  tasks.filter(({ access, fanOut }) => access === 'write' && !fanOut);

/** For a commit that holds the work of all these tasks. */
export const proofTrailers = (tasks: readonly Task[]): string =>
  lines(...new Set(writersAmong(tasks).map((task) => `Proof: ${proofOf(task) ?? 'unverified'}`)));

/** The facts come first, so that nothing in a report can hide them. */
export function accountOf(tasks: readonly Task[], finalCheck?: string): string {
  const writers = writersAmong(tasks);
  const checks = new Set(writers.flatMap((task) => commandsMet(task, resultAttemptOf(task))));
  if (finalCheck) checks.add(finalCheck);
  const proofs = writers.map((task) => {
    const proof = proofOf(task) ?? 'unverified';
    const evidence = describeTests(testEvidenceOf(task));
    return lines(
      `- \`${task.id}\`: **${proof}**, ${PROOFS[proof]}. Gates: ${verification(task)}.`,
      evidence && fenced(evidence).replace(/^/gm, '  '),
    );
  });
  const points = writers.map(resultOf).filter(hasOpenPoints).map(openPointsOf);
  return paragraphs(
    '### Checks',
    checks.size > 0 ? fenced(lines(...checks)) : 'None.',
    '### Proof',
    lines(...proofs),
    '### Open points',
    points.length > 0 ? fenced(paragraphs(...points)) : 'The report names none.',
    '### Report',
    answerOf(tasks),
  );
}
