/**
 * Makes a command fail where bash would drop a failure that nothing looks at: in `npm test | tail`, in
 * `npm test; npm run lint`, and in `npm test || echo failed`.
 *
 * `pipefail` and `set -e` would change which branches are taken, and so could turn a failure into a pass
 * or skip a clean-up. Here the command runs as written, in a bash of its own, and signals each dropped
 * failure to the bash around it. That one fails in the end, if the command did not.
 */

import {
  type Pipeline,
  type ShellCommand,
  type Span,
  type Statement,
  statementsOf,
} from './shell-syntax.ts';

/** How much output is read after its reader has stopped, so that `yes | head -1` ends. A producer that is cut off beyond this has not failed. */
const MOST_DRAINED_BYTES = 64 * 2 ** 20;
const SIGPIPE_STATUS = 141;

/** Each keeps `$?`. They go on the command's first line, so that its line numbers stay. */
const FUNCTIONS = [
  '__note() { case $1 in 0) ;; 126|127) kill -USR2 $PPID;; 124|130|137|143) kill -ALRM $PPID;; *) kill -USR1 $PPID;; esac; return $1; }',
  `__piped() { local all=("$?" "\${PIPESTATUS[@]}") s; ((all)) && return $all; for s in "\${all[@]}"; do ((s == ${SIGPIPE_STATUS})) || __note $s || :; done; }`,
  `__drain() { local s=$?; command -p head -c ${MOST_DRAINED_BYTES} >/dev/null; return $s; }`,
  // A clean-up may find nothing to do, and a count may be 0.
  `__failed() { case $2 in kill\\ *|pkill\\ *|rm\\ *|mkdir\\ *|*=*'$(grep -c'*) ;; wait*) (($1 > 128)) || __note $1;; *) __note $1;; esac; }`,
].join('; ');
const ON_ERROR = `trap '__failed $? "$BASH_COMMAND"' ERR; `;
/** Before `&&`, a failure does not end a script that has `set -e`. */
const NOTE = '__note $? && :';

/** A signal carries no number, so there is one each for: failed, did not start, and was cut off. */
const TRAPS = 'trap __hidden=1 USR1; trap __hidden=127 USR2; trap __hidden=124 ALRM';

const EXPLANATION =
  'A command failed before a pipe or a later command, which fails the whole. Where a failure is expected, write { command || true; }';

/** Such a producer is meant to be cut off, and would otherwise run until the time-out. */
const FOLLOWS_LOG = /\b(tail|logs|journalctl)\b[^|]*\s(-\w*[fF]|--follow)/;
const COUNTS_MATCHES = /^grep\s+-\w*c|^grep\s[^|]*\|\s*wc\b/;
const ONLY_PRINTS = /^(echo|printf)(\s|$)/;
const ONLY_TIDIES = /^(echo|printf|cat|head|tail|kill|pkill|wait|sleep|rm)(\s|$)/;
/** A list that is an `if` in short, as `[ -f .env ] && . .env` and `curl "$url" && break` are. */
const BRANCHES = /^(\[\[?|test|command -v|which|type)\s|\b(exit|break|continue|return|false)\b/;
const DEFINES_FUNCTION = /^(function\s|[\w:.-]+\s*\(\s*\))/;
const CAPTURES = /^(\w+="?\$\()(.*)\)"?$/s;
const STARTS_SHELL = /^((?:timeout\s+\S+\s+)?(?:ba)?sh\s+-\w*c\s+)(?:'([^']*)'|"([^"$`\\]*)")$/;

/** Text to put in at an offset. Those at one offset go in the order of their list. */
type Insertion = readonly [at: number, text: string];

const textOf = (script: string, { start, end }: Span): string => script.slice(start, end);

const quoted = (text: string): string => `'${text.replaceAll("'", "'\\''")}'`;

const excuses = (script: string, pipeline: Pipeline): boolean =>
  pipeline.operator === '||' && /^(true|:)$/.test(textOf(script, pipeline));

const followedBy = (call: string, { start, end }: Span, inner: Insertion[]): Insertion[] => [
  [start, '{ '],
  ...inner,
  [end, `; ${call}; }`],
];

/** The pipes within a compound command, or within `output=$(…)`. */
function inCommand(script: string, command: ShellCommand): Insertion[] {
  const [, opening, inner] = CAPTURES.exec(textOf(script, command)) ?? [];
  if (!opening || !inner) return inPipes(script, command.body);
  const offset = command.start + opening.length;
  return inPipes(inner, statementsOf(inner) ?? []).map(([at, text]) => [offset + at, text]);
}

/** `head` and `grep -q` stop reading early, which would end the producer before its verdict. So they drain. */
function inPipeline(script: string, pipeline: Pipeline): Insertion[] {
  const { commands, isNegated } = pipeline;
  if (isNegated) return [];
  const text = textOf(script, pipeline);
  const isWatched = commands.length > 1 && !FOLLOWS_LOG.test(text) && !COUNTS_MATCHES.test(text);
  const inner = commands.flatMap((command, index) => {
    const body = inCommand(script, command);
    return isWatched && index > 0 ? followedBy('__drain', command, body) : body;
  });
  return isWatched ? followedBy('__piped', pipeline, inner) : inner;
}

/** A job in the background may fail, unless the script waits for all of them to end by themselves. */
const awaitsJobs = (script: string): boolean =>
  /\bwait\s*($|[;&)\n])/.test(script) && !/kill\b/.test(script);

/** What comes before `|| true` may fail. */
function inPipes(script: string, statements: readonly Statement[]): Insertion[] {
  return statements.flatMap((statement) => {
    const { pipelines, isBackground } = statement;
    const inner = pipelines
      .slice(pipelines.findLastIndex((pipeline) => excuses(script, pipeline)) + 1)
      .flatMap((pipeline) => inPipeline(script, pipeline));
    if (!isBackground) return inner;
    return awaitsJobs(script) ? followedBy('__note $?', statement, inner) : [];
  });
}

/** The bodies of a statement's compound commands, but for those whose failure it looks at. */
const bodiesOf = ({ pipelines, isBackground }: Statement): ShellCommand[] =>
  pipelines
    .slice(
      Math.max(
        pipelines.findLastIndex(({ operator }) => operator === '||'),
        0,
      ),
    )
    .flatMap(({ commands, isNegated }) => (isNegated || isBackground ? [] : commands))
    .filter(({ body }) => body.length > 0);

/** Neither a subshell nor a function inherits the trap. `set -E` would set it within `$(…)` too. */
const trapsIn = (statements: readonly Statement[]): Insertion[] =>
  statements
    .flatMap(bodiesOf)
    .flatMap(({ body }): Insertion[] => [[body[0]?.start ?? 0, ON_ERROR], ...trapsIn(body)]);

/** The trap misses a failure before `&&`. A function may be called as a condition, and is left alone. */
const listsIn = (script: string, statements: readonly Statement[]): Statement[] =>
  statements.flatMap((statement) => {
    const { pipelines, isBackground } = statement;
    const isList = pipelines.at(-1)?.operator === '&&' && !isBackground;
    const inner = bodiesOf(statement)
      .filter((command) => !DEFINES_FUNCTION.test(textOf(script, command)))
      .flatMap(({ body }) => listsIn(script, body));
    return isList && !BRANCHES.test(textOf(script, statement)) ? [...inner, statement] : inner;
  });

/** The statement that gives the verdict: the last that does more than print or clean up. */
function verdictOf(script: string, statements: readonly Statement[]): Statement | undefined {
  const tidies = (pipeline: Pipeline): boolean =>
    excuses(script, pipeline) ||
    pipeline.commands.every((command) => ONLY_TIDIES.test(textOf(script, command)));
  const last = statements.findLast(({ pipelines }) => !pipelines.every(tidies));
  return last?.isBackground ? undefined : last;
}

/** The end of `tests && echo PASS || echo FAIL`, which turns the verdict into a word. */
function printedFailure(script: string, verdict: Statement): Pipeline | undefined {
  const end = verdict.pipelines.at(-1);
  const isPrinted = end?.operator === '||' && ONLY_PRINTS.test(textOf(script, end));
  return isPrinted && !/\b(exit|false)\b/.test(textOf(script, verdict)) ? end : undefined;
}

/** The insertions that go before those for pipes at the same offset, and those that go after. */
function inSequence(script: string, statements: readonly Statement[]): [Insertion[], Insertion[]] {
  const verdict = verdictOf(script, statements);
  const printed = verdict && printedFailure(script, verdict);
  const noted = new Set([...listsIn(script, statements), verdict]);
  noted.delete(statements.at(-1));
  const before = trapsIn(statements);
  if (statements.length > 1) before.unshift([0, ON_ERROR]);
  const after = [...noted].flatMap((each): Insertion[] => (each ? [[each.end, `; ${NOTE}`]] : []));
  if (!printed) return [before, after];
  return [
    [...before, [printed.start, `{ ${NOTE}; `]],
    [[printed.end, '; }'], ...after],
  ];
}

/** The same for the script of `bash -c '…'`. */
function inInnerShells(script: string): string {
  return (statementsOf(script) ?? [])
    .flatMap(({ pipelines }) => pipelines.flatMap(({ commands }) => commands))
    .reduceRight((text, command) => {
      const [, shell, single, inner = single] = STARTS_SHELL.exec(textOf(script, command)) ?? [];
      const strict = inner && exposingFailures(inner);
      if (!strict || strict === inner) return text;
      return text.slice(0, command.start) + shell + quoted(strict) + text.slice(command.end);
    }, script);
}

/** For bash. A command that can hide no failure comes back as it is. */
export function exposingFailures(command: string): string {
  const script = inInnerShells(command);
  const statements = statementsOf(script) ?? [];
  // A script that looks at exit codes itself, and not only to print them, knows what it does.
  const code = script.replace(/\b(echo|printf)\b[^\n;&|]*/g, '');
  const pipes = /PIPESTATUS|pipefail/.test(code) ? [] : inPipes(script, statements);
  const isCareful = /\$\?|PIPESTATUS|\bset \+\w*e|\btrap\b.*\bERR\b/.test(code);
  const [before, after] = isCareful ? [[], []] : inSequence(script, statements);
  const insertions = [...before, ...pipes, ...after];
  if (insertions.length === 0) return script;
  const watched = insertions
    .toSorted(([one], [other]) => one - other)
    .reduceRight((text, [at, added]) => text.slice(0, at) + added + text.slice(at), script);
  return [
    `__hidden=; ${TRAPS}`,
    `bash -c ${quoted(`${FUNCTIONS}; ${watched}`)} || exit`,
    `[ -z "$__hidden" ] || { echo ${quoted(EXPLANATION)} >&2; exit $__hidden; }`,
  ].join('; ');
}
