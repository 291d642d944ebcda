import type { ToolCall } from '../lib/adapters/dsh/doctor/wire.ts';
import { type Action, CHANNEL, type ParentView } from '../lib/contract/rpc.ts';
import type { TaskDetail } from '../lib/contract/views.ts';
import type { RpcReply, WebHost } from './dsh.ts';
import { WHEEL } from './hosts.ts';
import { type Conversation, call, type Reply, type Request, type Script } from './model.ts';
import { type Truthy, until } from './wait.ts';

/** Each action's name, with the fields that go with it. */
type ActionArguments<Each = Action> = Each extends Action
  ? [action: Each['action'], more?: Omit<Each, 'parentId' | 'action'>]
  : never;

/** What the host gives back for a slash command. */
interface CommandResult {
  kind: 'success' | 'error';
  text?: string;
}

export const goWork = (agent: string, prompt: string, more: object = {}): ToolCall =>
  call('go_work', { agent, prompt, ...more });

export const countOf = (text: string, part: string): number => text.split(part).length - 1;

let prompts = 0;

/** An orchestrator's session, as its user and its model. The model says "Noted." unless scripted. */
export class Session {
  readonly host: WebHost;
  readonly id: string;
  readonly workspace: string;
  /** The orchestrator's own requests. */
  readonly self: Conversation;
  readonly #children = new Map<string, Conversation>();

  constructor(host: WebHost, id: string, workspace: string) {
    this.host = host;
    this.id = id;
    this.workspace = workspace;
    this.self = host.model
      .conversation('the orchestrator', ({ sessionId }) => sessionId === id)
      .always('Noted.');
  }

  /** The children in this workspace whose brief starts with this text. */
  child(brief: string): Conversation {
    // A checkout has the name of the repository's folder, which is unique among scratch folders.
    const folder = this.workspace.match(/sisyphus-\w+-\w{6}\b/g)?.at(-1) ?? this.workspace;
    const matches = ({ sessionId, opening, body }: Request): boolean =>
      sessionId !== this.id && opening.startsWith(brief) && body.includes(folder);
    const conversation =
      this.#children.get(brief) ?? this.host.model.conversation(`the child "${brief}"`, matches);
    this.#children.set(brief, conversation);
    return conversation;
  }

  /** `png` attaches an image. */
  prompt(text: string, png?: Buffer): Promise<unknown> {
    const images = png
      ? [{ type: 'image', mediaType: 'image/png', data: png.toString('base64') }]
      : [];
    return this.host.api('session.prompt', {
      sessionId: this.id,
      mode: 'queue',
      content: [{ type: 'text', text }, ...images],
    });
  }

  /** Sends a user message, and answers the request it causes with `reply`. Returns the request. */
  async respond(reply: Reply | Script): Promise<Request> {
    const text = `Request ${++prompts}.`;
    const matches = ({ sessionId, news }: Request): boolean =>
      sessionId === this.id && news.includes(text);
    const step = this.host.model.conversation(text, matches).always(reply);
    await this.prompt(text);
    return step.next();
  }

  /** The orchestrator makes these calls in one step. Returns their results. Not for `wait: true`. */
  async act(...calls: ToolCall[]): Promise<string[]> {
    const { turn } = await this.respond(calls);
    const next = (): Request | undefined =>
      this.self.requests.find((request) => request.turn > turn);
    return (await this.until('the results of the calls', next)).results;
  }

  /** Every user message in the orchestrator's latest request, notices included. */
  get told(): string {
    return this.self.requests.at(-1)?.told ?? '';
  }

  /** The first request of the orchestrator whose new user messages hold this text. */
  hears(part: string | RegExp): Promise<Request> {
    const matches = ({ news }: Request): boolean =>
      typeof part === 'string' ? news.includes(part) : part.test(news);
    return this.until(`the orchestrator to hear ${part}`, () => this.self.requests.find(matches));
  }

  /** This parent's part of the snapshot. */
  async board(): Promise<ParentView | undefined> {
    return (await this.host.boards(this.id))[this.id];
  }

  task(id: string): Promise<RpcReply<'task'>> {
    return this.host.rpc('task', { parentId: this.id, id });
  }

  /** Waits for a task to reach a status, and returns it in full. */
  async reaches(id: string, status: TaskDetail['status']): Promise<TaskDetail> {
    let task: RpcReply<'task'> | undefined;
    const probe = async (): Promise<TaskDetail | false> => {
      task = await this.task(id);
      return 'status' in task && task.status === status && task;
    };
    return until(
      () => `${id} to be ${status}; it is ${JSON.stringify(task)}\n${this.host.stderr}`,
      probe,
    );
  }

  /** An action in the panel. */
  userActs(...[action, more]: ActionArguments): Promise<RpcReply<'act'>> {
    return this.host.call(CHANNEL, 'act', { parentId: this.id, action, ...more });
  }

  async command(line: string): Promise<CommandResult> {
    const args = { agentId: this.id, line, [WHEEL ? 'submittedAttachments' : 'images']: [] };
    return (await this.host.call<{ result: CommandResult }>('/api', 'commands/execute', { args }))
      .result;
  }

  idle(): Promise<true> {
    return this.until('the orchestrator to be idle', async () => {
      const { items } = await this.host.api('session.list', {});
      return !items.find(({ sessionId }) => sessionId === this.id)?.running;
    });
  }

  until<Value>(what: string, probe: () => Value | Promise<Value>): Promise<Truthy<Value>> {
    return until(
      () =>
        `${what}\nIt was told:\n${this.told.slice(-2000)}\nThe host printed:\n${this.host.stderr}`,
      probe,
    );
  }
}
