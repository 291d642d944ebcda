/** The task that each session's panel has open. It outlives the tab, and a tool card can set it. */

import { useSyncExternalStore } from 'react';
import { SharedMap, useShared } from './shared-map.ts';

const selected = new SharedMap<string>();

const sought = new SharedMap<string>();

/** `phrase` is what a search has found in it, where its pane then opens. */
export function select(parentId: string, taskId: string | undefined, phrase?: string): void {
  sought.set(parentId, phrase);
  selected.set(parentId, taskId);
}

export const useSought = (parentId: string): string | undefined => useShared(sought, parentId);

export const useSelection = (parentId: string): string | undefined => useShared(selected, parentId);

export const useIsSelected = (parentId: string, taskId: string): boolean =>
  useSyncExternalStore(selected.subscribe, () => selected.get(parentId) === taskId);
