/** Gives components dsh's client services: its language and its sessions. */

import { createContext, type ReactNode, useContext, useMemo, useSyncExternalStore } from 'react';
import type { ClientContext, SessionEntry } from './host.ts';
import type { Key } from './locales/en.ts';

export const NAMESPACE = 'sisyphus';

export type Translate = (key: Key, values?: Readonly<Record<string, string | number>>) => string;

interface Host {
  readonly ctx: ClientContext;
  readonly t: Translate;
  readonly language: string;
}

const HostContext = createContext<Host | undefined>(undefined);

export function HostProvider({
  ctx,
  children,
}: {
  ctx: ClientContext;
  children: ReactNode;
}): ReactNode {
  const language = useSyncExternalStore(
    (listener) => ctx.locale.subscribe(listener),
    () => ctx.locale.getSnapshot().active,
  );
  const host = useMemo(() => ({ ctx, language, t: ctx.locale.bind(NAMESPACE) }), [ctx, language]);
  return <HostContext.Provider value={host}>{children}</HostContext.Provider>;
}

export function useHost(): Host {
  const host = useContext(HostContext);
  if (!host) throw new Error('A Sisyphus component is outside its HostProvider.');
  return host;
}

export function useSession(
  id: string,
  pick: (entry: SessionEntry) => string | undefined,
): string | undefined {
  const { list } = useHost().ctx.sessions;
  return useSyncExternalStore(
    (listener) => list.subscribe(listener),
    () => pick(list.getSnapshot().byId[id] ?? {}),
  );
}

/** The session whose tasks this one shows: itself, or a child's parent. */
export const useParentId = (sessionId: string): string =>
  useSession(sessionId, ({ origin, parentId }) => (origin ? parentId : undefined)) ?? sessionId;
