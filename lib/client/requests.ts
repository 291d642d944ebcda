/** Hooks for what is asked of the server once, outside the feed. */

import { useEffect, useRef, useState } from 'react';
import type { Api } from '../contract/rpc.ts';
import { call, Unreachable } from './api.ts';

const RETRY_MS = 2_000;

interface Reply<Value> {
  readonly value?: Value;
  readonly error?: unknown;
}

/**
 * Asks again when `key` changes, or the host was not reached, and keeps the old reply until then.
 * One request is out at a time, so a key that changes faster than the host answers still gets answers.
 */
export function useAnswer<Value>(request: () => Promise<Value>, key: string): Reply<Value> {
  const [reply, setReply] = useState<Reply<Value>>({});
  const last = useRef<Promise<unknown>>(Promise.resolve());
  useEffect(() => {
    let isCurrent = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const askNow = async (): Promise<void> => {
      try {
        if (isCurrent) setReply({ value: await request() });
      } catch (error) {
        if (!isCurrent) return;
        setReply(({ value }) => ({ value, error }));
        if (error instanceof Unreachable) timer = setTimeout(ask, RETRY_MS);
      }
    };
    const ask = (): void => {
      last.current = last.current.then(askNow);
    };
    ask();
    return () => {
      clearTimeout(timer);
      isCurrent = false;
    };
  }, [key]);
  return reply;
}

export const useReply = <Name extends keyof Api>(
  method: Name,
  payload: Api[Name][0],
  revision?: unknown,
): Reply<Api[Name][1]> =>
  useAnswer(() => call(method, payload), JSON.stringify([method, payload, revision]));

export interface Operation {
  readonly isBusy: boolean;
  readonly error?: unknown;
  run(work: () => unknown): Promise<void>;
}

/**
 * Returns the function that moves the focus to the pane or the page, if the focused control is gone
 * or disabled by then.
 */
function holdPlace(): () => void {
  const from = document.activeElement;
  const places = [
    from?.closest('.sy-detail'),
    from?.closest('.sy-panel')?.querySelector('.sy-main'),
  ];
  return () =>
    requestAnimationFrame(() => {
      const place = places.find((each) => each?.isConnected);
      if (place instanceof HTMLElement && document.activeElement?.matches('body, :disabled'))
        place.focus({ preventScroll: true });
    });
}

/** Runs one piece of work at a time, so that a double click acts once, and keeps its error. */
export function useOperation(): Operation {
  const [state, setState] = useState<Omit<Operation, 'run'>>({ isBusy: false });
  // The state would be too late for a second event that comes before the next render.
  const isRunning = useRef(false);
  return {
    ...state,
    async run(work) {
      if (isRunning.current) return;
      isRunning.current = true;
      const regainPlace = holdPlace();
      setState({ isBusy: true });
      try {
        await work();
        setState({ isBusy: false });
      } catch (error) {
        setState({ isBusy: false, error });
      }
      isRunning.current = false;
      regainPlace();
    },
  };
}
