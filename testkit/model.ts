/** The only stand-in: a model server on loopback whose answers a script gives. */

import { once } from 'node:events';
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import { text as readText } from 'node:stream/consumers';
import {
  type Answer,
  chat,
  type Heard,
  type Message,
  messages,
  type Protocol,
  type ToolCall,
} from '../lib/adapters/dsh/doctor/wire.ts';
import { gemini, responses } from './other-wires.ts';
import { until } from './wait.ts';

export type Reply =
  | string
  | Answer
  | ToolCall
  | ToolCall[]
  | { status: number; message?: string; retryAfter?: number };

export const call = (name: string, args: unknown = {}): ToolCall => ({ name, args });
export const bash = (command: string): ToolCall =>
  call('bash', { command, description: 'Run a command' });
export const write = (file_path: string, content: string): ToolCall =>
  call('write', { file_path, content });

export interface Request extends Heard {
  sessionId: string;
  /** The request as it was sent. */
  body: string;
  at: number;
  /** The session's first message: the user's goal, or the child's brief. */
  opening: string;
  /** How many answers the conversation already holds. */
  turn: number;
  /** The user messages since the last answer, and all of them. */
  news: string;
  told: string;
  /** The tool results since the last answer. */
  results: string[];
  toolNames: string[];
  answered: boolean;
  /** The host hung up before it had an answer. */
  aborted: boolean;
  reply(reply: Reply): void;
}

export type Script = (request: Request) => Reply | undefined | Promise<Reply | undefined>;

/** By the last word of a request's path. */
const PROTOCOLS: Record<string, Protocol<never>> = {
  messages,
  completions: chat,
  responses,
  streamGenerateContent: gemini,
};

async function send(
  response: ServerResponse,
  protocol: Pick<Protocol<unknown>, 'write'>,
  reply: Reply,
): Promise<void> {
  if (typeof reply === 'object' && 'status' in reply) {
    const error = { message: reply.message ?? 'scripted failure', type: 'scripted_error' };
    response
      .writeHead(reply.status, {
        'content-type': 'application/json',
        ...(reply.retryAfter ? { 'retry-after': String(reply.retryAfter) } : {}),
      })
      .end(JSON.stringify({ error }));
    return;
  }
  const answer: Answer =
    typeof reply === 'string'
      ? { text: reply }
      : Array.isArray(reply)
        ? { calls: reply }
        : 'name' in reply
          ? { calls: [reply] }
          : reply;
  response.writeHead(200, { 'content-type': 'text/event-stream' });
  for await (const chunk of protocol.write(answer)) {
    if (response.destroyed) return;
    response.write(chunk);
    if (answer.breaks === 'connection') return void response.write('', () => response.destroy());
    if (answer.breaks) break;
  }
  response.end();
}

/** Some of the model's requests, such as one child's. They hang until they are answered. */
export class Conversation {
  #taken = 0;
  readonly #model: ScriptedModel;
  readonly #label: string;
  readonly #matches: (request: Request) => boolean;

  constructor(model: ScriptedModel, label: string, matches: (request: Request) => boolean) {
    this.#model = model;
    this.#label = label;
    this.#matches = matches;
  }

  get requests(): Request[] {
    return this.#model.requests.filter(this.#matches);
  }

  /** The next request that this object has not handed out yet. */
  next(): Promise<Request> {
    const index = this.#taken++;
    return until(
      () => `request ${index + 1} of ${this.#label}\n${this.#model.diagnose()}`,
      () => this.requests[index],
    );
  }

  /** Answers the next request, and returns it. */
  async answer(reply: Reply): Promise<Request> {
    const request = await this.next();
    request.reply(reply);
    return request;
  }

  /** Answers every request from now on, and any that is waiting. */
  always(script: Script | Reply): this {
    this.#model.on((request) =>
      this.#matches(request)
        ? typeof script === 'function'
          ? script(request)
          : script
        : undefined,
    );
    return this;
  }
}

export class ScriptedModel {
  readonly requests: Request[] = [];
  url = '';
  /** Adds to the message of a wait that gives up. */
  diagnose = (): string => '';
  readonly #scripts: Script[] = [];
  readonly #server = createServer((incoming, response) => void this.#serve(incoming, response));

  static async start(): Promise<ScriptedModel> {
    const model = new ScriptedModel();
    await once(model.#server.listen(0, '127.0.0.1'), 'listening');
    const address = model.#server.address();
    if (!address || typeof address === 'string') throw new Error('The model server has no port.');
    model.url = `http://127.0.0.1:${address.port}`;
    return model;
  }

  /** The latest script that returns a reply answers. */
  on(script: Script): void {
    this.#scripts.unshift(script);
    for (const request of this.requests)
      if (!request.answered && !request.aborted) void this.#run(request, [script]);
  }

  conversation(label: string, matches: (request: Request) => boolean): Conversation {
    return new Conversation(this, label, matches);
  }

  async #run(request: Request, scripts: Script[]): Promise<void> {
    for (const script of scripts) {
      const reply = await script(request);
      if (reply !== undefined) return request.reply(reply);
    }
  }

  async #serve(incoming: IncomingMessage, response: ServerResponse): Promise<void> {
    // A host that is killed mid-request sends half a body.
    const body = await readText(incoming).catch(() => undefined);
    const protocol = PROTOCOLS[incoming.url?.replace(/\?.*/, '').split(/[/:]/).at(-1) ?? ''];
    if (!body || !protocol) return void response.writeHead(404).end();
    const heard = protocol.read(JSON.parse(body) as never);
    // A request without tools is the host asking for a session's title.
    if (heard.tools.length === 0) return send(response, protocol, 'Scripted session');
    const recent = heard.messages.slice(
      heard.messages.findLastIndex(({ role }) => role === 'assistant') + 1,
    );
    const texts = (list: Message[], wanted: string): string[] =>
      list.filter(({ role }) => role === wanted).map(({ text }) => text);
    const request: Request = {
      ...heard,
      sessionId: String(incoming.headers['x-deepseek-harness-session-id']),
      body,
      at: performance.now(),
      opening: heard.messages[0]?.text ?? '',
      turn: texts(heard.messages, 'assistant').length,
      news: texts(recent, 'user').join('\n'),
      told: texts(heard.messages, 'user').join('\n'),
      results: texts(recent, 'tool'),
      toolNames: heard.tools.map(({ name }) => name),
      answered: false,
      aborted: false,
      reply(reply) {
        if (request.answered) return;
        request.answered = true;
        void send(response, protocol, reply);
      },
    };
    response.on('close', () => {
      request.aborted = !response.writableEnded;
    });
    this.requests.push(request);
    await this.#run(request, [...this.#scripts]);
  }

  close(): void {
    this.#server.close();
    this.#server.closeAllConnections();
  }
}
