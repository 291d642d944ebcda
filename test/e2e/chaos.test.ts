import assert from 'node:assert/strict';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import { before, test } from 'node:test';
import { BULK } from '../../testkit/chaos/actors.ts';
import { verdictOn } from '../../testkit/chaos/judge.ts';
import { MISHAPS } from '../../testkit/chaos/provider.ts';
import type { ChaosRecord } from '../../testkit/chaos/record.ts';
import { runChaos } from '../../testkit/chaos/run.ts';
import { unlessAll } from '../support/machine.ts';

const KILLS = 2;

let record: ChaosRecord;
before(async () => {
  record = await runChaos({ kills: KILLS, spoilt: 0.2, seed: 1 });
});

const kindsOf = (run) => [...new Set(verdictOn(run).faults.map(({ kind }) => kind))];

test('kills in the middle of work lose nothing, double nothing and rerun no writer in place', () => {
  const { figures, faults } = verdictOn(record);
  assert.deepEqual(faults, []);
  assert.equal(figures['kills with a task under way'], KILLS);
  assert.ok(figures['kills in the middle of a landing'] > 0);
});

test('with a fifth of all requests spoilt, every plan ends right on one word from its user', async () => {
  const { figures, faults } = verdictOn(
    await runChaos({ kills: 0, plans: 3, spoilt: 0.2, seed: 1 }),
  );
  assert.deepEqual(faults, []);
  assert.equal(figures['tasks accepted'], 18);
  for (const kind of [...MISHAPS, 'spoilt requests of an orchestrator'])
    assert.ok(figures[kind] > 0, kind);
});

test('the judge sees each kind of fault when one is put into that record', () => {
  const judgeWith = (tamper) => {
    const copy = structuredClone(record);
    const parent = copy.parents.find(({ tree }) => !tree);
    tamper(parent, parent.own.at(-1).messages, copy);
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
  const unheardFailure = ({ children }) =>
    children.s0.at(-1).messages.push({ role: 'user', text: 'Resume s0/unheard' });
  assert.deepEqual(judgeWith(unheardFailure), ['notices lost']);
  assert.deepEqual(judgeWith(repeat(done)), ['notices doubled']);
  const acceptTwice = (_, log) => log.push({ role: 'tool', text: 'Accepted s0. Accepted s0.' });
  assert.deepEqual(judgeWith(acceptTwice), ['tasks doubled']);
  const rerun = ({ children }) => children.s0.push({ ...children.s0.at(-1), life: KILLS + 1 });
  assert.deepEqual(judgeWith(rerun), ['writers rerun unasked']);
  const rewrite = ({ files }) => files.s0.push('begun another-child');
  assert.deepEqual(judgeWith(rewrite), ['writers rerun unasked']);

  const inTree = (tamper) =>
    judgeWith((_, __, { parents }) => tamper(parents.find(({ tree }) => tree).tree));
  const sees =
    (more) =>
    ({ sightings }) =>
      sightings.push({ ...sightings.at(-1), ...more });
  assert.deepEqual(
    inTree(({ edits }) => edits.push('gone')),
    ['edits of the user lost'],
  );
  assert.deepEqual(inTree(sees({ wasPruned: true, files: BULK + 1 })), ['changes landed twice']);
  assert.deepEqual(inTree(sees({ files: 7 })), ['changes landed in part']);
  assert.deepEqual(
    inTree(({ gitStates }) => gitStates.push(['left', 'found'])),
    ['git state touched'],
  );
  assert.deepEqual(
    inTree(({ strays }) => strays.push('s0.txt')),
    ['changes landed off their branch'],
  );
  assert.deepEqual(
    judgeWith((_, __, { leftovers }) => leftovers.push('a journal')),
    ['things left behind'],
  );
});

test('a host that really forgets its ledger fails the run', { skip: unlessAll }, async () => {
  const afterKill = (home) => rmSync(join(home, 'dsh-sisyphus'), { recursive: true });
  const forgetful = await runChaos({ kills: 1, seed: 1, afterKill, patienceMs: 2_000 });
  assert.ok(kindsOf(forgetful).includes('tasks lost'));
});
