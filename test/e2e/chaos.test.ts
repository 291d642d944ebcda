import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { verdictOn } from '../../testkit/chaos/judge.ts';
import type { ChaosRecord } from '../../testkit/chaos/record.ts';
import { runChaos } from '../../testkit/chaos/run.ts';

const KILLS = 4;

let record: ChaosRecord;
before(async () => {
  record = await runChaos({ kills: KILLS, seed: 1 });
});

const kindsOf = (run) => [...new Set(verdictOn(run).faults.map(({ kind }) => kind))];

test('kills in the middle of work lose nothing, double nothing and rerun no writer', () => {
  const { figures, faults } = verdictOn(record);
  assert.deepEqual(faults, []);
  assert.equal(figures['kills with a task under way'], KILLS);
  assert.ok(figures['writers interrupted'] > 0);
});

test('the judge sees each kind of fault when one is put into that record', () => {
  const judgeWith = (tamper) => {
    const copy = structuredClone(record);
    const parent = copy.parents.find(({ own }) =>
      own.at(-1).messages.some(({ text }) => text.includes('status="failed"')),
    );
    tamper(parent, parent.own.at(-1).messages);
    return kindsOf(copy);
  };
  const saying = (log, part) => log.find(({ text }) => text.includes(part));
  const drop = (part) => (_, log) => {
    const message = saying(log, part);
    message.text = message.text.replace(part, '');
  };
  const repeat = (part) => (_, log) => log.push({ ...saying(log, part), text: part });
  const done = '<task-result id="s0" status="done"';
  assert.deepEqual(judgeWith(drop(done)), ['tasks lost']);
  assert.deepEqual(judgeWith(drop('status="failed"')), ['notices lost']);
  assert.deepEqual(judgeWith(repeat(done)), ['notices doubled']);
  const acceptTwice = (_, log) => log.push({ role: 'tool', text: 'Accepted s0. Accepted s0.' });
  assert.deepEqual(judgeWith(acceptTwice), ['tasks doubled']);
  const rerun = ({ children }) => children.s0.push({ ...children.s0.at(-1), life: KILLS + 1 });
  assert.deepEqual(judgeWith(rerun), ['writers rerun unasked']);
  const rewrite = ({ files }) => files.s0.push('begun another-child');
  assert.deepEqual(judgeWith(rewrite), ['writers rerun unasked']);
});

test('a host that really forgets its ledger fails the run', async () => {
  const afterKill = (home) => rmSync(join(home, 'dsh-sisyphus'), { recursive: true });
  const forgetful = await runChaos({ kills: 1, seed: 1, afterKill, patienceMs: 2_000 });
  assert.ok(kindsOf(forgetful).includes('tasks lost'));
});
