/** Edits that are not saved yet. They outlive the page, and a reload of the browser's tab. */

import type { Edit } from './edits.ts';

const KEY = 'dsh-sisyphus.unsaved-settings';

let unsaved: readonly Edit[] | undefined;

function stored(): Edit[] {
  try {
    const edits: Edit[] = JSON.parse(sessionStorage.getItem(KEY) ?? '[]');
    // JSON has made null of each cleared field.
    return edits.map(([path, value]) => [path, value ?? undefined]);
  } catch {
    // The browser denies storage, so there is nothing from before the reload.
    return [];
  }
}

export const unsavedEdits = (): readonly Edit[] => unsaved ?? stored();

export function keepUnsaved(edits: readonly Edit[]): void {
  unsaved = edits;
  try {
    sessionStorage.setItem(KEY, JSON.stringify(edits));
  } catch {
    // Without storage they still last until a reload.
  }
}
