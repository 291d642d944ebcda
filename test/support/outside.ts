/** A project, a scripted model and the command line, for tests of outside agents. */

import { readdirSync, readFileSync } from 'node:fs';
import type { TestContext } from 'node:test';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { shellCall } from '../../testkit/agents.ts';
import { CommandLine } from '../../testkit/command-line.ts';
import { ScriptedModel } from '../../testkit/model.ts';
import { Repository } from '../../testkit/repository.ts';
import { expecting, exporting, shop } from './shop.ts';

export async function outside(t: TestContext, files = shop()) {
  const model = await ScriptedModel.start();
  t.after(() => model.close());
  const cli = new CommandLine(model.url).withAgents();
  model.diagnose = () =>
    `The last request ended with ${JSON.stringify(model.requests.at(-1)?.messages.slice(-3)).slice(-1500)}`;
  return {
    model,
    cli,
    repo: Repository.create(files),
    child: (brief: string) => childOn(model, brief),
  };
}

/** The requests of the child whose brief is this, on whichever agent. */
export function childOn(model: ScriptedModel, brief: string) {
  const conversation = model.conversation(brief, ({ told }) =>
    told.includes(`Your task:\n${brief}`),
  );
  return Object.assign(conversation, {
    /** Answers the next request with a command, and returns that request. */
    async runs(command: string) {
      const request = await conversation.next();
      request.reply(shellCall(request, command));
      return request;
    },
  });
}

const writing = (path: string, text: string) =>
  `echo ${Buffer.from(text).toString('base64')} | base64 -d | tee ${path}`;

/** A command that makes the module give this value, and its new test expect that. */
export const adding = (name: string, value: number, expected = value) =>
  `${writing(`${name}.js`, exporting(value))} && ${writing(`${name}.test.js`, expecting(name, expected))}`;

export async function connect(
  t: TestContext,
  cli: CommandLine,
  cwd: string,
  options: { args?: string[]; approves?: (question: string) => boolean } = {},
) {
  const { args = [], approves } = options;
  const client = new Client(
    { name: 'test', version: '1' },
    { capabilities: approves ? { elicitation: { form: {} } } : {} },
  );
  if (approves)
    client.setRequestHandler('elicitation/create', ({ params }) => ({
      action: approves(params.message) ? 'accept' : 'decline',
      content: {},
    }));
  const transport = new StdioClientTransport({
    command: cli.program,
    args: ['mcp', ...args],
    cwd,
    env: cli.env,
  });
  await client.connect(transport);
  t.after(() => client.close());
  const call = async (name: string, args: object = {}, more: object = {}): Promise<string> => {
    const { content, isError } = await client.callTool(
      { name, arguments: args },
      { timeout: 300_000, ...more },
    );
    return `${isError ? 'ERROR: ' : ''}${content[0].text}`;
  };
  return { client, transport, call };
}

/** The processes of agents and checks that have this scratch home. */
export const processesOf = ({ home }: CommandLine): string[] =>
  readdirSync('/proc').flatMap((pid) => {
    try {
      const environment = readFileSync(`/proc/${pid}/environ`, 'latin1');
      const isOurs =
        environment.split('\0').includes(`HOME=${home}`) && environment.includes('SISYPHUS_CHECK=');
      return isOurs ? readFileSync(`/proc/${pid}/cmdline`, 'utf8') : [];
    } catch {
      return [];
    }
  });
