/** Edits that are not saved yet. They outlive the page, and a reload of the browser's tab. */

import { SharedMap, useShared } from '../shared-map.ts';
import type { Edit } from './edits.ts';

/** By a project's workspace, or `OWN`. */
type Unsaved = Readonly<Record<string, readonly Edit[]>>;

/** Stands for the user's own settings. */
export const OWN = '';

const KEY = 'dsh-sisyphus.unsaved-edits';

function stored(): Unsaved {
  try {
    const all: Unsaved = JSON.parse(sessionStorage.getItem(KEY) ?? '{}');
    // JSON has made null of each cleared field.
    const restored = ([path, value, shown]: Edit): Edit =>
      shown ? [path, value ?? undefined, shown] : [path, value ?? undefined];
    return Object.fromEntries(Object.entries(all).map(([of, edits]) => [of, edits.map(restored)]));
  } catch {
    // The browser denies storage, so there is nothing from before the reload.
    return {};
  }
}

const unsaved = new SharedMap<Unsaved>();
unsaved.set(KEY, stored());

export const unsavedEdits = (of: string): readonly Edit[] => unsaved.get(KEY)?.[of] ?? [];

export const useUnsavedProjects = (): string[] =>
  Object.keys(useShared(unsaved, KEY) ?? {}).filter((of) => of !== OWN);

export function keepUnsaved(of: string, edits: readonly Edit[]): void {
  const { [of]: _, ...others } = unsaved.get(KEY) ?? {};
  const all = edits.length > 0 ? { ...others, [of]: edits } : others;
  unsaved.set(KEY, all);
  try {
    sessionStorage.setItem(KEY, JSON.stringify(all));
  } catch {
    // Without storage they still last until a reload.
  }
}
