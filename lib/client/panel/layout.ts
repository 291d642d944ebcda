/** Which tasks the graph draws, and where. */

import { Graph, layout } from '@dagrejs/dagre';
import type { TaskPreview } from '../../contract/views.ts';

export const NODE = { width: 156, height: 48 } as const;

/** More than this cannot be read at a glance, and layout time grows faster than the count. */
export const MOST_DRAWN = 40;

export interface Vertex {
  readonly id: string;
  readonly after: readonly string[];
  readonly owner?: string;
}

interface Point {
  readonly x: number;
  readonly y: number;
}

export interface Edge {
  readonly from: string;
  readonly to: string;
  /** From a task to its helper or reviewer, instead of to a dependant. */
  readonly isPart: boolean;
}

/** Tasks that are joined by edges. Positions are top left corners. */
export interface Island {
  readonly width: number;
  readonly height: number;
  readonly nodes: readonly (Point & { readonly id: string })[];
  readonly edges: readonly (Edge & { readonly path: string })[];
}

/** Trims a large plan to its active tasks, their dependencies and the next queued. Oldest first. */
export function drawnOf(plan: readonly TaskPreview[]): TaskPreview[] {
  const near = plan.filter(({ endedAt }) => !endedAt).slice(0, MOST_DRAWN / 2);
  const wanted = new Set(near.flatMap(({ after }) => after));
  const ranked = new Set([...near, ...plan.filter(({ id }) => wanted.has(id)), ...plan]);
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
  // dagre keeps nodes in plain objects, where an id such as `constructor` is already taken.
  const key = (id: string): string => `#${id}`;
  const graph = new Graph().setGraph({
    rankdir: 'LR',
    align: 'UL',
    nodesep: 12,
    edgesep: 8,
    ranksep: 28,
  });
  for (const id of ids) graph.setNode(key(id), { ...NODE });
  for (const { from, to } of edges) graph.setEdge(key(from), key(to), {});
  layout(graph);
  const centre = (id: string): Point => graph.node(key(id));
  const [halfWidth, halfHeight] = [NODE.width / 2, NODE.height / 2];
  const pathOf = ({ from, to }: Edge): string => {
    const [start, end] = [centre(from), centre(to)];
    // Every second point is the lane that dagre keeps free in a column that the edge passes.
    const points: Point[] = graph.edge(key(from), key(to)).points.slice(1, -1);
    const lanes = points
      .filter((_, index) => index % 2 === 1)
      .flatMap(({ x, y }) => [
        { x: x - halfWidth, y },
        { x: x + halfWidth, y },
      ]);
    return curve([
      { x: start.x + halfWidth, y: start.y },
      ...lanes,
      { x: end.x - halfWidth, y: end.y },
    ]);
  };
  return {
    width: graph.graph().width,
    height: graph.graph().height,
    nodes: ids.map((id) => ({ id, x: centre(id).x - halfWidth, y: centre(id).y - halfHeight })),
    edges: edges.map((edge) => ({ ...edge, path: pathOf(edge) })),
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
