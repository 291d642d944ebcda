import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { islandsOf } from '../../lib/client/panel/layout.ts';

test('every task is drawn once, to the right of what it follows', () => {
  const holds = (picks) => {
    const vertices = picks.map((own, n) => ({
      id: `t${n}`,
      after: [...new Set(own.filter((pick) => pick < n).map((pick) => `t${pick}`))],
    }));
    const nodes = islandsOf(vertices).flatMap((island) => island.nodes);
    const x = Object.fromEntries(nodes.map((node) => [node.id, node.x]));
    assert.equal(nodes.length, vertices.length);
    for (const { id, after } of vertices)
      for (const earlier of after) assert.ok(x[earlier] < x[id]);
  };
  const plans = fc.array(fc.array(fc.nat(20), { maxLength: 4 }), { maxLength: 40, size: 'max' });
  fc.assert(fc.property(plans, holds), { seed: 1, numRuns: 30 });
});

const laidOut = (plan: Record<string, string[]>) =>
  islandsOf(Object.entries(plan).map(([id, after]) => ({ id, after })))[0];

const rowsOf = (plan: Record<string, string[]>) =>
  Object.fromEntries(laidOut(plan).nodes.map(({ id, x, y }) => [id, [x / 184, y / 60]]));

test('no box hides another or a line, and all lie within the frame', () => {
  const holds = (picks) => {
    const plan = picks.map((own, n) => ({
      id: `t${n}`,
      after: [...new Set(own.filter((pick) => pick < n).map((pick) => `t${pick}`))],
    }));
    for (const { width, height, nodes, edges } of islandsOf(plan)) {
      const boxesAt = (x, y) =>
        nodes.filter((box) => x > box.x && x < box.x + 156 && y >= box.y && y <= box.y + 48);
      for (const node of nodes) {
        assert.deepEqual(boxesAt(node.x + 1, node.y), [node]);
        assert.ok(node.y >= 0 && node.y + 48 <= height && node.x + 156 <= width);
      }
      for (const { path } of edges) {
        const ends = [...path.matchAll(/([\d.]+) ([\d.]+)(?=C)/g)].slice(1);
        for (const [, x, y] of ends) assert.deepEqual(boxesAt(Number(x) + 1, Number(y)), []);
      }
    }
  };
  const plans = fc.array(fc.array(fc.nat(39), { maxLength: 4 }), { maxLength: 40, size: 'max' });
  fc.assert(fc.property(plans, holds), { seed: 1, numRuns: 100 });
});

test('chains are straight and do not cross, in whatever order they were dispatched', () => {
  assert.deepEqual(rowsOf({ s: [], a: ['s'], b: ['s'], b2: ['b'], a2: ['a'], e: ['a2', 'b2'] }), {
    ...{ s: [0, 0], b: [1, 0], b2: [2, 0], e: [3, 0] },
    ...{ a: [1, 1], a2: [2, 1] },
  });
});

test('a task that follows nothing stands next to the one that needs it', () => {
  assert.deepEqual(rowsOf({ a: [], b: ['a'], late: [], c: ['b', 'late'] }).late, [1, 1]);
});

test('a cycle, which no plan should hold, is drawn all the same', () => {
  const [{ nodes, edges }] = islandsOf([
    { id: 'constructor', after: ['part'] },
    { id: 'part', after: [], owner: 'constructor' },
  ]);
  assert.deepEqual([nodes.length, edges.length], [2, 2]);
});
