/** Places a small graph in columns, left to right, so that no link runs through a box. */

interface Link {
  readonly from: string;
  readonly to: string;
}

/** A box, or the lane that is kept free for a link in a column that it passes. */
export interface Slot {
  readonly column: number;
  readonly height: number;
  readonly before: Slot[];
  readonly after: Slot[];
  middle: number;
}

const GAP = 12;
const SWEEPS = 4;

function columnsOf(ids: readonly string[], links: readonly Link[]): Map<string, number> {
  const columns = new Map<string, number>();
  const columnOf = (id: string): number => {
    const known = columns.get(id);
    if (known !== undefined) return known;
    // Set first, so that a cycle ends here.
    columns.set(id, 0);
    const earlier = links.filter(({ to }) => to === id).map(({ from }) => columnOf(from));
    const column = Math.max(-1, ...earlier) + 1;
    columns.set(id, column);
    return column;
  };
  // A box with more links out than in moves up to its nearest follower, which shortens the links.
  for (const id of ids.toSorted((a, b) => columnOf(b) - columnOf(a))) {
    const later = links.filter(({ from }) => from === id).map(({ to }) => columnOf(to));
    const isSource = later.length > links.filter(({ to }) => to === id).length;
    columns.set(id, Math.max(columnOf(id), isSource ? Math.min(...later) - 1 : 0));
  }
  return columns;
}

const meanOf = (slots: readonly Slot[]): number =>
  slots.reduce((sum, { middle }) => sum + middle, 0) / slots.length;

/** Keeps the column's order, and puts each slot as near to where it wants to be as that allows. */
function stack(column: readonly Slot[], wanted: (slot: Slot) => number = () => 0): void {
  let top = 0;
  for (const slot of column) {
    slot.middle = Math.max(top + slot.height / 2, wanted(slot));
    top = slot.middle + slot.height / 2 + GAP;
  }
}

/** Sorts each column by where its neighbours on one side are, which takes out most crossings. */
function untangle(columns: readonly Slot[][], side: 'before' | 'after'): void {
  const pull = (slot: Slot): number => (slot[side].length > 0 ? meanOf(slot[side]) : slot.middle);
  for (const column of columns) stack(column.sort((a, b) => pull(a) - pull(b)));
}

export function inLayers<Each extends Link>(
  ids: readonly string[],
  links: readonly Each[],
  boxHeight: number,
): { boxes: Map<string, Slot>; routes: Map<Each, Slot[]> } {
  const columns: Slot[][] = [];
  const slotIn = (column: number, height: number): Slot => {
    const slot: Slot = { column, height, before: [], after: [], middle: 0 };
    while (columns.length <= column) columns.push([]);
    columns[column]?.push(slot);
    return slot;
  };
  const columnOf = columnsOf(ids, links);
  const boxes = new Map(ids.map((id) => [id, slotIn(columnOf.get(id) ?? 0, boxHeight)]));
  const routes = new Map<Each, Slot[]>();
  for (const link of links) {
    const [start, end] = [boxes.get(link.from), boxes.get(link.to)];
    if (!start || !end) continue;
    const route = [start];
    for (let column = start.column + 1; column < end.column; column += 1)
      route.push(slotIn(column, 0));
    route.push(end);
    route.reduce((earlier, later) => {
      earlier.after.push(later);
      later.before.push(earlier);
      return later;
    });
    routes.set(link, route);
  }
  for (const column of columns) stack(column);
  for (let sweep = 0; sweep < SWEEPS; sweep += 1) {
    untangle(columns.toReversed(), 'after');
    untangle(columns, 'before');
  }
  // Level with the highest neighbour, so that a chain is a straight line.
  const levelWith = (slots: readonly Slot[]): number =>
    slots.length > 0 ? Math.min(...slots.map(({ middle }) => middle)) : 0;
  for (const column of columns.toReversed()) stack(column, ({ after }) => levelWith(after));
  for (const column of columns)
    stack(column, ({ before, middle }) => (before.length > 0 ? levelWith(before) : middle));
  return { boxes, routes };
}
