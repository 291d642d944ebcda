/** The task that each session's panel has open. It outlives the tab, and a tool card can set it. */

import { useSyncExternalStore } from 'react';
import { SharedMap, useShared } from './shared-map.ts';

const selected = new SharedMap<string>();

export const select = (parentId: string, taskId: string | undefined): void =>
  selected.set(parentId, taskId);

export const useSelection = (parentId: string): string | undefined => useShared(selected, parentId);

export const useIsSelected = (parentId: string, taskId: string): boolean =>
  useSyncExternalStore(selected.subscribe, () => selected.get(parentId) === taskId);
