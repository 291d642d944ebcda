/** Puts the orchestrator's own tool calls under the project's rules. */

import { resolve } from 'node:path';
import type { Call } from '../../../app/call.ts';
import { callOf } from '../../../app/call.ts';
import type { ToolKind } from '../../../app/own-edits/turns.ts';
import { protectedAmong } from '../../../app/own-edits/turns.ts';
import { scriptIn } from '../../../config/find-tests.ts';
import { isRecord } from '../../../core/records.ts';
import { listed } from '../../../core/text/excerpt.ts';
import type { Shell } from '../../../core/text/item.ts';
import { type Reach, reachOf } from '../../../engine/policy/reach.ts';
import type { Bridge } from '../bridge.ts';
import type { ToolExecution } from '../host-types.ts';
import type { Members } from '../members.ts';
import { isDryRun } from '../shell.ts';
import { actionsOf, mayWrite } from '../tools/guard.ts';
import { isHarmless, READING_TOOLS } from '../tools/names.ts';
import type { ParentAgent } from './parent-agent.ts';

/** The host's tools for an orchestrator that change no file. Some of them last as long as the user takes to answer. */
const NO_EDIT =
  /^(ask_user_question|present|run_code|exit_plan_mode|working_directory|terminal_open|schedule_.+|.+_goal)$/;

const MOST_MENTIONED = 200;

interface OwnCall {
  readonly call: Call;
  readonly reach: Reach;
  readonly kind: ToolKind;
}

/** The edit is recorded after the tool has ended, and its signal with it. */
const callFor = ({ app }: Bridge, { ports, origin }: ParentAgent): Call =>
  callOf(app, { ...ports, origin, signal: new AbortController().signal });

function reachFrom(
  workspace: string,
  workdir: string,
  { command, shell }: { command: string; shell: Shell },
): Reach {
  const folder = resolve(workspace, workdir);
  const reach = reachOf(command, shell, (name) => scriptIn(folder, name));
  return { ...reach, paths: reach.paths.map((path) => resolve(folder, path)) };
}

/** Undefined unless an orchestrator makes the call, and it may change a file. */
function ownCallOf(bridge: Bridge, members: Members, exec: ToolExecution): OwnCall | undefined {
  const member = members.known(exec.agent);
  if (
    member?.kind !== 'parent' ||
    isDryRun(exec) ||
    !mayWrite(exec, members) ||
    isHarmless(exec.name) ||
    NO_EDIT.test(exec.name)
  )
    return undefined;
  const actions = actionsOf(bridge, exec, member.parent.agent);
  const [action] = actions;
  if (action?.kind === 'read') return undefined;
  // A tool that we do not know may change any file, as a script may. One that the user vouches for is
  // taken to change only what its arguments mention.
  const mentioned = (): string[] =>
    JSON.stringify(exec.arguments ?? '')
      .split(/\\[nrt"]|[\s"',:[\]{}]+/)
      .filter(Boolean);
  const { workdir = '.', run_in_background: isBackground } = isRecord(exec.arguments)
    ? exec.arguments
    : {};
  const reach =
    action?.kind === 'run'
      ? reachFrom(member.parent.workspace, String(workdir), action)
      : {
          paths: action
            ? actions.flatMap((each) => ('path' in each ? each.path : []))
            : mentioned().slice(0, MOST_MENTIONED),
          isUnbounded: !action && !members.isTrusted(exec.name),
        };
  if (reach.paths.length === 0 && !reach.isUnbounded) return undefined;
  const kind =
    isBackground === true || exec.name === 'terminal_send'
      ? 'background'
      : (action?.kind ?? 'unknown');
  return { call: callFor(bridge, member.parent), reach, kind };
}

export function watchOwnEdits(bridge: Bridge, members: Members): void {
  const { ctx, app } = bridge;
  ctx.on('tools/pre-execute', async (exec, next) => {
    const member = members.known(exec.agent);
    if (member?.kind === 'parent' && READING_TOOLS.includes(exec.name))
      app.ownEdits.prepare(callFor(bridge, member.parent));
    const own = ownCallOf(bridge, members, exec);
    const files = own && own.kind !== 'unknown' ? await protectedAmong(own.call, own.reach) : [];
    const decision = await next();
    if (files.length === 0 || decision.kind === 'deny') return decision;
    return { kind: 'ask', reason: `Sisyphus is about to change protected files: ${listed(files)}` };
  });
  ctx.on('tools/execute', async (exec, next) => {
    const own = ownCallOf(bridge, members, exec);
    const ended = own && (await app.ownEdits.watch(own.call, own.reach, own.kind));
    return ended ? next().finally(ended) : next();
  });
}
