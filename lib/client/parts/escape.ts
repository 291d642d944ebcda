import type { KeyboardEventHandler } from 'react';

/** The key goes no further: it would close what lies around, and some dsh versions stop the session on it. */
export const onEscape =
  (close: () => void): KeyboardEventHandler =>
  (event) => {
    if (event.key !== 'Escape' || event.nativeEvent.isComposing) return;
    event.stopPropagation();
    close();
  };
