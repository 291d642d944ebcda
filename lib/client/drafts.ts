/** Unsent text. It outlives its form, since people look at the chat or a transcript before they send. */

import { useSyncExternalStore } from 'react';
import { SharedMap, useShared } from './shared-map.ts';

const drafts = new SharedMap<string>();

export const useHasDraft = (keys: readonly string[]): boolean =>
  useSyncExternalStore(drafts.subscribe, () => keys.some((key) => drafts.get(key)));

export const useDraft = (key: string): [string, (text: string) => void] => [
  useShared(drafts, key) ?? '',
  (text) => drafts.set(key, text || undefined),
];
