/** Serves tools over MCP. The only code that knows its SDK, which loads on first use. */

import type { Readable, Writable } from 'node:stream';
import type { Server, ServerContext } from '@modelcontextprotocol/server';
import { messageOf, quote } from '../../core/refusal.ts';

export interface Caller {
  /** Aborts when the client has given the call up. */
  readonly signal: AbortSignal;
  /** Asks the client's user, and not its model. Undefined if the client cannot. */
  confirm(question: string): Promise<boolean | undefined>;
}

export interface ServedTool {
  readonly name: string;
  readonly description: string;
  readonly parameters: Record<string, unknown>;
  run(input: unknown, caller: Caller): Promise<string>;
}

export interface Offer {
  readonly tools: readonly ServedTool[];
  readonly instructions?: string;
}

/** Some clients wait for as long as they hear of progress. */
const PROGRESS_MS = 10_000;
const CONFIRM_MS = 86_400_000;

function callerOf(server: Server, { mcpReq: { signal } }: ServerContext): Caller {
  return {
    signal,
    async confirm(message) {
      if (!server.getClientCapabilities()?.elicitation) return undefined;
      const requestedSchema = { type: 'object', properties: {} } as const;
      const { action } = await server.elicitInput(
        { message, requestedSchema },
        { signal, timeout: CONFIRM_MS },
      );
      return action === 'accept';
    },
  };
}

function showProgress({ mcpReq }: ServerContext): NodeJS.Timeout | undefined {
  const progressToken = mcpReq._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let progress = 0;
  // A client that has gone ends the call too.
  const tell = (): Promise<void> =>
    mcpReq
      .notify({ method: 'notifications/progress', params: { progressToken, progress: ++progress } })
      .catch(() => {});
  return setInterval(tell, PROGRESS_MS);
}

export const loadServer = (): Promise<
  [
    typeof import('@modelcontextprotocol/server'),
    typeof import('@modelcontextprotocol/server/stdio'),
  ]
> =>
  Promise.all([
    import('@modelcontextprotocol/server'),
    import('@modelcontextprotocol/server/stdio'),
  ]);

export async function serveTools(
  { tools, instructions }: Offer,
  input: Readable,
  output: Writable,
): Promise<void> {
  const [sdk, stdio] = await loadServer();
  const create = (): Server => {
    const server = new sdk.Server(
      { name: 'sisyphus', version: '1' },
      { capabilities: { tools: {} }, instructions },
    );
    server.setRequestHandler('tools/list', () => ({
      tools: tools.map(({ name, description, parameters }) => ({
        name,
        description,
        inputSchema: { ...parameters, type: 'object' as const },
        // Claude Code would otherwise spend a request on looking each one up.
        _meta: { 'anthropic/alwaysLoad': true },
      })),
    }));
    server.setRequestHandler('tools/call', async ({ params }, context) => {
      const timer = showProgress(context);
      try {
        const tool = tools.find(({ name }) => name === params.name);
        if (!tool) throw new Error(`There is no tool ${quote(params.name)}.`);
        return {
          content: [
            { type: 'text', text: await tool.run(params.arguments, callerOf(server, context)) },
          ],
        };
      } catch (error) {
        return { isError: true, content: [{ type: 'text', text: messageOf(error) }] };
      } finally {
        clearInterval(timer);
      }
    });
    return server;
  };
  stdio.serveStdio(create, { transport: new stdio.StdioServerTransport(input, output) });
}
