/** The session that the user looks at. The host tells that to a session's slots, but not to a settings page. */

import { useEffect } from 'react';
import { useParentId, useSession } from './context.tsx';
import { SharedMap, useShared } from './shared-map.ts';

const shown = new SharedMap<string>();

/** For a slot that the host draws with every conversation. */
export function useOnScreen(sessionId: string): void {
  useEffect(() => shown.set('session', sessionId), [sessionId]);
}

/** A child works in a checkout, so its parent's folder counts. */
export const useShownWorkspace = (): string | undefined =>
  useSession(useParentId(useShared(shown, 'session') ?? ''), ({ cwd }) => cwd);
