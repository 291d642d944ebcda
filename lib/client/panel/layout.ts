/** Which tasks the graph draws, and where. */

import type { TaskPreview } from '../../contract/views.ts';
import { isFailure } from '../board.ts';
import { inLayers, type Slot } from './layers.ts';

export const NODE = { width: 156, height: 48 } as const;
const COLUMN_GAP = 28;

/** More than this cannot be read at a glance. */
const MOST_DRAWN = 40;

interface Vertex {
  readonly id: string;
  readonly after: readonly string[];
  readonly owner?: string;
}

interface Point {
  readonly x: number;
  readonly y: number;
}

interface Edge {
  readonly from: string;
  readonly to: string;
  /** From a task to its helper or reviewer, instead of to a dependant. */
  readonly isPart: boolean;
}

/** Tasks that are joined by edges. Positions are top left corners. */
interface Island {
  readonly width: number;
  readonly height: number;
  readonly nodes: readonly (Point & { readonly id: string })[];
  readonly edges: readonly (Edge & { readonly path: string })[];
}

/** Trims a large plan to its failures, its active tasks, their dependencies and the next queued. Oldest first. */
export function drawnOf(plan: readonly TaskPreview[]): TaskPreview[] {
  const open = plan.filter(({ endedAt }) => !endedAt);
  const near = open.slice(0, MOST_DRAWN / 2);
  const wanted = new Set(near.flatMap(({ after }) => after));
  const failures = plan.filter(isFailure).slice(0, MOST_DRAWN / 4);
  const inputs = plan.filter(({ id }) => wanted.has(id));
  // In a plan that is trimmed, finished tasks would push the open ones out of the frame.
  const isTrimmed = plan.length > MOST_DRAWN && open.length > 0;
  const latest = plan
    .filter(({ endedAt }) => endedAt)
    .slice(0, isTrimmed ? MOST_DRAWN / 4 : undefined);
  const ranked = new Set([...failures, ...near, ...inputs, ...open, ...latest]);
  return [...ranked]
    .slice(0, MOST_DRAWN)
    .sort((a, b) => a.createdAt - b.createdAt || a.id.localeCompare(b.id, 'en', { numeric: true }));
}

/** Leaves out a dependency that others already imply. */
function edgesOf(vertices: readonly Vertex[]): Edge[] {
  const byId = new Map(vertices.map((vertex) => [vertex.id, vertex]));
  return vertices.flatMap(({ id, after, owner }) => {
    const implied = new Set(after.flatMap((earlier) => byId.get(earlier)?.after ?? []));
    for (const earlier of implied)
      for (const next of byId.get(earlier)?.after ?? []) implied.add(next);
    const edges = after
      .filter((from) => !implied.has(from))
      .map((from) => ({ from, to: id, isPart: false }));
    if (owner) edges.push({ from: owner, to: id, isPart: true });
    return edges.filter(({ from }) => byId.has(from));
  });
}

function curve(points: readonly Point[]): string {
  return points
    .map(({ x, y }, index) => {
      const previous = points[index - 1];
      if (!previous) return `M${x} ${y}`;
      const middle = (previous.x + x) / 2;
      return `C${middle} ${previous.y} ${middle} ${y} ${x} ${y}`;
    })
    .join('');
}

function place(ids: readonly string[], edges: readonly Edge[]): Island {
  const { boxes, routes } = inLayers(ids, edges, NODE.height);
  const leftOf = ({ column }: Slot): number => column * (NODE.width + COLUMN_GAP);
  const across = (slot: Slot): Point[] =>
    [0, NODE.width].map((offset) => ({ x: leftOf(slot) + offset, y: slot.middle }));
  const slots = [...boxes.values(), ...[...routes.values()].flat()];
  return {
    width: Math.max(...slots.map(leftOf)) + NODE.width,
    // A lane has no height, but the line in it has.
    height: Math.max(...slots.map(({ middle, height }) => middle + Math.max(height / 2, 2))),
    nodes: [...boxes].map(([id, box]) => ({ id, x: leftOf(box), y: box.middle - NODE.height / 2 })),
    edges: [...routes].map(([edge, route]) => ({
      ...edge,
      path: curve(route.flatMap(across).slice(1, -1)),
    })),
  };
}

/** Laid out one by one, so that unrelated tasks can wrap to the window's width. Largest first. */
export function islandsOf(vertices: readonly Vertex[]): Island[] {
  const edges = edgesOf(vertices);
  const left = new Set(vertices.map(({ id }) => id));
  const islands: Island[] = [];
  for (const first of left) {
    const members = new Set([first]);
    for (const id of members) {
      left.delete(id);
      for (const { from, to } of edges) if (from === id || to === id) members.add(from).add(to);
    }
    const ids = vertices.map(({ id }) => id).filter((id) => members.has(id));
    islands.push(
      place(
        ids,
        edges.filter(({ to }) => members.has(to)),
      ),
    );
  }
  return islands.sort((a, b) => b.nodes.length - a.nodes.length);
}
