/** Time as the engine and the jobs see it. Tests inject a clock that they advance by hand. */

interface Timing {
  /** The timer does not keep the process alive. */
  readonly inBackground?: boolean;
}

export type Cancel = () => void;

export interface Clock {
  now(): number;
  after(ms: number, callback: () => void, timing?: Timing): Cancel;
}

export const systemClock: Clock = {
  now: Date.now,
  after(ms, callback, { inBackground } = {}) {
    const timer = setTimeout(callback, ms);
    if (inBackground) timer.unref();
    return () => clearTimeout(timer);
  },
};

export function every(clock: Clock, ms: number, callback: () => void, timing?: Timing): Cancel {
  const tick = (): void => {
    cancel = clock.after(ms, tick, timing);
    callback();
  };
  let cancel = clock.after(ms, tick, timing);
  return () => cancel();
}

/** Rejects if the signal aborts first. */
export function sleep(
  clock: Clock,
  ms: number,
  { signal, ...timing }: Timing & { readonly signal?: AbortSignal } = {},
): Promise<void> {
  return new Promise((resolve, reject) => {
    signal?.throwIfAborted();
    const abort = (): void => {
      cancel();
      reject(signal?.reason);
    };
    const wake = (): void => {
      signal?.removeEventListener('abort', abort);
      resolve();
    };
    const cancel = clock.after(ms, wake, timing);
    signal?.addEventListener('abort', abort, { once: true });
  });
}
