/**
 * Makes a command fail where bash would drop a failure: in `npm test | tail`, in `npm test; echo done`,
 * and on an early line of a script.
 *
 * `pipefail` and `set -e` would change which branches are taken, and so could turn a failure into a pass
 * or skip a clean-up. Here the command runs as written, in a bash of its own, and signals each dropped
 * failure to the bash around it. That one fails in the end, if the command did not.
 */

import type { Pipeline, Span, Statement } from './shell-syntax.ts';
import { statementsOf } from './shell-syntax.ts';

/** So that `yes | head -1` ends. A producer that is cut off beyond this has not failed. */
const MOST_DRAINED_BYTES = 64 * 2 ** 20;
const SIGPIPE_STATUS = 141;

/** Each keeps `$?`. They go on the command's first line, so that its line numbers stay. */
const FUNCTIONS = [
  '__note() { case $1 in 0) ;; 126|127) kill -USR2 $PPID;; 124|130|137|143) kill -ALRM $PPID;; *) kill -USR1 $PPID;; esac; return $1; }',
  `__piped() { local all=("$?" "\${PIPESTATUS[@]}") s; ((all)) && return $all; for s in "\${all[@]}"; do ((s == ${SIGPIPE_STATUS})) || __note $s || :; done; }`,
  `__drain() { local s=$?; command -p head -c ${MOST_DRAINED_BYTES} >/dev/null; return $s; }`,
].join('; ');

/** A signal carries no number, so there is one each for: failed, did not start, and was cut off. */
const TRAPS = 'trap __hidden=1 USR1; trap __hidden=127 USR2; trap __hidden=124 ALRM';

const EXPLANATION =
  'A command failed before a pipe or a later command, which fails the whole. Where a failure is expected, write { command || true; }';

/** Such a producer is meant to be cut off, and would otherwise run until the time-out. */
const FOLLOWS_LOG = /\b(tail|logs|journalctl)\b[^|]*\s(-\w*[fF]|--follow)/;
const ONLY_PRINTS = /^(echo|printf)(\s|$)/;
const ONLY_TIDIES = /^(echo|printf|cat|head|tail|kill|pkill|wait)(\s|$)/;

/** Text to put in at an offset. Those at one offset go in the order of their list. */
type Insertion = readonly [at: number, text: string];

const textOf = (script: string, { start, end }: Span): string => script.slice(start, end);

const excuses = (script: string, pipeline: Pipeline): boolean =>
  pipeline.operator === '||' && /^(true|:)$/.test(textOf(script, pipeline));

const followedBy = (call: string, { start, end }: Span, inner: Insertion[]): Insertion[] => [
  [start, '{ '],
  ...inner,
  [end, `; ${call}; }`],
];

/** `head` and `grep -q` stop reading early, which would end the producer before its verdict. So they drain. */
function inPipeline(script: string, pipeline: Pipeline): Insertion[] {
  const { commands, isNegated } = pipeline;
  if (isNegated) return [];
  const isWatched = commands.length > 1 && !FOLLOWS_LOG.test(textOf(script, pipeline));
  const inner = commands.flatMap((command, index) => {
    const body = inPipes(script, command.body);
    return isWatched && index > 0 ? followedBy('__drain', command, body) : body;
  });
  return isWatched ? followedBy('__piped', pipeline, inner) : inner;
}

/** What runs in the background, or before `|| true`, may fail. */
function inPipes(script: string, statements: readonly Statement[]): Insertion[] {
  const lastExcuse = (pipelines: readonly Pipeline[]): number =>
    pipelines.findLastIndex((pipeline) => excuses(script, pipeline));
  return statements
    .filter(({ isBackground }) => !isBackground)
    .flatMap(({ pipelines }) => pipelines.slice(lastExcuse(pipelines) + 1))
    .flatMap((pipeline) => inPipeline(script, pipeline));
}

/** The statement that gives the verdict, if others follow it that only print or end a server. */
function beforeTidying(script: string, statements: readonly Statement[]): Statement | undefined {
  const tidies = ({ pipelines }: Statement): boolean =>
    pipelines.every(
      (pipeline) =>
        excuses(script, pipeline) ||
        pipeline.commands.every((command) => ONLY_TIDIES.test(textOf(script, command))),
    );
  const last = statements.findLast((statement) => !tidies(statement));
  return last === statements.at(-1) || last?.isBackground ? undefined : last;
}

/** The end of `tests && echo PASS || echo FAIL`, which turns the verdict into a word. */
function printedFailure(script: string, statements: readonly Statement[]): Pipeline | undefined {
  const last = statements.at(-1);
  if (!last || last.isBackground || /\b(exit|false)\b/.test(textOf(script, last))) return undefined;
  const end = last.pipelines.at(-1);
  return end?.operator === '||' && ONLY_PRINTS.test(textOf(script, end)) ? end : undefined;
}

/** Whether the script looks at exit codes itself, and not only to print them. */
const handlesFailures = (script: string): boolean =>
  /\$\?|\bset \+\w*e/.test(script.replace(/\b(echo|printf)\b[^\n;&|]*/g, ''));

const spansLines = (script: string, statements: readonly Statement[]): boolean =>
  statements.some(
    ({ end, pipelines }, index) =>
      script.slice(end, statements[index + 1]?.start ?? end).includes('\n') ||
      pipelines.some(({ commands }) => commands.some(({ body }) => spansLines(script, body))),
  );

const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

/** For bash. A command that can hide no failure comes back as it is. */
export function exposingFailures(script: string): string {
  const statements = statementsOf(script) ?? [];
  const insertions = /PIPESTATUS|pipefail/.test(script) ? [] : inPipes(script, statements);
  const isCareless = !handlesFailures(script);
  const verdict = isCareless && beforeTidying(script, statements);
  // Before `&&`, a failure does not end a script that has `set -e`.
  if (verdict) insertions.push([verdict.end, '; __note $? && :']);
  const printed = isCareless && printedFailure(script, statements);
  if (printed) {
    insertions.unshift([printed.start, '{ __note $? && :; ']);
    insertions.push([printed.end, '; }']);
  }
  const trap = isCareless && spansLines(script, statements) ? `trap '__note $?' ERR; ` : '';
  if (insertions.length === 0 && !trap) return script;
  const watched = insertions
    .toSorted(([one], [other]) => one - other)
    .reduceRight((text, [at, added]) => text.slice(0, at) + added + text.slice(at), script);
  return [
    `__hidden=; ${TRAPS}`,
    `bash -c ${quoted(`${FUNCTIONS}; ${trap}${watched}`)} || exit`,
    `[ -z "$__hidden" ] || { echo ${quoted(EXPLANATION)} >&2; exit $__hidden; }`,
  ].join('; ');
}
