import type { Coded } from '../contract/messages.ts';
import { type Api, CHANNEL, type Failure, type Issue } from '../contract/rpc.ts';

const PATIENCE_MS = 15_000;
/** These may wait for git, and for a landing that has the user's tree locked. */
const SLOW_MS: Partial<Record<keyof Api, number>> = { act: 120_000, diff: 120_000 };

/** The plugin was not reached. `status` is absent when the host itself did not answer. */
export class Unreachable extends Error {
  readonly status?: number;

  constructor(status?: number) {
    super(status ? `HTTP ${status}` : 'No answer');
    this.status = status;
  }
}

export class Refused extends Error {
  readonly fields: readonly string[];
  readonly issues: readonly Issue[];
  readonly coded: Coded;

  constructor({ message, fields = [], issues = [], coded }: Failure['error']) {
    super(message);
    this.fields = fields;
    this.issues = issues;
    this.coded = coded;
  }
}

let calls = 0;

const isFailure = (value: object): value is Failure => 'ok' in value && value.ok === false;

/**
 * Posts the request directly, because every dsh version accepts this format while their own RPC
 * clients differ. Throws on a refusal.
 */
export async function call<Name extends keyof Api>(
  method: Name,
  payload: Api[Name][0],
): Promise<Api[Name][1]> {
  const lost = (): never => {
    throw new Unreachable();
  };
  const response = await fetch(`${CHANNEL}/${method}`, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ type: 'client-request', rpcId: `sy-${++calls}`, method, payload }),
    signal: AbortSignal.timeout(SLOW_MS[method] ?? PATIENCE_MS),
  }).catch(lost);
  if (!response.ok) throw new Unreachable(response.status);
  const { result }: { result: { value: Api[Name][1] | Failure } } = await response
    .json()
    .catch(lost);
  if (isFailure(result.value)) throw new Refused(result.value.error);
  return result.value;
}
