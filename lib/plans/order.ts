/** The order in which a plan's tasks can be dispatched, and a plan's division among machines. */

import { keyOf } from '../contract/vocabulary.ts';
import type { TaskSpec } from '../core/model/spec.ts';

interface Dependant {
  readonly id?: string;
  readonly after?: readonly string[];
}

const indexOf = <Each extends Dependant>(tasks: readonly Each[]): Map<string, Each> =>
  new Map(
    tasks.flatMap((task) => (task.id === undefined ? [] : [[keyOf(task.id), task] as const])),
  );

/** The task of the plan that an id names. `port/3` names the group `port`. */
const resolve = <Each>(byId: ReadonlyMap<string, Each>, id: string): Each | undefined =>
  byId.get(keyOf(id)) ?? byId.get(keyOf(id).replace(/\/\d+$/, ''));

export const isInPlan = (tasks: readonly Dependant[]): ((id: string) => boolean) => {
  const byId = indexOf(tasks);
  return (id) => resolve(byId, id) !== undefined;
};

/** Each task after those that it waits for, and otherwise as written. Or else a cycle. */
export function inOrder<Each extends Dependant>(
  tasks: readonly Each[],
): { ordered: Each[] } | { cycle: Each[] } {
  const byId = indexOf(tasks);
  const ordered = new Set<Each>();
  const visit = (task: Each, trail: readonly Each[]): Each[] | undefined => {
    if (ordered.has(task)) return undefined;
    if (trail.includes(task)) return [...trail.slice(trail.indexOf(task)), task];
    for (const id of task.after ?? []) {
      const upstream = resolve(byId, id);
      const cycle = upstream && visit(upstream, [...trail, task]);
      if (cycle) return cycle;
    }
    ordered.add(task);
    return undefined;
  };
  for (const task of tasks) {
    const cycle = visit(task, []);
    if (cycle) return { cycle };
  }
  return { ordered: [...ordered] };
}

export interface Shard {
  /** From 1. */
  readonly index: number;
  readonly count: number;
}

type Shardable = Dependant & Pick<TaskSpec, 'access' | 'fanOut'>;

/**
 * One machine's share. Tasks that depend on each other stay together. A group that nothing waits for
 * is divided by its items if only readers come before it, and each share then runs those readers.
 */
export function shareOfPlan<Each extends Shardable>(
  ordered: readonly Each[],
  { index, count }: Shard,
): Each[] {
  const byId = indexOf(ordered);
  const inputsOf = (task: Each): Each[] =>
    (task.after ?? []).flatMap((id) => resolve(byId, id) ?? []);
  const ancestors = new Map<Each, Set<Each>>();
  for (const task of ordered)
    ancestors.set(
      task,
      new Set(inputsOf(task).flatMap((input) => [input, ...(ancestors.get(input) ?? [])])),
    );
  const above = (task: Each): Each[] => [...(ancestors.get(task) ?? [])];
  const awaited = new Set(ordered.flatMap(inputsOf));
  const isDivided = (task: Each): boolean =>
    !!task.fanOut &&
    !awaited.has(task) &&
    above(task).every(({ access, fanOut }) => access === 'read' && !fanOut);

  let clusters: Set<Each>[] = [];
  for (const last of ordered.filter((task) => !awaited.has(task) && !isDivided(task))) {
    const own = [...above(last), last];
    const { joined = [], apart = [] } = Object.groupBy(clusters, (cluster) =>
      own.some((task) => cluster.has(task)) ? 'joined' : 'apart',
    );
    clusters = [...apart, new Set([...joined.flatMap((cluster) => [...cluster]), ...own])];
  }
  const loads = Array.from({ length: count }, () => 0);
  const isOurs = (size: number): boolean => {
    const lightest = loads.indexOf(Math.min(...loads));
    loads[lightest] = (loads[lightest] ?? 0) + size;
    return lightest === index - 1;
  };
  const sizeOf = (cluster: Set<Each>): number =>
    [...cluster].reduce((sum, { fanOut }) => sum + (fanOut?.items.length ?? 1), 0);
  const kept = new Map<Each, Each>();
  for (const cluster of clusters.sort((a, b) => sizeOf(b) - sizeOf(a))) {
    if (isOurs(sizeOf(cluster))) for (const task of cluster) kept.set(task, task);
  }
  for (const group of ordered.filter(isDivided)) {
    const items = group.fanOut?.items.filter(() => isOurs(1)) ?? [];
    if (items.length === 0) continue;
    for (const reader of above(group)) kept.set(reader, reader);
    kept.set(group, { ...group, fanOut: { ...group.fanOut, items } });
  }
  return ordered.flatMap((task) => kept.get(task) ?? []);
}
