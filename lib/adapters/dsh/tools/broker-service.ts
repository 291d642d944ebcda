/** The `sisyphus` service: it turns the broker's tools into the host's, and gives each agent its prompt. */

import type { PromptAssembly } from '@deepseek-ai/dsh-system-prompt';
import { z } from 'zod';
import { openCall } from '../../../app/call.ts';
import { rolesIn } from '../../../app/project.ts';
import { invoke } from '../../../app/tools/invoke.ts';
import { jsonSchemaOf } from '../../../app/tools/schema.ts';
import type { Reply, Tool } from '../../../app/tools/tool.ts';
import { entryOf } from '../../../config/layers.ts';
import { refOf } from '../../../core/model/task.ts';
import { isRecord } from '../../../core/records.ts';
import { isRefusal, Refusal } from '../../../core/refusal.ts';
import type { Bridge } from '../bridge.ts';
import { textBlocks } from '../conversation/delivery.ts';
import type { Agent, Context, ToolDefinition, ToolExecution } from '../host-types.ts';
import type { Member, Members } from '../members.ts';
import type { Children } from '../runner/children.ts';
import { RUN_CODE } from './bundles.ts';

declare module '@deepseek-ai/cordis' {
  interface Context {
    sisyphus: BrokerService;
  }
}

const PROMPT_VARIABLE = 'sisyphus_prompt';
/**
 * The host's advice on talking to a person in its WebUI, on changing the host itself, and on what to do
 * when refused, for which a child has `need_help`.
 */
const NOT_FOR_CHILDREN =
  /^(ui:deliverable-file-references|context:file-reference|app:web-surface|harness:source|subagent:delegation)$/;
/** A section on several tools goes with one of them. */
const TOOL_OF_SECTION = {
  goal: 'get_goal',
  jobs: 'job_list',
  pty: 'terminal_send',
  'session-query': 'session_search',
};

const IN_CODE_MODE =
  'This host lacks a way to list the tools behind run_code, so Sisyphus cannot work in its code mode. ' +
  'Switch to the native tool registry.';

export class BrokerService {
  readonly #bridge: Bridge;
  readonly #members: Members;
  readonly #children: Children;
  /** Called when tools appear, since agents that are already live may now be ours. */
  onMounted: () => void = () => {};

  constructor(bridge: Bridge, members: Members, children: Children) {
    this.#bridge = bridge;
    this.#members = members;
    this.#children = children;
  }

  // An arrow function, because cordis calls a service through a proxy, which has no private fields.
  readonly mount = (ctx: Context, tools: readonly Tool[]): void => {
    for (const tool of tools) {
      const definition = this.#define(tool);
      ctx.tools.register(definition);
      ctx.effect(() => {
        this.#members.tools.set(definition, tool);
        return () => void this.#members.tools.delete(definition);
      });
    }
    // As a variable's value, a role's text is not searched for the host's {{placeholders}}.
    ctx.systemPrompt.variable(PROMPT_VARIABLE, ({ agent }) => this.#promptFor(agent));
    ctx.systemPrompt.section({ name: 'sisyphus:role', order: 1, text: `{{${PROMPT_VARIABLE}}}` });
    this.onMounted();
  };

  #promptFor(agent: Agent | undefined): string {
    const { prompts, warnings } = this.#bridge.app;
    // Only an agent that has the broker gets here.
    if (agent && !this.#members.hasBroker(agent) && this.#bridge.ctx.tools.get(RUN_CODE, agent))
      warnings.raise('code mode', IN_CODE_MODE);
    const { origin, cwd = process.cwd() } = agent?.session.header ?? {};
    if (origin !== 'subagent') return prompts.forParent(rolesIn(this.#bridge.app, cwd).all);
    const member = this.#members.known(agent);
    return member?.kind === 'child' && member.task ? prompts.forChild(member.task) : '';
  }

  /** Takes out what the member must not see. */
  tailor(member: Member, assembly: PromptAssembly): PromptAssembly {
    const hides = (name: string): boolean => this.#members.hides(member, name);
    const isAboutHiddenTool = (section: string): boolean => {
      const [kind, tool = ''] = section.split(':');
      return kind === 'tool' && hides(entryOf(TOOL_OF_SECTION, tool) ?? tool);
    };
    const isOfUse = ({ name }: { name: string }): boolean =>
      !isAboutHiddenTool(name) && !(member.kind === 'child' && NOT_FOR_CHILDREN.test(name));
    return {
      ...assembly,
      sections: assembly.sections.filter(isOfUse),
      contexts: assembly.contexts.filter(isOfUse),
      // Hosts after 0.2.1 assemble no tools here. The member's restriction alone hides them there.
      ...(assembly.tools && { tools: assembly.tools.filter(({ name }) => !hides(name)) }),
    };
  }

  #define(tool: Tool): ToolDefinition {
    const [fullest = z.object({})] = Object.values(tool.args);
    const field = (value: unknown, name: string): string =>
      isRecord(value) ? String(value[name] ?? '') : '';
    return {
      name: tool.name,
      description: tool.description,
      parameters: jsonSchemaOf(fullest),
      output: {
        schema: {
          type: 'object',
          properties: { text: { type: 'string' }, taskId: { type: 'string' } },
        },
        render: (_args, value) => textBlocks(field(value, 'text')),
        presentationMeta: (_args, value) => ({ taskId: field(value, 'taskId') }),
      },
      // `CallOrder` keeps overlapping calls in order only for a parent, so a child's tools run one by one.
      isConcurrencySafe: () => Object.keys(tool.args).every((audience) => audience === 'parent'),
      execute: async (args, exec) => {
        const member = this.#members.known(exec.agent);
        const run = (): Promise<Reply> => this.#run(tool, args, exec);
        const reply = member?.kind === 'parent' ? member.parent.calls.inTurn(exec, run) : run();
        const { text, taskId = '', endsTurn } = await reply;
        if (endsTurn) exec.concludeTurn();
        return { text, taskId };
      },
    };
  }

  async #run(tool: Tool, input: unknown, exec: ToolExecution): Promise<Reply> {
    const { app } = this.#bridge;
    const member = exec.agent && this.#members.admit(exec.agent);
    const schema = member && tool.args[member.audience];
    const parent =
      member?.kind === 'child' ? this.#members.parent(member.parentId) : member?.parent;
    const run = exec.agent && this.#children.runOf(exec.agent);
    if (!member || !schema)
      throw new Refusal('not_allowed', `${tool.name} is not available to you.`);
    if (!parent || (member.kind === 'child' && !run?.isWorking)) {
      throw new Refusal('wrong_state', 'You are not running a task now. Answer in plain text.');
    }
    const ref = run && refOf(run.task);
    const call = await openCall(app, {
      ...parent.ports,
      origin: parent.origin,
      ref,
      signal: exec.signal,
    });
    try {
      const reply = await invoke(call, tool, schema, input, run?.observer.site);
      if (reply.endsTurn && member.kind === 'parent') parent.waits();
      else if (reply.endsTurn) run?.concluded();
      return reply;
    } catch (error) {
      if (isRefusal(error, 'dispatch_limit')) parent.brakes.hitLimit();
      throw error;
    }
  }
}
