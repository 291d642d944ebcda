/** The two protocols in which hosts talk to DeepSeek: chat completions, and Messages. */

export interface Message {
  role: string;
  text: string;
}

export interface ToolCall {
  name: string;
  args: unknown;
}

export interface Usage {
  input?: number;
  cached?: number;
  output?: number;
}

export interface Answer {
  text?: string | AsyncIterable<string>;
  calls?: ToolCall[];
  usage?: Usage;
  maxTokens?: boolean;
  /** After the first event the stream ends as if complete, or the connection drops. */
  breaks?: 'stream' | 'connection';
}

export interface Heard {
  model: string;
  effort?: string;
  system: string;
  tools: { name: string; description: string; parameters: unknown }[];
  /** Roles are `user`, `assistant` and `tool`. */
  messages: Message[];
}

export interface Protocol<Body> {
  read(body: Body): Heard;
  /** The answer as server-sent events. */
  write(answer: Answer): AsyncIterable<string>;
}

interface Block {
  type: string;
  text?: string;
  /** What a `tool_result` block holds. */
  content?: Content;
}

type Content = string | Block[] | null;

interface ChatBody {
  model: string;
  reasoning_effort?: string;
  tools?: { function: Heard['tools'][number] }[];
  messages: { role: string; content: Content }[];
}

interface MessagesBody {
  model: string;
  output_config?: { effort?: string };
  system?: Content;
  tools?: { name: string; description: string; input_schema: unknown }[];
  messages: { role: string; content: string | Block[] }[];
}

const textOf = (content?: Content): string =>
  typeof content === 'string' ? content : (content ?? []).map((block) => block.text ?? '').join('');

const callId = (): string => `call_${crypto.randomUUID().slice(0, 13)}`;
const chunksOf = (text: Answer['text']): string[] | AsyncIterable<string> =>
  typeof text === 'string' ? [text] : (text ?? []);
const usageOf = ({ usage }: Answer): Required<Usage> => ({
  input: 100,
  cached: 0,
  output: 10,
  ...usage,
});

export const chat: Protocol<ChatBody> = {
  read: (body: ChatBody): Heard => ({
    model: body.model,
    effort: body.reasoning_effort,
    system: body.messages
      .filter(({ role }) => role === 'system')
      .map(({ content }) => textOf(content))
      .join('\n'),
    tools: (body.tools ?? []).map((tool) => tool.function),
    messages: body.messages
      .filter(({ role }) => role !== 'system')
      .map(({ role, content }) => ({ role, text: textOf(content) })),
  }),

  async *write(answer: Answer): AsyncGenerator<string> {
    const event = (delta: object, rest: object = {}, usage?: object): string =>
      `data: ${JSON.stringify({ choices: [{ index: 0, delta, ...rest }], usage })}\n\n`;
    for await (const content of chunksOf(answer.text)) yield event({ role: 'assistant', content });
    for (const [index, { name, args }] of (answer.calls ?? []).entries()) {
      const call = {
        index,
        id: callId(),
        type: 'function',
        function: { name, arguments: JSON.stringify(args) },
      };
      yield event({ tool_calls: [call] });
    }
    const { input, cached, output } = usageOf(answer);
    const finish_reason = answer.maxTokens
      ? 'length'
      : answer.calls?.length
        ? 'tool_calls'
        : 'stop';
    const usage = {
      prompt_tokens: input + cached,
      prompt_cache_hit_tokens: cached,
      completion_tokens: output,
    };
    yield `${event({}, { finish_reason }, usage)}data: [DONE]\n\n`;
  },
};

function unpack({ role, content }: MessagesBody['messages'][number]): Message[] {
  if (typeof content === 'string' || role === 'assistant') return [{ role, text: textOf(content) }];
  return content.map((block) =>
    block.type === 'tool_result'
      ? { role: 'tool', text: textOf(block.content) }
      : { role, text: block.text ?? '' },
  );
}

export const messages: Protocol<MessagesBody> = {
  read(body: MessagesBody): Heard {
    const all = body.messages.flatMap(unpack);
    const inHistory = all.filter(({ role }) => role === 'system').map(({ text }) => text);
    return {
      model: body.model,
      effort: body.output_config?.effort,
      system: [textOf(body.system), ...inHistory].join(''),
      tools: (body.tools ?? []).map(({ name, description, input_schema }) => ({
        name,
        description,
        parameters: input_schema,
      })),
      messages: all.filter(({ role }) => role !== 'system'),
    };
  },

  async *write(answer: Answer): AsyncGenerator<string> {
    const event = (type: string, rest: object = {}): string =>
      `event: ${type}\ndata: ${JSON.stringify({ type, ...rest })}\n\n`;
    const { input, cached, output } = usageOf(answer);
    const usage = { input_tokens: input, cache_read_input_tokens: cached, output_tokens: 0 };
    yield event('message_start', {
      message: { id: callId(), role: 'assistant', content: [], usage },
    });
    let index = 0;
    if (answer.text !== undefined) {
      yield event('content_block_start', { index, content_block: { type: 'text', text: '' } });
      for await (const text of chunksOf(answer.text)) {
        yield event('content_block_delta', { index, delta: { type: 'text_delta', text } });
      }
      yield event('content_block_stop', { index: index++ });
    }
    for (const { name, args } of answer.calls ?? []) {
      yield event('content_block_start', {
        index,
        content_block: { type: 'tool_use', id: callId(), name, input: {} },
      });
      yield event('content_block_delta', {
        index,
        delta: { type: 'input_json_delta', partial_json: JSON.stringify(args) },
      });
      yield event('content_block_stop', { index: index++ });
    }
    const stop_reason = answer.maxTokens
      ? 'max_tokens'
      : answer.calls?.length
        ? 'tool_use'
        : 'end_turn';
    yield event('message_delta', { delta: { stop_reason }, usage: { output_tokens: output } });
    yield event('message_stop');
  },
};
