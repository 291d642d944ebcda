/** Who each agent is to the plugin, and the limits that follow from that. */

import type { SandboxMode } from '@deepseek-ai/dsh-sandbox';
import { jsonSchemaOf } from '../../app/tools/schema.ts';
import { type Audience, audienceOf, type Tool } from '../../app/tools/tool.ts';
import { matcherOf } from '../../config/globs.ts';
import { asParentId, keyOf, type ParentId } from '../../contract/vocabulary.ts';
import type { Task } from '../../core/model/task.ts';
import { isReadOnly } from '../../engine/policy/rules.ts';
import type { Bridge } from './bridge.ts';
import type { Agent, ToolDefinition } from './host-types.ts';
import { ParentAgent } from './orchestrator/parent-agent.ts';
import type { Undo } from './patches/method.ts';
import { Settlements } from './patches/settlements.ts';
import type { Children } from './runner/children.ts';
import { BUNDLED_TOOLS, leaveCodeMode, RUN_CODE, restrictTools } from './tools/bundles.ts';
import { isAmong, isKnown, isReviewersTool, WRITING_TOOLS } from './tools/names.ts';

export type Member = { readonly audience: Audience } & (
  | { readonly kind: 'parent'; readonly parent: ParentAgent }
  /** `task` is absent for a subagent that this plugin did not start. */
  | { readonly kind: 'child'; readonly parentId: ParentId; readonly task?: Task }
);

/** The host's own ways to start or drive other agents. */
const HIDDEN_FROM_ALL =
  /^(subagent(_.+)?|(session_)?send_message|interrupt_agent|list_agents|report|workflow|ralph)$/;
/**
 * These need a user, whom a child does not have, would keep it going after its report, or would move
 * it out of the folder in which its change is measured.
 */
const HIDDEN_FROM_CHILD =
  /^(ask_user_question|exit_plan_mode|present|schedule_.+|(get|create|update)_goal|working_directory)$/;
export class Members {
  /** The broker's tools, by the definitions under which the host knows them. */
  readonly tools = new Map<ToolDefinition, Tool>();
  readonly #settlements: Settlements;
  readonly #bridge: Bridge;
  readonly #children: Children;
  readonly #members = new WeakMap<Agent, Member>();
  readonly #undo = new Map<Agent, Undo[]>();
  readonly #parents = new Map<ParentId, ParentAgent>();

  constructor(bridge: Bridge, children: Children) {
    this.#bridge = bridge;
    this.#children = children;
    this.#settlements = new Settlements(bridge.ctx);
  }

  known(agent: Agent | undefined): Member | undefined {
    return agent && this.#members.get(agent);
  }

  parent(id: ParentId): ParentAgent | undefined {
    return this.#parents.get(id);
  }

  toolNamed(name: string): Tool | undefined {
    return this.tools.values().find((tool) => tool.name === name);
  }

  /** Other plugins use the same tool names, so the definition itself must be the broker's. */
  hasBroker(agent: Agent): boolean {
    const definition = this.#bridge.ctx.tools.get('go_work', agent);
    return definition !== undefined && this.tools.has(definition);
  }

  /** Call only once the agent's preset is fixed: a blank session can still switch it. */
  admit(agent: Agent): Member | undefined {
    const known = this.#members.get(agent);
    if (known || !this.hasBroker(agent)) return known;
    // A fork has a parent session too, but orchestrates on its own.
    const member =
      agent.session.header.origin === 'subagent' ? this.#child(agent) : this.#parent(agent);
    this.#members.set(agent, member);
    const undos = [this.#restrict(agent, member), ...this.#ownArguments(agent, member)];
    this.#undo.set(agent, undos);
    if (member.kind === 'parent') {
      undos.push(this.#settlements.silence(agent));
      void member.parent.catchUp();
    } else if (member.task) this.#settlements.expect(agent.id);
    if (member.kind === 'child') undos.push(leaveCodeMode(this.#bridge.ctx, agent));
    this.confine(agent);
    return member;
  }

  #parent(agent: Agent): Member {
    const parent = new ParentAgent(this.#bridge, this.#children, agent);
    this.#parents.get(parent.id)?.waker.close();
    this.#parents.set(parent.id, parent);
    this.#bridge.app.engine.attach(parent.ports);
    return { kind: 'parent', audience: 'parent', parent };
  }

  #child(agent: Agent): Member {
    const parentId = asParentId(agent.session.header.parentSession ?? '');
    const task =
      this.#children.runOf(agent)?.task ??
      this.#bridge.app.ledger.recall(parentId, keyOf(agent.id));
    return { kind: 'child', audience: task ? audienceOf(task) : 'worker', parentId, task };
  }

  /** The user vouches for a tool that we do not know. */
  isTrusted(name: string): boolean {
    return matcherOf(this.#bridge.app.settings.config.trustedTools)(name);
  }

  /** An agent sees only its own tools, and a call to any other is refused all the same. */
  hides(member: Member, name: string): boolean {
    const own = this.toolNamed(name);
    if (own) {
      const task = member.kind === 'child' ? member.task : undefined;
      return !own.args[member.audience] || (own.isFor !== undefined && !(task && own.isFor(task)));
    }
    if (name === RUN_CODE) return member.kind === 'child';
    if (HIDDEN_FROM_ALL.test(name) || BUNDLED_TOOLS.test(name)) return true;
    if (member.kind === 'parent') return false;
    const { reviewer, role } = member.task ?? {};
    if (HIDDEN_FROM_CHILD.test(name) || !(isKnown(name) || this.isTrusted(name))) return true;
    if (reviewer?.tools) return !isReviewersTool(reviewer.tools, name);
    if (
      (role?.tools && !isAmong(role.tools, name)) ||
      (name === 'skill' && role?.skills?.length === 0)
    )
      return true;
    return !!member.task && isReadOnly(member.task) && WRITING_TOOLS.includes(name);
  }

  /** The host refuses a restriction that names a tool which it lacks. */
  #restrict(agent: Agent, member: Member): () => void {
    const { ctx, abilities, app } = this.#bridge;
    const deny = abilities
      .listTools(agent)
      .map(({ name }) => name)
      .filter((name) => this.hides(member, name));
    const asked = member.kind === 'child' ? member.task?.role?.tools : undefined;
    for (const name of deny.filter((each) => asked?.includes(each))) {
      const isWithheld = (): boolean => !isKnown(name) && !this.isTrusted(name);
      const message = `A role names the tool ${name}, which children get only if trustedTools lists it.`;
      if (isWithheld()) app.warnings.raise(`tool ${name}`, message, isWithheld);
    }
    return restrictTools(ctx, agent, deny);
  }

  /** Where a tool's arguments differ by audience, the agent gets a definition of its own. */
  #ownArguments(agent: Agent, member: Member): Undo[] {
    return [...this.tools].flatMap(([definition, { name, args }]) => {
      const own = args[member.audience];
      const parameters = own && jsonSchemaOf(own);
      const isSeen = this.#bridge.ctx.tools.get(name, agent) === definition;
      return isSeen && parameters && parameters !== definition.parameters
        ? [agent.ctx.tools.register({ ...definition, parameters })]
        : [];
    });
  }

  /** Gives a child its parent's sandbox mode as it is now, or read-only if its role reads. */
  confine(agent: Agent): void {
    const member = this.#members.get(agent);
    if (member?.kind !== 'child' || !member.task) return;
    const { sandboxPolicy } = this.#bridge.ctx;
    const modeOf = ({ session }: Agent): SandboxMode => sandboxPolicy.resolve({ session }).mode;
    const parent = this.#parents.get(member.parentId)?.agent;
    const mode = isReadOnly(member.task) ? 'read-only' : modeOf(parent ?? agent);
    if (mode !== modeOf(agent))
      agent.session.append('sandbox/mode', { mode, source: 'delegation' });
  }

  dismiss(agent: Agent): void {
    const member = this.#members.get(agent);
    this.#members.delete(agent);
    for (const undo of this.#undo.get(agent) ?? []) undo();
    this.#undo.delete(agent);
    if (member?.kind !== 'parent' || this.#parents.get(member.parent.id) !== member.parent) return;
    this.#parents.delete(member.parent.id);
    member.parent.waker.close();
    this.#bridge.app.engine.detach(member.parent.id);
  }

  async close(): Promise<void> {
    await this.#settlements.drain();
    for (const agent of [...this.#undo.keys()]) this.dismiss(agent);
  }
}
