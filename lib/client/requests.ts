/** Hooks for what is asked of the server once, outside the feed. */

import { useEffect, useState } from 'react';
import type { Api } from '../contract/rpc.ts';
import { call, Unreachable } from './api.ts';

const RETRY_MS = 2_000;

interface Reply<Value> {
  readonly value?: Value;
  readonly error?: unknown;
}

/** Asks again when `key` changes, or the host was not reached, and keeps the old reply until then. */
export function useAnswer<Value>(request: () => Promise<Value>, key: string): Reply<Value> {
  const [reply, setReply] = useState<Reply<Value>>({});
  useEffect(() => {
    let isCurrent = true;
    let timer: ReturnType<typeof setTimeout> | undefined;
    const ask = (): void =>
      void request().then(
        (value) => isCurrent && setReply({ value }),
        (error: unknown) => {
          if (!isCurrent) return;
          setReply(({ value }) => ({ value, error }));
          if (error instanceof Unreachable) timer = setTimeout(ask, RETRY_MS);
        },
      );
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

/** Runs one piece of work at a time, so that a double click acts once, and keeps its error. */
export function useOperation(): Operation {
  const [state, setState] = useState<Omit<Operation, 'run'>>({ isBusy: false });
  return {
    ...state,
    async run(work) {
      if (state.isBusy) return;
      setState({ isBusy: true });
      try {
        await work();
        setState({ isBusy: false });
      } catch (error) {
        setState({ isBusy: false, error });
      }
    },
  };
}
