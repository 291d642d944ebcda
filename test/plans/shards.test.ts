import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { shareOfPlan } from '../../lib/plans/order.ts';

const task = (id: string, writes: boolean, size: number, after: string[] = []) => {
  const items = Array.from({ length: size }, (_, index) => ({ number: index + 1, item: 'x' }));
  const fanOut = size > 0 ? ({ items, shell: 'posix', areFiles: false } as const) : undefined;
  return { id, after, fanOut, access: writes ? ('write' as const) : ('read' as const) };
};
type Plan = ReturnType<typeof task>[];

const sharesOf = (plan: Plan, count: number) =>
  Array.from({ length: count }, (_, index) => shareOfPlan(plan, { index: index + 1, count }));
const idsOf = (plan: Plan) =>
  plan.flatMap(({ id, fanOut }) => fanOut?.items.map(({ number }) => `${id}/${number}`) ?? id);

test('a group is divided evenly, each share runs the readers before it, and a chain stays whole', () => {
  const plan = [
    ...[task('survey', false, 0), task('port', true, 7, ['survey'])],
    ...[task('api', true, 0), task('docs', true, 0, ['api'])],
  ];
  assert.deepEqual(sharesOf(plan, 3).map(idsOf), [
    ['survey', 'port/5', 'api', 'docs'],
    ['survey', 'port/1', 'port/3', 'port/6'],
    ['survey', 'port/2', 'port/4', 'port/7'],
  ]);
});

test('in any plan every task runs, every writer exactly once, and each beside its inputs', () => {
  const line = fc.tuple(
    fc.boolean(),
    fc.constantFrom(0, 0, 1, 5),
    fc.array(fc.nat(24), { maxLength: 2 }),
  );
  const holds = fc.property(fc.array(line), fc.integer({ min: 1, max: 5 }), (drawn, count) => {
    const plan = drawn.map(([writes, size, after], index) =>
      task(
        `t${index}`,
        writes,
        size,
        after.filter((n) => n < index).map((n) => `t${n}`),
      ),
    );
    const shares = sharesOf(plan, count);
    const writersOf = (tasks: Plan) =>
      idsOf(tasks.filter(({ access }) => access === 'write')).sort();
    assert.deepEqual(writersOf(shares.flat()), writersOf(plan));
    assert.deepEqual(new Set(idsOf(shares.flat())), new Set(idsOf(plan)));
    assert.deepEqual(sharesOf(structuredClone(plan), count), shares);
    for (const share of shares) {
      const inputs = plan.filter(({ id }) => share.some(({ after }) => after.includes(id)));
      assert.deepEqual(
        idsOf(inputs).filter((id) => !idsOf(share).includes(id)),
        [],
      );
    }
  });
  fc.assert(holds, { seed: 7, numRuns: 300 });
});
