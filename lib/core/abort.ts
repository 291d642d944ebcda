/** Settles as `work` does, unless the signal aborts first. The work itself is not stopped. */
export function untilAborted<Result>(work: Promise<Result>, signal: AbortSignal): Promise<Result> {
  const { promise, resolve, reject } = Promise.withResolvers<Result>();
  const abort = (): void => reject(signal.reason);
  if (signal.aborted) abort();
  signal.addEventListener('abort', abort);
  work.then(resolve, reject);
  return promise.finally(() => signal.removeEventListener('abort', abort));
}
