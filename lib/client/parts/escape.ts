import type { KeyboardEventHandler } from 'react';

/**
 * Stops Escape from propagating: it would close the enclosing pane too, and some dsh versions stop
 * the session on it.
 */
export const onEscape =
  (close: () => void): KeyboardEventHandler =>
  (event) => {
    if (event.key !== 'Escape' || event.nativeEvent.isComposing) return;
    event.stopPropagation();
    close();
  };
