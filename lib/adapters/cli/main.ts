/** The `sisyphus` command: its arguments, its help, its signals and its exit. */

import { parseArgs } from 'node:util';
import { EXIT_CODES } from '../../contract/report.ts';
import { keyOf } from '../../contract/vocabulary.ts';
import { messageOf, quote } from '../../core/refusal.ts';
import { faultInArguments } from '../../plans/run-arguments.ts';
import { printable } from '../../plans/summary.ts';
import type { CliCommand, Invocation } from './command.ts';
import { doctor } from './doctor.ts';
import { check, diff, status, undoTask } from './latest.ts';
import { mcp } from './mcp.ts';
import { prove } from './prove.ts';
import { land, run } from './run.ts';
import type { Standalone } from './standalone.ts';
import { progressOfAll } from './standalone.ts';
import { ProcessTerminal } from './terminal.ts';

const COMMANDS = new Map<string, CliCommand>(
  Object.entries({ prove, run, land, status, diff, check, undo: undoTask, mcp, doctor }),
);
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

const EXITS = 'Exit codes: 0 done, 2 nothing ran, 3 failed, 4 a person is needed.';

interface Opening {
  readonly runner?: string;
  readonly print: (message: string) => void;
  /** The user's `notify` command is not run. */
  readonly isQuiet: boolean;
}

export interface Program {
  version(): string;
  open(opening: Opening): Promise<Standalone>;
  readonly tryHost: Invocation['tryHost'];
}

function table(rows: readonly (readonly [string, string])[]): string[] {
  const width = Math.max(...rows.map(([left]) => left.length));
  return rows.map(([left, right]) => `  ${left.padEnd(width)}  ${right}`);
}

const withValue = (name: string, value?: string): string => (value ? `${name} ${value}` : name);

const overview = (): string =>
  [
    'Usage: sisyphus COMMAND [OPTION…]',
    '',
    ...table(
      [...COMMANDS].map(([name, { takes, about }]) => [
        withValue(name, takes),
        about.split(/[.:] /)[0] ?? '',
      ]),
    ),
    '',
    '`sisyphus COMMAND --help` has its options. Settings and the ledger are in $DSH_HOME/dsh-sisyphus.',
    EXITS,
  ].join('\n');

function helpOn(name: string, { takes, about, options = {} }: CliCommand): string {
  const rows = table(
    Object.entries(options).map(([option, each]) => [
      withValue(`--${option}`, each.value),
      each.about,
    ]),
  );
  return [
    `Usage: sisyphus ${withValue(name, takes)}${rows.length > 0 ? ' [OPTION…]' : ''}`,
    `${about}.`,
    rows.join('\n'),
    EXITS,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function read(
  name: string,
  { takes, options = {} }: CliCommand,
  args: string[],
): Pick<Invocation, 'words' | 'options'> {
  try {
    const types = Object.entries(options).map(
      ([option, { value }]) => [option, { type: value ? 'string' : 'boolean' }] as const,
    );
    const { values, positionals: words } = parseArgs({
      args,
      options: Object.fromEntries(types),
      allowPositionals: true,
    });
    if (takes && words.length === 0) throw new Error(`${takes} is missing`);
    const extra = takes?.endsWith('…') ? undefined : words[takes ? 1 : 0];
    if (extra !== undefined) throw new Error(`${quote(extra)} is one word too many`);
    const [empty] = Object.entries(values).find(([, value]) => value === '') ?? [];
    if (empty) throw new Error(`--${empty} is empty`);
    return {
      words,
      options: Object.fromEntries(
        Object.entries(values).map(([option, value]) => [option, String(value)]),
      ),
    };
  } catch (error) {
    throw new Error(`${faultInArguments(error)}. See \`sisyphus ${name} --help\`.`);
  }
}

/** The first signal ends the work in order. A second one ends the process, which is as safe as a crash. */
function stopAtSignals(): AbortSignal {
  const stop = new AbortController();
  for (const name of SIGNALS)
    process.on(name, () =>
      stop.signal.aborted ? process.exit(EXIT_CODES.failed) : stop.abort(name),
    );
  return stop.signal;
}

async function carryOut(
  [word = 'help', ...args]: string[],
  program: Program,
  terminal: ProcessTerminal,
): Promise<number> {
  const isHelp = (each: string): boolean => ['--help', '-h'].includes(each);
  const name = keyOf(word === 'help' ? (args[0] ?? '') : word);
  const command = COMMANDS.get(name);
  if (word === '--version') terminal.out(program.version());
  else if (word === 'help' || isHelp(word) || (command && args.some(isHelp)))
    terminal.out(command ? helpOn(name, command) : overview());
  else if (!command)
    throw new Error(`There is no command ${quote(word)}. See \`sisyphus --help\`.`);
  else {
    const given = read(name, command, args);
    const signal = stopAtSignals();
    const print = (message: string): void => terminal.err(`sisyphus: ${printable(message)}`);
    const standalone = await program.open({
      runner: given.options.runner,
      print,
      isQuiet: command === prove,
    });
    terminal.follow(() => progressOfAll(standalone.app));
    return command
      .run({ ...standalone, ...given, terminal, signal, tryHost: program.tryHost })
      .finally(() => standalone.app.close());
  }
  return EXIT_CODES.done;
}

export async function main(argv: string[], program: Program): Promise<never> {
  const terminal = new ProcessTerminal();
  const code = await carryOut(argv, program, terminal).catch((error: unknown) => {
    terminal.err(`sisyphus: ${printable(messageOf(error))}`);
    return EXIT_CODES.invalid;
  });
  terminal.exitWith(code);
  await terminal.flush();
  process.exit(code);
}
