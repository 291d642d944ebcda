import assert from 'node:assert/strict';
import { mkdirSync, readFileSync, truncateSync, utimesSync } from 'node:fs';
import { basename, join } from 'node:path';
import { test } from 'node:test';
import type { Holder, Need } from '../../lib/checkout/pool.ts';
import { POOL } from '../../lib/checkout/pool.ts';
import { writeFiles } from '../../testkit/dsh.ts';
import { Repository } from '../../testkit/repository.ts';
import { Machine } from '../support/machine.ts';

const HOUR_MS = 3_600_000;

/** Folders as a host left them. Each of a task is held by a task whose id is its need. */
function leftBehind(folders: Record<string, { hours?: number; gb?: number; holder?: string }>) {
  const machine = new Machine();
  for (const [name, { hours = 0, gb = 0, holder }] of Object.entries(folders)) {
    const home = join(machine.data, 'checkouts', name);
    mkdirSync(home, { recursive: true });
    const json = holder ?? JSON.stringify({ parentId: 'parent', taskId: name.split('-')[1] });
    writeFiles(home, { bytes: String(gb * 2 ** 30), 'holder.json': json, 'tree/repo/a': '' });
    const usedAt = new Date(Date.now() - hours * HOUR_MS);
    utimesSync(home, usedAt, usedAt);
  }
  return machine;
}

async function afterTrim(machine: Machine): Promise<string[]> {
  await machine.checkouts.trim(({ taskId }: Holder) => taskId as Need, Date.now());
  return machine.folders;
}

const numbered = (name: string, count: number) =>
  Array.from({ length: count }, (_, index) => `${name}${index + 10}`);
const agedInTurn = (names: string[]) =>
  Object.fromEntries(names.map((name, index) => [name, { hours: index / 2 }]));

test("what a crash left is swept up, and a living host's or a waiting task's is not", async () => {
  const machine = leftBehind({
    temp_dead_1: {},
    temp_living_1: {},
    'task-over': {},
    'task-needed': { hours: 1_000 },
    'task-parked': { hours: POOL.parkedHours - 1 },
    'task-parked-long': { hours: POOL.parkedHours + 1 },
    'task-torn': { hours: 2, holder: '{"parentId":' },
    'task-new': { holder: '' },
    spare_a_fresh: { hours: POOL.spareHours - 1 },
    spare_a_stale: { hours: POOL.spareHours + 1 },
  });
  assert.deepEqual(await afterTrim(machine), [
    'spare_a_fresh',
    'task-needed',
    'task-new',
    'task-parked',
    'temp_living_1',
  ]);
});

test('over the limits in number the least recently used go, spares first, and never a needed one', async () => {
  const spares = numbered('spare_a_', 14);
  assert.deepEqual(await afterTrim(leftBehind(agedInTurn(spares))), spares.slice(0, 12));
  const [needed, parked] = [numbered('task-needed-', 18), numbered('task-parked-', 3)];
  assert.deepEqual(await afterTrim(leftBehind(agedInTurn([...spares, ...needed, ...parked]))), [
    ...needed,
    ...parked.slice(0, 2),
  ]);
  const many = numbered('task-needed-', 21);
  assert.deepEqual(await afterTrim(leftBehind(agedInTurn(many))), many);
});

test('idle checkouts keep within their share of the disk', async () => {
  const machine = leftBehind({
    'task-parked': { gb: 9, hours: 3 },
    spare_a_new: { gb: 9, hours: 1 },
    spare_a_old: { gb: 9, hours: 2 },
  });
  assert.deepEqual(await afterTrim(machine), ['spare_a_new', 'task-parked']);
});

test("the cache that a task built counts towards its spare's size", async () => {
  const [repo, machine] = [Repository.create({ '.gitignore': 'target\n' }), new Machine()];
  const copy = (await machine.checkOut(repo.root)).write({
    'target/CACHEDIR.TAG': '',
    'target/big': '',
  });
  truncateSync(copy.path('target/big'), (POOL.spareGb + 1) * 2 ** 30);
  await machine.giveBack(copy);
  assert.equal(machine.folders.length, 1);
  assert.deepEqual(await afterTrim(machine), []);
});

test('after a restart a task finds its checkout as it left it, and a half-filled one is made anew', async () => {
  const [repo, machine] = [
    Repository.create({ a: '1' }).write({ 'node_modules/x': '1' }),
    new Machine(),
  ];
  const copy = (await machine.checkOut(repo.root, 'whole')).write({
    a: '2',
    'node_modules/y': '2',
  });
  const holderOf = (taskId: string) => ({ parentId: 'parent', taskId });
  const half = await machine.checkouts.lease(await machine.open(repo.root), holderOf('half'));
  writeFiles(half.checkout.root, { stray: '' });
  writeFiles(copy.lease.checkout.home, { 'index.lock': '' });
  const next = new Machine(machine.data);
  const { checkout } = await next.checkouts.lease(await next.open(repo.root), holderOf('whole'));
  await checkout.snapshot();
  assert.deepEqual(
    [checkout.root, readFileSync(join(checkout.root, 'a'), 'utf8')],
    [copy.root, '2'],
  );
  assert.deepEqual((await checkout.leftBehind()).files, ['node_modules/y']);
  assert.equal((await next.checkOut(repo.root, 'half')).run('ls'), 'a\nnode_modules');
});

test('a spare serves only its own repository, and only one of two hosts', async () => {
  const [repo, other] = [Repository.create({ a: '1' }), Repository.create({ b: '1' })];
  const machine = new Machine();
  await machine.giveBack(await machine.checkOut(repo.root));
  const [spare] = machine.folders;
  const foreign = await machine.checkOut(other.root);
  assert.deepEqual(machine.folders, [spare, basename(foreign.lease.checkout.home)]);
  const both = await Promise.all(
    [machine, new Machine(machine.data)].map((host) => host.checkOut(repo.root)),
  );
  assert.deepEqual(
    both.map((copy) => copy.run('ls')),
    ['a', 'a'],
  );
  assert.deepEqual(
    machine.folders.map((name) => name.slice(0, 4)),
    ['task', 'task', 'task'],
  );
});

test('a checkout that is given back while it is looked at counts as gone', async () => {
  const machine = new Machine();
  const copy = await machine.checkOut(Repository.create({ a: '1' }).root, 'task');
  const look = () =>
    machine.checkouts.peek(copy.lease.checkout.repository, { parentId: 'parent', taskId: 'task' });
  assert.equal(await look(), await copy.snapshot());
  const [seen] = await Promise.all([look(), machine.giveBack(copy)]);
  assert.equal(seen, undefined);
});
