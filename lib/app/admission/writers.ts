/** What binds a writer besides its brief: the project's rules, and whether it gets a checkout. */

import { isDeepStrictEqual } from 'node:util';
import { readProject } from '../../config/project.ts';
import { USUAL_TESTS } from '../../config/usual-tests.ts';
import { LIMITS } from '../../core/limits.ts';
import type { FanOut } from '../../core/model/group.ts';
import type { TaskSpec } from '../../core/model/spec.ts';
import { commandsOf } from '../../core/model/spec.ts';
import { quote, Refusal } from '../../core/refusal.ts';
import { inCommand, quotingProblem } from '../../core/text/item.ts';
import { deniedPattern } from '../../workspace/denied-commands.ts';
import type { Call } from '../call.ts';
import { requireText } from './text.ts';

type Asked = Pick<TaskSpec, 'access' | 'gates' | 'writes'>;
export type Bounds = Pick<TaskSpec, 'gates' | 'isolated' | 'setup' | 'protected' | 'tests'>;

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

/** A writer that nothing is asked of gives no reason to hold its change back, so it works in place. */
export async function bindWriter(
  call: Call,
  { access, gates: asked, writes }: Asked,
): Promise<Bounds> {
  if (access === 'read') return { gates: asked };
  const { workspace } = call.parent;
  const { config } = call.settings;
  const root = await call.repositories.rootOf(workspace);
  const project = readProject(workspace, root);
  const { isolation, setup, tests } = { ...config, ...project };
  const gates = { ...asked, projectChecks: union(config.checks, project.checks) };
  for (const command of gates.projectChecks ?? [])
    await vetSetting(call, command, "project's check");
  const rules = { gates, protected: union(config.protected, project.protected) };
  const isGated =
    commandsOf(gates).length > 0 || gates.review !== 'none' || !!writes || !!rules.protected;
  if (!root || !isGated || isolation === 'off') return rules;
  if (setup) await vetSetting(call, setup, 'setup command');
  return {
    ...rules,
    isolated: true,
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
