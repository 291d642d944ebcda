/** Unsent text. It outlives its form, since people look at the chat or a transcript before they send. */

import { useSyncExternalStore } from 'react';

const drafts = new Map<string, string>();
const listeners = new Set<() => void>();

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

export const useHasDraft = (keys: readonly string[]): boolean =>
  useSyncExternalStore(subscribe, () => keys.some((key) => drafts.has(key)));

export function useDraft(key: string): [string, (text: string) => void] {
  const write = (text: string): void => {
    if (text) drafts.set(key, text);
    else drafts.delete(key);
    for (const listener of listeners) listener();
  };
  return [useSyncExternalStore(subscribe, () => drafts.get(key) ?? ''), write];
}
