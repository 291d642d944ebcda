/** What binds a writer besides its brief: the project's rules, and whether it gets a checkout. */

import { isDeepStrictEqual } from 'node:util';
import { findTests } from '../../config/find-tests.ts';
import { readProject } from '../../config/project.ts';
import { USUAL_TESTS } from '../../config/usual-tests.ts';
import { say } from '../../contract/messages.ts';
import type { ProjectSettings } from '../../contract/settings.ts';
import { noteDropped, noteFound } from '../../core/commands/found-tests.ts';
import { LIMITS } from '../../core/limits.ts';
import type { FanOut } from '../../core/model/group.ts';
import type { Gates } from '../../core/model/spec.ts';
import { commandsOf, type TaskSpec } from '../../core/model/spec.ts';
import { needsUser, quote, Refusal } from '../../core/refusal.ts';
import { inCommand, quotingProblem } from '../../core/text/item.ts';
import { deniedPattern } from '../../engine/policy/denied-commands.ts';
import type { Repository } from '../../git/repository.ts';
import { CUT } from '../../system/known-secrets.ts';
import type { Call } from '../call.ts';
import { requireRepository, requireWorkspace } from '../workspace.ts';
import { requireText } from './text.ts';

interface Asked extends Pick<TaskSpec, 'access' | 'gates'> {
  /** The task's plan file has its own check, so the detected tests need to pass only at the plan's end. */
  readonly mayBeMidway?: boolean;
  /** The project's test commands, if they were looked for before the change was made. */
  readonly found?: readonly string[];
  /** The user supplied the finished change, so it gets a checkout even if isolation is off. */
  readonly isGiven?: boolean;
}
export type Bounds = Pick<
  TaskSpec,
  | 'gates'
  | 'isolated'
  | 'target'
  | 'inPlaceBecause'
  | 'setup'
  | 'protected'
  | 'tests'
  | 'reports'
  | 'takesTurns'
>;

const union = (a: readonly string[], b: readonly string[] = []): string[] | undefined => {
  const all = [...new Set([...a, ...b])];
  return all.length > 0 ? all : undefined;
};

/**
 * A command from a project's settings may come from an untrusted clone, so it must pass
 * `deniedCommands` as well as the parent's sandbox.
 */
async function vetSetting(call: Call, command: string, purpose: string): Promise<void> {
  const denied = deniedPattern(command, call.settings.config.deniedCommands, call.sandbox.shell);
  if (denied)
    throw needsUser(
      'not_allowed',
      `The ${purpose} runs ${quote(denied)}, which deniedCommands forbids.`,
    );
  await call.sandbox.vet(command, purpose, call.signal);
}

/**
 * The detected test commands that may run. Nobody configured them, so a forbidden one is dropped
 * instead of refusing the task.
 */
async function permitted(call: Call, found: readonly string[]): Promise<string[]> {
  const commands: string[] = [];
  call.execute((draft) => noteFound(draft, found));
  for (const command of found) {
    try {
      await vetSetting(call, command, "project's check");
      commands.push(command);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      call.signal.throwIfAborted();
      call.execute((draft) =>
        noteDropped(draft, [], [{ command, reason: `it was refused (${error.message})` }]),
      );
    }
  }
  return commands;
}

/** Adds the project's tests to the gates: `checks` if any are configured, and otherwise what `find` detects. */
async function withProjectChecks(
  call: Call,
  { gates, mayBeMidway }: Asked,
  checks: readonly string[] | undefined,
  find: () => readonly string[],
): Promise<Gates> {
  for (const command of checks ?? []) await vetSetting(call, command, "project's check");
  const found = await permitted(call, checks ? [] : find());
  const commands = union(checks ?? found);
  const areFound = found.length > 0 || undefined;
  const midway = gates.midway || mayBeMidway || undefined;
  const isDeferred = gates.midway || (midway && areFound);
  return { ...gates, areFound, midway, [isDeferred ? 'finalChecks' : 'projectChecks']: commands };
}

export const protectedOf = ({ settings }: Call, project: ProjectSettings): string[] | undefined =>
  union(settings.config.protected, project.protected);

export const hasCheckouts = ({ settings }: Call, project: ProjectSettings): boolean =>
  settings.config.isolation !== 'off' || project.isolation === 'auto';

async function requireCheckouts(repository: Repository): Promise<void> {
  const reason = repository.holdsData
    ? "the repository holds the plugin's own data folder (set DSH_HOME to a folder outside it)"
    : await repository.whyNoMerging();
  if (reason) throw needsUser('wrong_state', say('no.checkout', { reason }));
}

/** Warns the user of a project's setup command before it first runs. The warning lasts until the command changes. */
function showSetup({ warnings, parent: { workspace } }: Call, root: string, command: string): void {
  const isStillSet = (): boolean => {
    try {
      return readProject(workspace, root).setup === command;
    } catch {
      // A file that cannot be read runs nothing, and the next dispatch names its fault.
      return false;
    }
  };
  const message = say('warn.setup', { workspace, command: JSON.stringify(command) });
  warnings.raise(`setup ${workspace}`, message, isStillSet);
}

export async function bindWriter(call: Call, asked: Asked): Promise<Bounds> {
  const { workspace } = call.parent;
  requireWorkspace(workspace);
  const { config } = call.settings;
  if (asked.access === 'read') return { gates: { ...asked.gates, midway: undefined } };
  const root = await call.repositories.rootOf(workspace);
  const project = readProject(workspace, root);
  const isIsolated = asked.isGiven || hasCheckouts(call, project);
  const { setup, tests } = { ...config, ...project };
  const checks =
    (config.checks ?? project.checks) && (union(config.checks ?? [], project.checks) ?? []);
  // Tests are detected only for checkouts: in the user's own files, a command that nobody
  // configured could do harm.
  const find = (): readonly string[] =>
    root && isIsolated ? (asked.found ?? findTests(workspace, root, call.sandbox.shell)) : [];
  const rules = {
    gates: await withProjectChecks(call, asked, checks, find),
    protected: protectedOf(call, project),
    takesTurns: project.parallelChecks === false || undefined,
  };
  if (!root) return { ...rules, inPlaceBecause: 'inPlace.noGit' };
  if (!isIsolated) return { ...rules, inPlaceBecause: 'inPlace.off' };
  const aboutIsolation = `isolation ${workspace}`;
  if (project.isolation === 'off' && !asked.isGiven)
    call.warnings.raise(aboutIsolation, say('warn.isolation', { workspace }));
  else call.warnings.clear(aboutIsolation);
  const repository = await requireRepository(call, workspace);
  await requireCheckouts(repository);
  if (setup) await vetSetting(call, setup, 'setup command');
  if (project.setup) showSetup(call, root, project.setup);
  return {
    ...rules,
    isolated: true,
    target: await call.findTarget(repository.shadow),
    setup: setup || undefined,
    reports: union(config.reports, project.reports),
    tests: isDeepStrictEqual(tests, USUAL_TESTS) ? undefined : tests,
  };
}

const NO_CHECKOUT = 'needs a writer with a checkout: a git repository, and isolation left on';

export function requireProvable({ gates, isolated }: Pick<TaskSpec, 'gates' | 'isolated'>): void {
  if (!gates.prove) return;
  if (commandsOf(gates).length === 0)
    throw new Refusal('bad_argument', 'prove needs a check. Give one.');
  if (!isolated) throw new Refusal('bad_argument', `prove ${NO_CHECKOUT}. Leave it out.`);
}

export function requireRaceable({ gates, isolated }: Pick<TaskSpec, 'gates' | 'isolated'>): void {
  if (commandsOf(gates).length === 0 && gates.review === 'none')
    throw new Refusal(
      'bad_argument',
      'attempts needs a check or a review, to tell which is right. Give one.',
    );
  if (!isolated) throw new Refusal('bad_argument', `attempts ${NO_CHECKOUT}. Leave it out.`);
}

export async function admitCheck(
  call: Call,
  check: string | undefined,
  fanOut?: FanOut,
): Promise<void> {
  if (check === undefined) return;
  requireText('check', check, LIMITS.check);
  for (const { item } of fanOut?.items ?? []) {
    const problem = fanOut && quotingProblem(check, item, fanOut.shell);
    if (problem) throw new Refusal('bad_argument', `The item ${quote(item)} ${problem}`);
  }
  // As one script, so that the host's guards see each command and the user is asked only once.
  const commands = fanOut
    ? new Set(fanOut.items.map(({ item }) => inCommand(check, item, fanOut)))
    : [check];
  const script = [...commands].join('\n');
  // Copied from a report. To grep or a shell the mark is any one of its letters, so wrong work could pass.
  if (script.includes(CUT)) throw new Refusal('bad_argument', say('no.cutCheck'));
  await call.sandbox.vet(script, 'check', call.signal);
}
