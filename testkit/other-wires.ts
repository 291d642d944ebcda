/** The protocols of other vendors' agents: OpenAI's Responses, and Google's generateContent. */

import type { Answer, Message, Protocol } from '../lib/adapters/dsh/doctor/wire.ts';

interface ResponsesTool {
  type: string;
  name?: string;
  description?: string;
  parameters?: unknown;
  /** What a namespace holds. */
  tools?: ResponsesTool[];
}

interface ResponsesBody {
  model: string;
  instructions?: string;
  tools?: ResponsesTool[];
  input: { type?: string; role?: string; content?: { text?: string }[] | null; output?: unknown }[];
}

/** Stands between a namespace and a tool of it. */
const WITHIN = '::';

const textIn = ({ text }: Answer): string => (typeof text === 'string' ? text : '');
const toolsIn = (
  tools: ResponsesTool[] = [],
  prefix = '',
): ReturnType<Protocol<never>['read']>['tools'] =>
  tools.flatMap(({ type, name = type, description = '', parameters, tools: inner }) =>
    inner ? toolsIn(inner, name + WITHIN) : { name: prefix + name, description, parameters },
  );

export const responses: Protocol<ResponsesBody> = {
  read: ({ model, instructions = '', tools, input }) => ({
    model,
    system: instructions,
    tools: toolsIn(tools),
    messages: input.map(
      ({ role = 'assistant', content, output }): Message =>
        output === undefined
          ? { role, text: (content ?? []).map(({ text = '' }) => text).join('\n') }
          : { role: 'tool', text: typeof output === 'string' ? output : JSON.stringify(output) },
    ),
  }),

  async *write(answer) {
    const event = (type: string, rest: object): string =>
      `event: ${type}\ndata: ${JSON.stringify({ type, ...rest })}\n\n`;
    const id = crypto.randomUUID();
    const [text, message] = [
      textIn(answer),
      { type: 'message', role: 'assistant', id: `msg_${id}` },
    ];
    yield event('response.created', { response: { id } });
    if (text) {
      yield event('response.output_item.added', { item: { ...message, content: [] } });
      yield event('response.output_text.delta', { delta: text });
      yield event('response.output_item.done', {
        item: { ...message, content: [{ type: 'output_text', text }] },
      });
    }
    for (const { name: whole, args } of answer.calls ?? []) {
      const [name, namespace] = whole.split(WITHIN).reverse();
      const item = {
        type: 'function_call',
        call_id: crypto.randomUUID(),
        name,
        namespace,
        arguments: JSON.stringify(args),
      };
      yield event('response.output_item.done', { item });
    }
    yield event('response.completed', {
      response: { id, usage: { input_tokens: 100, output_tokens: 10, total_tokens: 110 } },
    });
  },
};

interface Part {
  text?: string;
  functionResponse?: { response: unknown };
}

interface GeminiBody {
  systemInstruction?: { parts: Part[] };
  tools?: {
    functionDeclarations?: { name: string; description: string; parametersJsonSchema?: unknown }[];
  }[];
  contents: { role: string; parts: Part[] }[];
}

export const gemini: Protocol<GeminiBody> = {
  read: ({ systemInstruction, tools = [], contents }) => ({
    model: 'gemini',
    system: (systemInstruction?.parts ?? []).map(({ text }) => text).join(''),
    tools: tools
      .flatMap(({ functionDeclarations = [] }) => functionDeclarations)
      .map(({ name, description, parametersJsonSchema: parameters }) => ({
        name,
        description,
        parameters,
      })),
    messages: contents.flatMap(({ role, parts }) =>
      parts.map(
        ({ text = '', functionResponse }): Message =>
          functionResponse
            ? { role: 'tool', text: JSON.stringify(functionResponse.response) }
            : { role: role === 'model' ? 'assistant' : role, text },
      ),
    ),
  }),

  async *write(answer) {
    const parts = [
      ...(textIn(answer) ? [{ text: textIn(answer) }] : []),
      ...(answer.calls ?? []).map((functionCall) => ({ functionCall })),
    ];
    const usageMetadata = { promptTokenCount: 100, candidatesTokenCount: 10, totalTokenCount: 110 };
    yield `data: ${JSON.stringify({ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }], usageMetadata })}\n\n`;
  },
};
