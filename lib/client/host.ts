/** All that the client knows of the host's browser side. It detects versions by their methods. */

import type { ComponentType } from 'react';

interface Store<State> {
  getSnapshot(): State;
  subscribe(listener: () => void): () => void;
}

interface ChildAddress {
  readonly parentSessionId: string;
  readonly childSessionId: string;
  readonly mode: 'continuable';
}

export interface SessionEntry {
  readonly displayTitle?: string;
  readonly cwd?: string;
  readonly updatedAt?: number;
  readonly parentId?: string;
  /** A fork has a `parentId` too; only a child session has an `origin`. */
  readonly origin?: 'subagent';
}

export interface ClientContext {
  inject(services: string[], start: (ctx: ClientContext) => void): void;
  effect(start: () => () => void): void;
  get(name: 'uiWorkspace'): { openSession(target: string | ChildAddress): void } | undefined;
  readonly slots: {
    inject(slot: string, register: () => unknown): void;
    register<Props>(options: object, component: ComponentType<Props>): unknown;
  };
  readonly locale: Store<{ readonly active: string }> & {
    register(namespace: string, dictionaries: object): () => void;
    bind(namespace: string): (key: string, values?: object) => string;
  };
  readonly sessions: {
    readonly list: Store<{ readonly byId: Readonly<Record<string, SessionEntry | undefined>> }>;
    /** dsh 0.2 lacks these three methods, and navigates through `uiWorkspace` instead. */
    open?(id: string): void;
    openSubagent?(address: ChildAddress): void;
    refreshSubagents?(parentId: string): Promise<unknown>;
  };
}

export const SERVICES = ['slots', 'locale', 'sessions'];

function navigate(ctx: ClientContext, target: string | ChildAddress): void {
  const workspace = ctx.get('uiWorkspace');
  if (!workspace) throw new Error('This host cannot open a session from here. Use its sidebar.');
  workspace.openSession(target);
}

export function openSession(ctx: ClientContext, id: string): void {
  if (ctx.sessions.open) ctx.sessions.open(id);
  else navigate(ctx, id);
}

export async function openChild(
  ctx: ClientContext,
  parentSessionId: string,
  childSessionId: string,
): Promise<void> {
  const address = { parentSessionId, childSessionId, mode: 'continuable' } as const;
  if (!ctx.sessions.openSubagent) return navigate(ctx, address);
  // dsh 0.1 throws when asked to open a child that it has not listed yet, so refresh the list.
  await ctx.sessions.refreshSubagents?.(parentSessionId);
  ctx.sessions.openSubagent(address);
}

/** dsh gives a header action or a tool card no API to change the view, so this clicks the tab. */
export function showTab(label: string, from: Element): void {
  for (let around = from.parentElement; around; around = around.parentElement) {
    const tabs = [...around.querySelectorAll<HTMLElement>('[role=tab]')];
    const tab = tabs.find(({ textContent }) => textContent === label);
    if (tab) {
      tab.click();
      return;
    }
  }
}

/** A tool call in the chat. It has `argsRaw` while it runs, and the other fields once it has ended. */
export interface ToolBlock {
  readonly argsRaw?: string;
  readonly call?: { readonly argsRaw?: string } | null;
  readonly content?: readonly { readonly text?: string }[];
  readonly isError?: boolean;
  readonly meta?: { readonly taskId?: string } | null;
}

/** A slash command in the chat. Its `outcome` is null while it runs. */
export interface CommandNode {
  readonly args?: string | null;
  readonly outcome: { readonly kind: 'success' | 'error'; readonly text?: string } | null;
}
