/** The task that each session's panel has open. It outlives the tab, and a tool card can set it. */

import { useSyncExternalStore } from 'react';

const selected = new Map<string, string | undefined>();
const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export function select(parentId: string, taskId: string | undefined): void {
  selected.set(parentId, taskId);
  for (const listener of listeners) listener();
}

export const useSelection = (parentId: string): string | undefined =>
  useSyncExternalStore(subscribe, () => selected.get(parentId));

export const useIsSelected = (parentId: string, taskId: string): boolean =>
  useSyncExternalStore(subscribe, () => selected.get(parentId) === taskId);
