/** An MCP client as the orchestrator. It cannot be woken, so a call with `wait` returns its notices. */

import { hash } from 'node:crypto';
import type { z } from 'zod';
import type { App } from '../../app/app.ts';
import type { Call } from '../../app/call.ts';
import { openCall } from '../../app/call.ts';
import { isIdle } from '../../app/sessions.ts';
import { invoke } from '../../app/tools/invoke.ts';
import { jsonSchemaOf } from '../../app/tools/schema.ts';
import { orchestrationStatus } from '../../app/tools/status.ts';
import type { Tool } from '../../app/tools/tool.ts';
import { userApproves, userResumes, userReturned } from '../../app/user.ts';
import { overviewOf } from '../../app/views/status.ts';
import { isParentDue } from '../../core/inbox.ts';
import { termsOf } from '../../core/model/approval.ts';
import type { Board } from '../../core/model/board.ts';
import { openTasks } from '../../core/model/board.ts';
import { isRecord } from '../../core/records.ts';
import { quote } from '../../core/refusal.ts';
import { lines } from '../../core/text/excerpt.ts';
import { inboxOf } from '../../engine/inbox.ts';
import type { Ports } from '../../engine/ports.ts';
import { TOOLS } from '../../plans/tools.ts';
import { untilBoard } from '../../plans/users-run.ts';
import type { Caller, ServedTool } from './server.ts';

/** These tools are safe to repeat, so their calls are not remembered. */
const HARMLESS = ['orchestration_status', 'list_subagents', 'cancel_work'];
const WITHOUT_WAIT = ['list_subagents', 'note'];
const WAIT = { type: 'boolean', description: 'Return only once there is something to decide' };

const MOST_REMEMBERED = 200;
/** A client that is still connected this long after a reply has read it. */
const RECEIPT_MS = 2_000;
const HISTORY_SHOWN = 20;

const REPEATED =
  'This call was accepted before, so nothing starts again. To repeat it on purpose, reword it.';

export class McpOrchestrator {
  readonly tools: readonly ServedTool[];
  readonly #app: App;
  readonly #open: () => Promise<Ports>;
  #ports?: Ports;
  /** The calls up to one that waits are one step, whose results come together. */
  #plan: string = crypto.randomUUID();
  #inTurn: Promise<unknown> = Promise.resolve();
  #waiter?: AbortController;
  /** The latest notices that were sent, and the call that they answered. */
  #sent?: { readonly key: string; readonly messageId: string; readonly text: string };

  /** `open` is put off until the first call, so that starting a client sets no work going. */
  constructor(app: App, open: () => Promise<Ports>) {
    this.#app = app;
    this.#open = open;
    this.tools = TOOLS.flatMap((tool) => {
      const schema = tool.args.parent;
      if (!schema) return [];
      const own = jsonSchemaOf(schema);
      const properties = {
        ...(isRecord(own.properties) && own.properties),
        ...(!WITHOUT_WAIT.includes(tool.name) && { wait: WAIT }),
      };
      const run = (input: unknown, caller: Caller): Promise<string> =>
        this.#call(tool, schema, input, caller);
      return {
        name: tool.name,
        description: tool.description,
        parameters: { ...own, properties },
        run,
      };
    });
  }

  async #call(tool: Tool, schema: z.ZodType, input: unknown, caller: Caller): Promise<string> {
    const { wait, ...args } = isRecord(input) ? input : {};
    const key = hash('sha256', JSON.stringify([tool.name, Object.entries(args).sort()])).slice(
      0,
      16,
    );
    const accepting = this.#inTurn.then(() => this.#accept(tool, schema, args, key));
    this.#inTurn = accepting.catch(() => {});
    const { call, reply, isRepeat } = await accepting;
    if (String(wait) !== 'true') return reply;
    // The client may have given up that call without saying so, and never read its answer.
    if (isRepeat && this.#sent?.key === key) return lines(reply, this.#sent.text);
    const news = await this.#news(call, key, caller);
    return tool === orchestrationStatus && !args.id ? news : lines(reply, news);
  }

  /** Runs the tool to its end even if the client times out, so that the client's retry gets the stored reply. */
  async #accept(
    tool: Tool,
    schema: z.ZodType,
    args: unknown,
    key: string,
  ): Promise<{ call: Call; reply: string; isRepeat?: true }> {
    const { settings } = this.#app;
    settings.reload();
    const isFirst = !this.#ports;
    this.#ports ??= await this.#open();
    const origin = { plan: this.#plan, workspace: this.#ports.parent.workspace };
    const call = await openCall(this.#app, {
      ...this.#ports,
      origin,
      signal: new AbortController().signal,
    });
    // A new connection counts as the user returning, since only a person starts a client.
    if (isFirst)
      call.execute((draft) =>
        draft.board.head.paused === 'failures' ? userResumes(draft) : userReturned(draft),
      );
    const known = call.execute(({ board }) => board.head.calls?.find((each) => each.key === key));
    if (known) return { call, reply: lines(REPEATED, known.reply), isRepeat: true };
    await this.#takeAsRead(call);
    const { text: reply } = await invoke(call, tool, schema, args);
    if (!HARMLESS.includes(tool.name))
      call.execute((draft) =>
        draft.emit({
          type: 'calls_remembered',
          calls: [...(draft.board.head.calls ?? []), { key, reply }].slice(-MOST_REMEMBERED),
        }),
      );
    return { call, reply };
  }

  /** A new call after notices begins a new step, in which an earlier call may well be meant again. */
  async #takeAsRead(call: Call): Promise<void> {
    const sent = this.#sent;
    this.#sent = undefined;
    if (!sent) return;
    await inboxOf(call.boards, call.parent.id, undefined).confirm(sent.messageId);
    call.execute(
      (draft) => draft.board.head.calls && draft.emit({ type: 'calls_remembered', calls: [] }),
    );
  }

  /**
   * Asks the client's user to approve tasks or resume the queue, and resolves to their answer. No
   * tool can do that.
   */
  async #askUser(call: Call, caller: Caller): Promise<boolean> {
    const { board } = call.execute((draft) => draft);
    const waiting = openTasks(board).filter(({ needsApproval, group }) => needsApproval && !group);
    const isPaused = board.head.paused === 'failures';
    if (waiting.length === 0 && !isPaused) return false;
    const rows = waiting.map(
      ({ id, agent, prompt, gates }) =>
        `${id} (${agent}): ${quote(prompt)}${gates.check ? `; check: ${gates.check}` : ''}`,
    );
    const isGranted = await caller.confirm(
      rows.length > 0
        ? lines('Approve these tasks?', ...rows)
        : 'Several tasks failed in a row. Go on with the queue?',
    );
    if (isGranted)
      call.execute((draft) =>
        rows.length > 0
          ? userApproves(
              draft,
              waiting.map((task) => ({ id: task.id, terms: termsOf(task) })),
            )
          : userResumes(draft),
      );
    return isGranted === true;
  }

  async #news(call: Call, key: string, caller: Caller): Promise<string> {
    const { boards, settings, clock, ledger, parent } = call;
    this.#plan = crypto.randomUUID();
    this.#waiter?.abort();
    this.#waiter = new AbortController();
    const signal = AbortSignal.any([caller.signal, this.#waiter.signal]);
    const isDue = (board: Board): boolean => isParentDue(board, settings.config, clock.now());
    do await untilBoard(call, parent.id, (board) => isDue(board) || isIdle(call, board), signal);
    while (
      !signal.aborted &&
      !call.execute(({ board }) => isDue(board)) &&
      (await this.#askUser(call, caller))
    );
    if (signal.aborted) return 'A later call waits for the news.';
    const [inbox, messageId] = [inboxOf(boards, parent.id, undefined), crypto.randomUUID()];
    const wasDue = call.execute(({ board }) => isDue(board));
    const text = lines(
      inbox.offer(messageId),
      !wasDue && call.execute((draft) => overviewOf(ledger, draft, HISTORY_SHOWN)),
    );
    this.#sent = { key, messageId, text };
    setTimeout(() => caller.signal.aborted || inbox.confirm(messageId), RECEIPT_MS);
    return text;
  }
}
