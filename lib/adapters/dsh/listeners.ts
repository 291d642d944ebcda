/** Routes the host's events to the parent or the run that they concern. */

import { asParentId } from '../../contract/vocabulary.ts';
import type { Bridge } from './bridge.ts';
import type { Agent, NextStep, PreStepDecision, Step } from './host-types.ts';
import type { Members } from './members.ts';
import { listenToRequests } from './models/requests.ts';
import { watchOwnEdits } from './orchestrator/own-edits.ts';
import type { ParentAgent } from './orchestrator/parent-agent.ts';
import type { AgentRun } from './runner/child-run.ts';
import type { Children } from './runner/children.ts';
import type { Transcripts } from './runner/transcripts.ts';
import { isDryRun } from './shell.ts';
import type { BrokerService } from './tools/broker-service.ts';
import { withoutTeamPrompt } from './tools/bundles.ts';
import { guard, mayWrite } from './tools/guard.ts';
import { bringLentFiles } from './tools/lent-files.ts';

export interface Routes {
  readonly members: Members;
  readonly children: Children;
  readonly service: BrokerService;
  readonly transcripts: Transcripts;
}

function parentOf(members: Members, agent: Agent | undefined): ParentAgent | undefined {
  const member = members.known(agent);
  return member?.kind === 'parent' ? member.parent : undefined;
}

function workingRunOf(children: Children, agent: Agent | undefined): AgentRun | undefined {
  const run = agent && children.runOf(agent);
  return run?.isWorking ? run : undefined;
}

function listenToLifecycle({ ctx, app }: Bridge, routes: Routes): void {
  const { members, children, service, transcripts } = routes;
  // A blank session can still switch presets, so it is admitted at its first turn. A session with a
  // board has run before, and is admitted at once.
  const admitIfFixed = (agent: Agent): void => {
    const isChild = agent.session.header.origin === 'subagent';
    if (!members.hasBroker(agent)) return;
    if (isChild || agent.status === 'running' || app.ledger.knows(asParentId(agent.id)))
      members.admit(agent);
  };
  service.onMounted = () => ctx.agents.list().forEach(admitIfFixed);

  ctx.on('agent/created', ({ agent }) => {
    children.created(agent);
    admitIfFixed(agent);
  });
  ctx.on('agent/status', ({ agent, status }) => {
    if (status === 'running') {
      members.admit(agent);
      return;
    }
    if (!transcripts.goesOn(agent)) children.runOf(agent)?.idle();
    // The host is still winding the turn down, and must not be sent a message from within that.
    queueMicrotask(() => parentOf(members, agent)?.waker.idle());
  });
  ctx.on('goal/changed', ({ agent }) => parentOf(members, agent)?.waker.inboxChanged());
  ctx.on('agent/disposed', ({ agent }) => {
    children.runOf(agent)?.disposed();
    members.dismiss(agent);
  });
  ctx.on('agent/inbox/inserted', ({ agent, message }) => {
    children.inserted(agent, message);
    parentOf(members, agent)?.waker.inboxChanged();
  });
  ctx.on('agent/inbox/claimed', ({ agent, message }) => children.runOf(agent)?.claimed(message));
  ctx.on('agent/assistant-stream', ({ agent }) => children.runOf(agent)?.active());
  ctx.on('session/event', (session, event) => {
    const agent = ctx.agents.get(session.id);
    if (!agent) return;
    transcripts.event(agent, event);
    (children.runOf(agent) ?? parentOf(members, agent))?.event(event);
  });
}

function listenToSteps({ ctx }: Bridge, { members, children, service, transcripts }: Routes): void {
  const preStep = async (step: Step, next: NextStep): Promise<PreStepDecision> => {
    const { agent } = step;
    if (!members.known(agent)) return next();
    members.confine(agent);
    return (parentOf(members, agent) ?? transcripts).preStep(step, next);
  };
  // Outermost, so that what other listeners add cannot turn a dropped step into a request. A preset's
  // plugins load later, and the host's time context also puts itself first, so each turn does it anew.
  const goFirst = (): (() => unknown) => ctx.on('agent/pre-step', preStep, { prepend: true });
  let leave = goFirst();
  ctx.on('agent/status', ({ agent, status }) => {
    if (status !== 'running' || !members.known(agent)) return;
    leave();
    leave = goFirst();
  });
  ctx.on('agent/turn-stopping', ({ agent, signal }) => {
    workingRunOf(children, agent)?.turnStopping();
    return parentOf(members, agent)?.turnStopping(signal);
  });
  ctx.on('system-prompt/assemble', async (_assembly, { agent }, next) => {
    const assembly = await next();
    const member = members.known(agent);
    return member ? service.tailor(member, withoutTeamPrompt(assembly)) : assembly;
  });
}

function listenToTools(bridge: Bridge, { members, children }: Routes): void {
  const { ctx } = bridge;
  ctx.tools.guard((exec) => guard(bridge, members, children, exec));
  ctx.on('tools/pre-execute', async (exec, next) => {
    if (members.toolNamed(exec.name)) parentOf(members, exec.agent)?.calls.join(exec);
    const run = workingRunOf(children, exec.agent);
    await run?.observer.beforeTool(mayWrite(exec, members));
    if (exec.agent) members.confine(exec.agent);
    const isAllowed = (): boolean =>
      !members.toolNamed(exec.name) && !guard(bridge, members, children, exec);
    if (run && exec.agent && isAllowed()) await bringLentFiles(bridge, exec, exec.agent);
    const reason = exec.name === 'read_image' && (await run?.beforeReadingImage());
    return reason ? { kind: 'deny', reason } : next();
  });
  ctx.on('tools/execute', (exec, next) => {
    const parent = exec.name === 'ask_user_question' && parentOf(members, exec.agent);
    return parent ? parent.questions.ask(exec, next) : next();
  });
  ctx.on('tools/result', (exec, result) => {
    if (isDryRun(exec)) return;
    parentOf(members, exec.agent)?.toolEnded(exec, result);
    workingRunOf(children, exec.agent)?.conduct.toolEnded(exec, result);
  });
}

export function listen(bridge: Bridge, routes: Routes): void {
  for (const part of [listenToLifecycle, listenToSteps, listenToTools]) part(bridge, routes);
  watchOwnEdits(bridge, routes.members);
  listenToRequests(
    bridge,
    (agent) => parentOf(routes.members, agent) ?? workingRunOf(routes.children, agent),
  );
}
