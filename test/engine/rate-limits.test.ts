import assert from 'node:assert/strict';
import { type TestContext, test } from 'node:test';
import { Pacer } from '../../lib/engine/models/pacer.ts';
import { RateLimits } from '../../lib/engine/models/rate-limits.ts';
import { ManualClock, settle } from '../support/manual-clock.ts';
import { Rig } from '../support/rig.ts';

const MINUTE = 60_000;
const MODEL = { provider: 'scripted', model: 'usual' };
const BUSY = { code: 'RATE_LIMIT', status: 429, message: 'Slow down' };
const BROKEN = { code: 'STREAM_CLOSED', message: 'No end' };
const NEVER = new AbortController().signal;
const busyFor = (ms: number) => ({ ...BUSY, providerRetryAfterMs: ms });

/** `failureAt` says what a request meets, by the milliseconds since the start. */
function provider(failureAt: (ms: number) => object | false) {
  const clock = new ManualClock();
  const limits = new RateLimits(clock);
  const start = clock.now();
  const sent: number[] = [];
  const request = async (pacer = new Pacer(limits, clock), signal = NEVER) => {
    for (;;) {
      const refusal = await pacer.admit(MODEL, signal);
      if (refusal || signal.aborted) return refusal?.message ?? 'stopped';
      sent.push(clock.now() - start);
      await Promise.resolve();
      const failure = failureAt(clock.now() - start);
      if (!failure) break;
      if (!(await pacer.failed(failure, signal))) return failure.message;
    }
    pacer.answering();
    pacer.answered();
    return clock.now() - start;
  };
  return { clock, limits, start, sent, request };
}

test('through 40 s of 429, one of ten agents tries at a time, and all go on together', async () => {
  const { clock, limits, sent, request } = provider((ms) => ms < 40_000 && BUSY);
  const answers = Promise.all(Array.from({ length: 10 }, () => request()));
  await clock.advance(MINUTE);
  const trials = sent.filter((ms) => ms > 0 && ms < 40_000);
  assert.deepEqual(
    trials,
    [1000, 2000, 3000, 4000, 5334, 7112, 9483, 12644, 16859, 22479, 29972, 39963],
  );
  assert.deepEqual(await answers, Array(10).fill(53_284));
  assert.deepEqual(limits.current, []);
});

test('Retry-After is waited out, also by an agent that was not told of it', async () => {
  const { clock, limits, start, sent, request } = provider((ms) => ms === 0 && busyFor(15_000));
  void request();
  await clock.advance(5_000);
  void request();
  assert.deepEqual(limits.current, [{ ...MODEL, until: start + 15_000 }]);
  await clock.advance(MINUTE);
  assert.deepEqual(sent, [0, 15_000, 15_000]);
});

test('a request waits 30 minutes at most, and then says so', async () => {
  const { clock, sent, request } = provider(() => busyFor(10 * MINUTE));
  const answer = request();
  await clock.advance(31 * MINUTE);
  assert.equal(await answer, "Still so at the limit of 30 minutes' waiting: Slow down");
  assert.equal(sent.length, 4);
});

test("a wait that the user stopped does not count against the next day's", async () => {
  const day = 1_440 * MINUTE;
  const { clock, limits, request } = provider((ms) => ms % day === 0 && BUSY);
  const [pacer, turn] = [new Pacer(limits, clock), new AbortController()];
  const stopped = request(pacer, turn.signal);
  await settle();
  turn.abort();
  assert.equal(await stopped, 'stopped');
  await clock.advance(day);
  const answer = request(pacer);
  await clock.advance(MINUTE);
  assert.equal(await answer, day + 1_000);
});

test('a stream that breaks is asked for five more times, and so is the next', async () => {
  const { clock, limits, sent, request } = provider(() => BROKEN);
  const pacer = new Pacer(limits, clock);
  for (const count of [6, 12]) {
    const answer = request(pacer);
    await clock.advance(MINUTE);
    assert.deepEqual([await answer, sent.length], ['No end', count]);
  }
});

async function turnedAway(t: TestContext, config: object, failure: object) {
  const rig = new Rig(t, config);
  const parent = await rig.open();
  await parent.dispatch('a');
  const run = await parent.run('a');
  await run.observer.beforeSend(NEVER);
  const isRetried = await run.observer.pacing.failed(failure, NEVER);
  return { rig, parent, run, isRetried };
}

test('waiting for a provider is no stall and spends no time budget, and the panel says until when', async (t) => {
  const config = { stallSeconds: 10, taskBudget: { seconds: 10 }, budget: { seconds: 10 } };
  const { rig, parent, run } = await turnedAway(t, config, busyFor(MINUTE));
  const { seq, rateLimits } = rig.snapshot();
  assert.deepEqual(rateLimits, [{ ...MODEL, until: rig.clock.now() + MINUTE }]);
  const sending = run.observer.beforeSend(NEVER);
  await rig.clock.advance(MINUTE + 2_000);
  assert.equal(await sending, undefined);
  run.observer.pacing.answering();
  assert.deepEqual(rig.snapshot(undefined, seq).rateLimits, []);
  await run.report();
  assert.deepEqual([parent.state('a'), parent.task('a').usage.seconds], ['done', 2]);
});

test('a fallback takes over from a wait of more than 15 s, and not from a shorter one', async (t) => {
  const roles = { explore: { model: 'first', fallbacks: [{ model: 'spare' }] } };
  for (const [ms, model] of [
    [15_000, 'first'],
    [16_000, 'spare'],
  ] as const) {
    const { rig, run } = await turnedAway(t, { roles }, busyFor(ms));
    const sending = run.observer.beforeSend(NEVER);
    await rig.clock.advance(15_000);
    assert.deepEqual([await sending, run.observer.model().model], [undefined, model]);
  }
});

test('a Retry-After beyond the limit is not waited for, and the error names both', async (t) => {
  const failure = busyFor(60 * MINUTE);
  const { parent, run, isRetried } = await turnedAway(t, {}, failure);
  assert.deepEqual([isRetried, run.observer.modelFailed(failure)], [false, false]);
  await run.end({ kind: 'model_error', reason: '' });
  assert.match(parent.task('a').reason, /wait of 60 minutes, and the limit is 30: Slow down/);
});
