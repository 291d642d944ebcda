import type { SettingsStore } from '../config/settings.ts';
import type { Endpoints } from '../contract/rpc.ts';
import type {
  Agent,
  AgentOptions,
  ContentBlock,
  Context,
  MessageSource,
  PluginSource,
  SessionId,
  ShellExecSpec,
  ShellRunResult,
} from './host-types.ts';

export interface ChildStart {
  readonly label: string;
  readonly parent: Agent;
  readonly prompt: ContentBlock[];
  readonly cwd?: string;
  readonly agentOptions: AgentOptions;
  readonly signal: AbortSignal;
}

export interface ChildResume {
  readonly parent: Agent;
  readonly childId: SessionId;
  readonly content: ContentBlock[];
  readonly source: MessageSource;
  readonly signal: AbortSignal;
}

/** Everything that differs between generations of the host. */
export interface Generation {
  start(child: ChildStart): Promise<unknown>;
  resume(child: ChildResume): Promise<unknown>;
  /** How many live children the host allows one parent. */
  childCap(): number;
  /** The source as this host's session format stores it. */
  source(source: PluginSource): MessageSource;
  /** The ids of the agent's background jobs that have not ended. */
  runningJobs(agent: Agent): string[];
  runShell(spec: ShellExecSpec): Promise<ShellRunResult>;
  /** `ctx` has the preset roster. */
  installPreset(ctx: Context, root: string, id: string): void | Promise<void>;
  /** `ctx` has the web server and its connection. */
  serve(ctx: Context, endpoints: Endpoints): void;
  settingsStore(home: string, onChange: () => void): Promise<SettingsStore>;
}

export const runningIds = (jobs: readonly { id: string; status: string }[] = []): string[] =>
  jobs.filter(({ status }) => status === 'running').map(({ id }) => id);

/** Narrows a host service to what another generation of it offers. */
export function offers<Api>(
  service: object | undefined,
  ...methods: (keyof Api & string)[]
): service is Api & object {
  return methods.every((method) => service && typeof Reflect.get(service, method) === 'function');
}
