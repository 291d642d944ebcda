/**
 * Preloaded into each Node process of a check. In the one that runs the tests, it takes their results
 * from the runner itself. It lies beside `results/`, and beside `lenient`, `focus` and `names` if those apply.
 */

import { EventEmitter } from 'node:events';
import {
  accessSync,
  constants,
  existsSync,
  readdirSync,
  readFileSync,
  writeFileSync,
} from 'node:fs';
import { delimiter, join, relative, resolve } from 'node:path';
import { isMainThread } from 'node:worker_threads';

type Status = 'passed' | 'failed' | 'skipped';

interface NodeTestEvent {
  readonly name: string;
  readonly nesting: number;
  readonly file?: string;
  readonly skip?: unknown;
  readonly todo?: unknown;
  readonly details?: { readonly type?: string; readonly error?: { readonly failureType?: string } };
}

interface MochaTest {
  readonly file?: string;
  readonly parent?: MochaTest;
  titlePath(): string[];
}

interface MochaSuite {
  readonly file?: string;
  suites: MochaSuite[];
  bail(value: boolean): void;
}

interface JestReport {
  readonly testResults: readonly {
    readonly name: string;
    readonly status: string;
    readonly assertionResults: readonly {
      ancestorTitles: string[];
      title: string;
      status: string;
    }[];
  }[];
}

interface VitestTask {
  readonly name: string;
  readonly filepath?: string;
  readonly tasks?: readonly VitestTask[];
  readonly result?: { readonly state?: string; readonly errors?: readonly unknown[] };
}

/** What tells the emitters of Mocha and tape from all others. */
type Emitter = EventEmitter & {
  suite?: MochaSuite;
  runSuite?: unknown;
  assertCount?: number;
  name?: string;
  _skip?: boolean;
};

const root = resolve(__dirname, '..', '..');
const isLenient = existsSync(join(__dirname, 'lenient'));
const linesIn = (name: string): string[] | undefined =>
  existsSync(join(__dirname, name))
    ? readFileSync(join(__dirname, name), 'utf8').split('\n')
    : undefined;
const [focus, names] = [linesIn('focus'), linesIn('names')];
const output = join(__dirname, 'results', `${process.pid}-${Math.random()}`);
const results: { suite: string; name: string; status: Status }[] = [];

/** Runs and tests that have begun and not ended. If the process ends now, others were never run. */
const unfinished = new Set<Emitter>();

const suiteOf = (file?: string): string => (file ? relative(root, file).replace(/\\/g, '/') : '');
const isInFocus = (file?: string): boolean => !focus || !file || focus.includes(suiteOf(file));

function record(file: string | undefined, titles: readonly string[], status: Status): void {
  results.push({ suite: suiteOf(file), name: titles.filter(Boolean).join(' > '), status });
}

/** A lenient run must not hide what else the runner fails for, so that counts as a failed test. */
function recordOther(kind: string): void {
  if (isLenient && !results.some(({ name }) => name === kind))
    results.push({ suite: '(runner)', name: kind, status: 'failed' });
}

function leaveEnvironment(): void {
  const options = process.env.NODE_OPTIONS?.replace(
    `--require ${JSON.stringify(__filename)}`,
    '',
  ).trim();
  if (options) process.env.NODE_OPTIONS = options;
  else delete process.env.NODE_OPTIONS;
}

/** From here on this process is the runner, and runners that its tests start are not read. */
function claim(collect?: () => void): void {
  process.env.SISYPHUS_RUNNER = String(process.pid);
  writeFileSync(`${output}.records`, '');
  // Each file of `node --test` has a process of its own, in which this probe keeps to the focus.
  if (!focus || !process.execArgv.includes('--test')) leaveEnvironment();
  const isExcused = (): boolean => {
    collect?.();
    writeFileSync(`${output}.records`, results.map((each) => `${JSON.stringify(each)}\n`).join(''));
    return isLenient && unfinished.size === 0 && results.some(({ status }) => status === 'failed');
  };
  // Runners set the exit code in listeners of their own, and some exit from within those.
  const ending = process as unknown as {
    emit(...all: unknown[]): boolean;
    reallyExit(code: number): never;
  };
  const { emit, reallyExit } = ending;
  ending.emit = (...all) => {
    const wasHeard = emit.apply(process, all);
    if (all[0] === 'exit' && isExcused()) process.exitCode = 0;
    return wasHeard;
  };
  ending.reallyExit = (code) => reallyExit.call(process, isExcused() ? 0 : code);
}

function followNodeTest(stream: Emitter): void {
  const titles: string[] = [];
  const ended = (status: Status) => (event: NodeTestEvent) => {
    const { name, nesting, file, skip, todo, details = {} } = event;
    const isGroup = details.type === 'suite' && status === 'passed';
    if (isGroup || details.error?.failureType === 'subtestsFailed' || !isInFocus(file)) return;
    const isFile = nesting === 0 && file === resolve(name);
    // Node passes a file in which no test ran. Only a plain script is a test by itself.
    if (isFile && status === 'passed' && readFileSync(file, 'utf8').includes('node:test')) return;
    record(
      file,
      isFile ? [] : [...titles.slice(0, nesting), name],
      skip || todo ? 'skipped' : status,
    );
  };
  stream.on('test:start', ({ nesting, name }: NodeTestEvent) => titles.splice(nesting, 1, name));
  stream.on('test:diagnostic', ({ message }: { message: string }) => {
    if (message.startsWith('Error: '))
      recordOther(/coverage/.test(message) ? 'coverage threshold' : 'unhandled errors');
  });
  stream.on('test:pass', ended('passed'));
  stream.on('test:fail', ended('failed'));
}

function followMocha(runner: Emitter, top: MochaSuite): void {
  unfinished.add(runner);
  runner.on('end', () => unfinished.delete(runner));
  top.suites = top.suites.filter(({ file }) => isInFocus(file));
  const goOn = (suite: MochaSuite): void => {
    suite.bail(false);
    suite.suites.forEach(goOn);
  };
  if (isLenient) goOn(top);
  const events = { pass: 'passed', fail: 'failed', pending: 'skipped' } as const;
  for (const [event, status] of Object.entries(events))
    runner.on(event, (test: MochaTest) =>
      record(test.file ?? test.parent?.file, test.titlePath(), status),
    );
}

/** A test that throws ends the process, so each has failed until it ends. */
function followTape(test: Emitter): void {
  const result = { suite: '', name: test.name ?? '', status: 'failed' as Status };
  let status: Status = 'skipped';
  if (names && !names.includes(result.name)) test._skip = true;
  results.push(result);
  unfinished.add(test);
  test.on('result', ({ ok, skip, todo }: { ok?: boolean; skip?: unknown; todo?: unknown }) => {
    if (ok !== undefined && !skip && !todo && status !== 'failed')
      status = ok ? 'passed' : 'failed';
    if (!unfinished.has(test)) result.status = status;
  });
  test.on('end', () => {
    unfinished.delete(test);
    result.status = status;
  });
}

/** These runners have no way in from outside, but announce themselves by their first event. */
function awaitRunner(): void {
  const { emit } = EventEmitter.prototype;
  const followed = new WeakSet<Emitter>();
  const followerOf = (emitter: Emitter, event: unknown): (() => void) | undefined => {
    const { suite, runSuite, assertCount } = emitter;
    if (event === 'test:enqueue' || event === 'test:start') return () => followNodeTest(emitter);
    if (event === 'start' && runSuite && suite) return () => followMocha(emitter, suite);
    return event === 'prerun' && assertCount !== undefined ? () => followTape(emitter) : undefined;
  };
  EventEmitter.prototype.emit = function (this: Emitter, event: string, ...values: unknown[]) {
    const isFirst =
      event === 'test:enqueue' || event === 'test:start' || event === 'start' || event === 'prerun';
    const follow = isFirst && !followed.has(this) && followerOf(this, event);
    if (follow) {
      followed.add(this);
      if (!process.env.SISYPHUS_RUNNER) claim();
      // A test of tape's may start others, but one of any other runner's must not be taken for a run.
      if (event !== 'prerun') EventEmitter.prototype.emit = emit;
      follow();
    }
    return emit.call(this, event, ...values);
  };
}

function readJest(): void {
  if (results.some(({ suite }) => suite !== '(runner)') || !existsSync(output)) return;
  const { testResults }: JestReport = JSON.parse(readFileSync(output, 'utf8'));
  for (const { name: file, status, assertionResults: tests } of testResults) {
    for (const test of tests) {
      const known = test.status === 'passed' || test.status === 'failed' ? test.status : 'skipped';
      record(file, [...test.ancestorTitles, test.title], known);
    }
    if (status === 'failed' && !tests.some((test) => test.status === 'failed'))
      record(file, [], 'failed');
  }
}

function readVitest(files: readonly VitestTask[], errors: readonly unknown[] = []): void {
  const visit = (
    file: string | undefined,
    { tasks, result = {} }: VitestTask,
    titles: readonly string[],
  ): void => {
    const status =
      result.state === 'pass' ? 'passed' : result.state === 'fail' ? 'failed' : 'skipped';
    if (!tasks || result.errors?.length) record(file, titles, status);
    for (const task of tasks ?? []) visit(file, task, [...titles, task.name]);
  };
  results.length = 0;
  for (const file of files) visit(file.filepath, file, []);
  if (errors.length > 0) recordOther('unhandled errors');
}

/** A reporter on the command line displaces those in the config file, whose reports a later command may need. */
function vitestReporters(): string[] {
  const config = readdirSync('.')
    .filter((name) => /^vite(st)?\.config\./.test(name))
    .map((name) => /\breporters\b.{0,200}/s.exec(readFileSync(name, 'utf8'))?.[0]);
  return ['default', ...new Set(config.join().match(/(?<=['"])(junit|json|blob)(?=['"])/g))];
}

function askForReport(runner: 'jest' | 'vitest'): void {
  const [node = '', script = '', ...all] = process.argv;
  const has = (pattern: RegExp): boolean => all.some((each) => pattern.test(each));
  const runsNoTest = has(/^(--(version|help|listTests|showConfig|clearCache)|list|bench)$/);
  if (runsNoTest || (runner === 'jest' && has(/^--(json|outputFile)/))) return;
  const isBail = (word = ''): boolean => /^(--bail|-b)$/.test(word);
  const isOfBail = (word: string, index: number): boolean =>
    isBail(word.split('=')[0]) || (isBail(all[index - 1]) && /^\d+$/.test(word));
  const given = isLenient ? all.filter((word, index) => !isOfBail(word, index)) : all;
  const reporters = (): string[] => [
    ...(has(/^--reporter/) ? [] : vitestReporters()),
    join(__dirname, 'vitest.mjs'),
  ];
  const options = [
    ...(runner === 'jest'
      ? ['--json', `--outputFile=${output}`]
      : reporters().map((name) => `--reporter=${name}`)),
    ...(isLenient ? ['--bail=0'] : []),

    ...(focus && !has(/^--pass-?with-?no-?tests/i) ? ['--passWithNoTests'] : []),
  ];
  const files = (focus ?? []).filter(Boolean).map((suite) => join(root, suite));
  const filters = runner === 'jest' ? files.map((file) => file.replace(/[^\w/]/g, '.')) : files;
  const end = given.includes('--') ? given.indexOf('--') : given.length;
  process.argv = [
    node,
    script,
    ...given.slice(0, end),
    ...options,
    ...given.slice(end),
    ...filters,
  ];
  // Jest reports a missed threshold in no other way. Vitest checks none once a test has failed.
  const write = process.stderr.write.bind(process.stderr) as (...all: unknown[]) => boolean;
  process.stderr.write = (...written: unknown[]) => {
    if (/Jest: .*(not met|does not meet)/.test(String(written[0])))
      recordOther('coverage threshold');
    return write(...written);
  };
  Object.assign(globalThis, { sisyphusVitest: readVitest });
  claim(runner === 'jest' ? readJest : undefined);
}

function mayWriteResults(): boolean {
  try {
    accessSync(join(__dirname, 'results'), constants.W_OK);
    return true;
  } catch {
    // A read-only sandbox. The check is then judged by its exit code.
    return false;
  }
}

function start(): void {
  const { SISYPHUS_RUNNER: runner, NODE_TEST_CONTEXT: isTestFile, PATH = '' } = process.env;
  const script = process.argv[1] ?? '';
  if (isTestFile && runner === String(process.ppid) && !isInFocus(script)) process.exit(0);
  if (runner || !mayWriteResults()) {
    leaveEnvironment();
    return;
  }
  // A shim takes itself off the PATH, and the scripts that npm starts need them again.
  const shims = join(__dirname, 'shims');
  if (existsSync(shims) && !PATH.includes(shims)) process.env.PATH = shims + delimiter + PATH;
  if (/[\\/](jest(\.js)?|react-scripts[\\/]scripts[\\/]test\.js)$/.test(script))
    askForReport('jest');
  else if (/[\\/]vitest(\.mjs)?$/.test(script)) askForReport('vitest');
  else {
    if (process.execArgv.includes('--test')) claim();
    awaitRunner();
  }
}

if (isMainThread) start();
