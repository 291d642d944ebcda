import { setTimeout as delay } from 'node:timers/promises';

const PATIENCE_MS = Number(process.env.SISYPHUS_PATIENCE_MS ?? 60_000);

export type Truthy<Value> = NonNullable<Exclude<Value, false>>;

const isTruthy = <Value>(value: Value): value is Truthy<Value> => Boolean(value);

/** Polls until the probe gives something truthy. The time limit only turns a hang into a message. */
export async function until<Value>(
  what: string | (() => string),
  probe: () => Value | Promise<Value>,
  patienceMs = PATIENCE_MS,
): Promise<Truthy<Value>> {
  const deadline = Date.now() + patienceMs;
  for (;;) {
    const value = await probe();
    if (isTruthy(value)) return value;
    if (Date.now() > deadline)
      throw new Error(`Gave up waiting for ${typeof what === 'string' ? what : what()}`);
    await delay(15);
  }
}
