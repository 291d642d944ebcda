/** One run of an outside agent: a process, its session, and the turns that end in a report. */

import type { McpServer, SessionUpdate, StopReason } from '@agentclientprotocol/sdk';
import { runnerNamed } from '../../config/runners.ts';
import { coded } from '../../contract/messages.ts';
import { childOnRunner, sessionOfChild } from '../../contract/vocabulary.ts';
import { untilAborted } from '../../core/abort.ts';
import { charge } from '../../core/commands/usage.ts';
import type { Command } from '../../core/draft.ts';
import { attemptOf, runsOf } from '../../core/model/task.ts';
import { messageOf } from '../../core/refusal.ts';
import { addEvidence } from '../../core/stages/record.ts';
import type { Ending } from '../../core/stages/work.ts';
import { opening } from '../../core/stages/work.ts';
import { lines } from '../../core/text/excerpt.ts';
import { amendedBrief } from '../../core/text/to-reviewer.ts';
import { every } from '../../engine/clock.ts';
import type { Job } from '../../engine/job.ts';
import { isReadOnly } from '../../engine/policy/rules.ts';
import type { ChildRun, RunObserver } from '../../engine/ports.ts';
import { withFreshGrants } from '../sandbox/fresh-grants.ts';
import { unprotectedOf, type Watch } from '../sandbox/planted.ts';
import type { AgentMeans, Launch } from './agent.ts';
import { Agent, AgentLost } from './agent.ts';
import { toolsOfChild } from './child-tools.ts';
import type { Session } from './session.ts';
import { explain, openSession } from './session.ts';
import type { ToolSocket } from './tool-socket.ts';
import { openToolSocket } from './tool-socket.ts';
import { Turn } from './turn.ts';

const START_SECONDS = 90;
const TICK_MS = 1_000;
/** How often in one run it is told why it was refused something. */
const MOST_OBJECTIONS = 3;

const CONCLUDING = /need_help|submit_review/;

const GO_ON = 'Go on, and end with your whole report.';
const FORGOTTEN =
  'You have begun this task in a session that is lost. Your files are as you left them.';
const UNSEEN = '(The user attached an image, which you cannot be shown.)';

const CUT_SHORT: Partial<Record<StopReason, Ending>> = {
  max_tokens: { kind: 'max_tokens', reason: 'The agent ran out of tokens for its answer.' },
  max_turn_requests: {
    kind: 'max_tokens',
    reason: 'The agent reached its own limit on requests in one turn.',
  },
  refusal: { kind: 'refused', reason: "The agent's model refused the task." },
  cancelled: { kind: 'interrupted', reason: 'The agent cancelled its own turn.' },
};

const isAnswer = ({ sessionUpdate }: SessionUpdate): boolean =>
  /^(agent_|tool_call$|plan$)/.test(sessionUpdate);

export class AcpRun implements ChildRun {
  readonly ended: Promise<Ending>;
  readonly #job: Job;
  readonly #observer: RunObserver;
  readonly #turn: Turn;
  readonly #stop = new AbortController();
  #ending?: Ending;
  #agent?: Agent;
  #session?: Session;
  /** Called when the agent first shows that it has the prompt. An update before any prompt is a replay. */
  #onAnswer?: () => void;
  #hasConcluded = false;
  #shown = '';

  constructor(means: AgentMeans, job: Job, observer: RunObserver, rolePrompt: string) {
    this.#job = job;
    this.#observer = observer;
    this.#turn = new Turn(observer, job.sandbox.shell);
    this.ended = this.#run(means, rolePrompt);
  }

  stop(ending: Ending): void {
    this.#ending ??= ending;
    this.#stop.abort();
  }

  #report(command: Command): Promise<void> {
    return this.#job.boards.report(this.#job.parent.id, command);
  }

  #update(update: SessionUpdate): void {
    this.#observer.active(0);
    if (!this.#onAnswer) return;
    if (isAnswer(update)) this.#onAnswer();
    // After `need_help` or `submit_review`, any new tool call stops the agent, since ACP cannot end
    // its turn. A late update about the concluding call itself does not count.
    if (
      this.#hasConcluded &&
      update.sessionUpdate === 'tool_call' &&
      !CONCLUDING.test(`${update.name} ${update.title} ${JSON.stringify(update.rawInput)}`) &&
      !this.#turn.knows(update.toolCallId)
    )
      this.stop({ kind: 'completed', text: '' });
    this.#turn.update(update);
    if (this.#turn.isLooping)
      this.stop({
        kind: 'looping',
        reason: 'It kept repeating earlier calls with the same results.',
      });
  }

  #show(): void {
    const { activity } = this.#turn;
    if (activity.join('\n') === this.#shown) return;
    this.#shown = activity.join('\n');
    void this.#report((draft) => addEvidence(draft, this.#job.ref, 'work', () => ({ activity })));
  }

  /** An agent gives the cost of its whole session, but may begin at 0 again in a new process. */
  #charge(): Promise<void> {
    const { ref, task } = this.#job;
    const { cost: sessionCost } = this.#turn;
    const before =
      (this.#session?.isResumed &&
        runsOf(task).findLast(({ evidence }) => evidence.sessionCost)?.evidence.sessionCost) ||
      0;
    return this.#report((draft) => {
      if (!sessionCost) return;
      charge(draft, ref.id, { cost: sessionCost >= before ? sessionCost - before : sessionCost });
      addEvidence(draft, ref, 'work', () => ({ sessionCost }));
    });
  }

  /**
   * The first prompt of a new session: the role's prompt, the task's brief and, if an earlier
   * session was lost, its inputs again.
   */
  #brief(rolePrompt: string): string {
    const { task, boards, parent } = this.#job;
    const restated =
      attemptOf(task).childId &&
      lines(
        boards.execute(parent.id, (draft) => opening(draft, task)),
        FORGOTTEN,
      );
    const brief = restated ? amendedBrief(task) : task.prompt;
    return this.#observer.site.inward(
      [rolePrompt, `Your task:\n${brief}`, task.images && UNSEEN, restated]
        .filter(Boolean)
        .join('\n\n'),
    );
  }

  async #prompt(agent: Agent, { id: sessionId }: Session, words: string): Promise<StopReason> {
    const messageId = crypto.randomUUID();
    const text =
      [words, this.#observer.inbox.offer(messageId)].filter(Boolean).join('\n\n') || GO_ON;
    let recorded: Promise<void> | undefined;
    const record = (): Promise<void> =>
      (recorded ??= this.#observer.briefed(childOnRunner(agent.runner.name, sessionId), messageId));
    this.#onAnswer = () => void record();
    this.#turn.said = '';
    const { stopReason } = await agent.answerTo(
      agent.peer.request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] }),
    );
    await record();
    return stopReason;
  }

  async #converse(agent: Agent, session: Session, rolePrompt: string): Promise<Ending> {
    let words = session.isResumed ? '' : this.#brief(rolePrompt);
    for (let round = 0; ; round += 1) {
      const ending = this.#observer.beforeRequest();
      if (ending) return ending;
      if (round === 0)
        await this.#report((draft) =>
          charge(draft, this.#job.ref.id, { unmetered: 1 }, this.#observer.model().model),
        );
      const stopReason = await this.#prompt(agent, session, words);
      const objections = new Set(this.#turn.objections.splice(0));
      if (objections.size === 0 || round === MOST_OBJECTIONS)
        return CUT_SHORT[stopReason] ?? { kind: 'completed', text: this.#turn.said };
      words = lines('A call of yours was refused:', ...objections, GO_ON);
    }
  }

  async #open(agent: Agent, server: McpServer): Promise<Session> {
    const { model, reasoningEffort: effort, runner } = this.#observer.model();
    const late = new AbortController();
    const timer = setTimeout(
      () =>
        late.abort(new Error(agent.account(`did not open a session within ${START_SECONDS} s`))),
      START_SECONDS * 1000,
    );
    const opened = openSession(agent, {
      cwd: this.#observer.site.directory,
      mcpServers: [server],
      resumes: sessionOfChild(attemptOf(this.#job.task).childId)?.sessionId,
      model: model === runner ? undefined : model,
      effort,
    });
    return untilAborted(opened, AbortSignal.any([late.signal, this.#stop.signal])).finally(() =>
      clearTimeout(timer),
    );
  }

  async #start(means: AgentMeans, launch: Launch, server: McpServer): Promise<[Agent, Session]> {
    this.#agent = await Agent.start(means, launch, {
      update: ({ update, sessionId }) =>
        sessionId === this.#session?.id ? this.#update(update) : this.#observer.active(0),
      permit: (request) => this.#turn.permit(request, this.#stop.signal.aborted),
    });
    this.#session = await this.#open(this.#agent, server);
    return [this.#agent, this.#session];
  }

  #failure(error: unknown): Ending {
    const [agent, ending] = [this.#agent, this.#ending];
    if (ending?.kind === 'stalled' && agent)
      return { ...ending, reason: coded(ending.reason, agent.account('has hung')) };
    if (ending) return ending;
    const { reason, isSignedOut } = agent
      ? explain(agent, error)
      : { reason: messageOf(error), isSignedOut: false };
    if (!this.#session || isSignedOut) return { kind: 'start_failed', reason };
    return { kind: error instanceof AgentLost ? 'interrupted' : 'model_error', reason };
  }

  async #run(means: AgentMeans, rolePrompt: string): Promise<Ending> {
    const { task, settings, sandbox, clock, warnings } = this.#job;
    const { site } = this.#observer;
    let socket: ToolSocket | undefined;
    let watch: Watch | undefined;
    const tick = (): void => {
      this.#show();
      void watch?.look();
    };
    const stopTicking = every(clock, TICK_MS, tick, { inBackground: true });
    let ending: Ending;
    try {
      const runner = runnerNamed(settings.config, this.#observer.model().runner ?? '');
      const mayWrite = !isReadOnly(task) && !sandbox.isReadOnly;
      await this.#observer.beforeTool(mayWrite);
      socket = await openToolSocket({
        tools: toolsOfChild(this.#job, site, () => {
          this.#hasConcluded = true;
        }),
      });
      const needs = [
        socket.folder,
        ...(task.reviewer?.root ? [site.inward(task.reviewer.root)] : []),
      ];
      await means.planted.switchOffOrphans();
      const unprotected = unprotectedOf(runner);
      const launch = { runner, directory: site.directory, mayWrite, needs };
      const { server } = socket;
      const [agent, session] = await withFreshGrants(() => this.#start(means, launch, server));
      watch = await means.planted.watch(task.id, unprotected);
      ending = await untilAborted(this.#converse(agent, session, rolePrompt), this.#stop.signal);
    } catch (error) {
      ending = this.#failure(error);
    }
    this.#stop.abort();
    this.#onAnswer = undefined;
    stopTicking();
    await warnings.unlessDone('An agent may have left a process running', async () => {
      // The error is ignored, since the agent may have exited already.
      if (this.#ending && this.#session)
        void this.#agent?.peer
          .notify('session/cancel', { sessionId: this.#session.id })
          .catch(() => {});
      await this.#agent?.end();
      await socket?.close();
    });
    await watch?.end();
    this.#show();
    await this.#charge();
    return ending.kind === 'completed' ? ending : { ...ending, text: this.#turn.said };
  }
}
