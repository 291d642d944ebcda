/** What binds a writer besides its brief: the project's rules, and whether it gets a checkout. */

import { isDeepStrictEqual } from 'node:util';
import { readProject } from '../../config/project.ts';
import { USUAL_TESTS } from '../../config/usual-tests.ts';
import { say } from '../../contract/messages.ts';
import { LIMITS } from '../../core/limits.ts';
import type { FanOut } from '../../core/model/group.ts';
import type { TaskSpec } from '../../core/model/spec.ts';
import { commandsOf } from '../../core/model/spec.ts';
import { quote, Refusal } from '../../core/refusal.ts';
import { inCommand, quotingProblem } from '../../core/text/item.ts';
import { deniedPattern } from '../../workspace/denied-commands.ts';
import { targetAt } from '../../workspace/head.ts';
import type { Repository } from '../../workspace/repository.ts';
import type { Call } from '../call.ts';
import { requireRepository, requireWorkspace } from '../diff.ts';
import { requireText } from './text.ts';

type Asked = Pick<TaskSpec, 'access' | 'gates'>;
export type Bounds = Pick<
  TaskSpec,
  | 'gates'
  | 'isolated'
  | 'target'
  | 'inPlaceBecause'
  | 'setup'
  | 'protected'
  | 'tests'
  | 'takesTurns'
>;

const union = (a: readonly string[], b: readonly string[] = []): string[] | undefined => {
  const all = [...new Set([...a, ...b])];
  return all.length > 0 ? all : undefined;
};

/** A project's command comes with a clone, so it passes the children's guard as well as the parent's. */
async function vetSetting(call: Call, command: string, purpose: string): Promise<void> {
  const denied = deniedPattern(command, call.settings.config.deniedCommands, call.parent.shell);
  if (denied)
    throw new Refusal(
      'not_allowed',
      `The ${purpose} runs ${quote(denied)}, which deniedCommands forbids. Tell the user.`,
    );
  await call.parent.vetCommand(command, call.signal, purpose);
}

async function requireCheckouts(repository: Repository): Promise<void> {
  const reason = repository.holdsData
    ? "the repository holds the plugin's own data folder (set DSH_HOME to a folder outside it)"
    : await repository.whyNoMerging();
  if (reason) throw new Refusal('wrong_state', `${say('no.checkout', { reason })} Tell the user.`);
}

/** A clone's own command is shown to the user before it first runs, for as long as it stays the same. */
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

export async function bindWriter(call: Call, { access, gates: asked }: Asked): Promise<Bounds> {
  const { workspace } = call.parent;
  requireWorkspace(workspace);
  const { config } = call.settings;
  if (access === 'read') return { gates: asked };
  const root = await call.repositories.rootOf(workspace);
  const project = readProject(workspace, root);
  const { setup, tests } = { ...config, ...project };
  const gates = { ...asked, projectChecks: union(config.checks, project.checks) };
  for (const command of gates.projectChecks ?? [])
    await vetSetting(call, command, "project's check");
  const rules = {
    gates,
    protected: union(config.protected, project.protected),
    takesTurns: project.parallelChecks === false || undefined,
  };
  if (!root) return { ...rules, inPlaceBecause: say('inPlace.noGit') };
  if (config.isolation === 'off' && project.isolation !== 'auto')
    return { ...rules, inPlaceBecause: say('inPlace.off') };
  const aboutIsolation = `isolation ${workspace}`;
  if (project.isolation === 'off')
    call.warnings.raise(aboutIsolation, say('warn.isolation', { workspace }));
  else call.warnings.clear(aboutIsolation);
  const repository = await requireRepository(call, workspace);
  await requireCheckouts(repository);
  if (setup) await vetSetting(call, setup, 'setup command');
  if (project.setup) showSetup(call, root, project.setup);
  return {
    ...rules,
    isolated: true,
    target: await targetAt(repository.shadow),
    setup: setup || undefined,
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
  await call.parent.vetCommand([...commands].join('\n'), call.signal);
}
