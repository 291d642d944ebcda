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
