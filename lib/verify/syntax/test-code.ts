/** The tests in a file, by syntax: which there are, and whether an old one is still there as it was. */

import { fieldOf, isFunction, type Node, namedIn, type Source, STRING, walk } from './source.ts';

/** A test, or a helper or an assertion that stands beside the tests. */
export interface Unit {
  readonly name: string;
  readonly line: number;
  /** A runner would find it, going by its name or its marks. */
  readonly isTest: boolean;
  readonly tokens: readonly string[];
  /** How often it can leave early, or swallow a failure. */
  readonly exits: number;
}

const RUST_TEST_MARK = /^#\[\s*(cfg\((all\(|any\()?test[,)]|([a-z_]+::)?(rs)?test[\](])/;
const TEST_CALL = /^(\w+\.)?(it|test|specify)\b/;
const GROUP_CALL = /^(test\.)?[xf]?(describe|suite|context)\b/;
const EXIT = /^(return_(statement|expression)|try_statement)$/;

/** Each item of a Rust block with its attributes, which stand before it as nodes of their own. */
function markedIn({ children }: Node): { item: Node; marks: Node[] }[] {
  let marks: Node[] = [];
  return children.flatMap((item) => {
    const own = marks;
    marks = item.type === 'attribute_item' ? [...marks, item] : [];
    return marks.length > 0 ? [] : { item, marks: own };
  });
}

/** The items of a Rust file that exist only in a build for tests, each with where its attributes begin. */
function testItemsIn(source: Source): Map<Node, number> {
  const items = new Map<Node, number>();
  if (source.language !== 'rust') return items;
  walk(source.top, (node) => {
    if (items.has(node) || isFunction(node)) return false;
    for (const { item, marks } of markedIn(node))
      if (marks.some((mark) => RUST_TEST_MARK.test(source.of(mark))))
        items.set(item, marks[0]?.from ?? item.from);
    return true;
  });
  return items;
}

export const testItemsOf = (source: Source): Node[] => [...testItemsIn(source).keys()];

/** As `walk`, over the code that is not Rust's inline tests. */
export function walkCode(source: Source, visit: (node: Node) => boolean): void {
  const tests = testItemsIn(source);
  walk(source.top, (node) => !tests.has(node) && visit(node));
}

/** A Rust file in two parts. Tests within a nested module stay with the code, since they need their place. */
export function splitRust(source: Source): { code: string; tests: string } {
  const items = [...testItemsIn(source)].flatMap(([{ parent, to }, from]) =>
    parent === source.top ? { from, to } : [],
  );
  const gaps = [...items, { from: source.text.length }].map(({ from }, index) =>
    source.of({ from: items[index - 1]?.to ?? 0, to: from }),
  );
  return { code: gaps.join(''), tests: items.map((item) => source.of(item)).join('\n') };
}

function exitsIn(body: Node): number {
  let exits = 0;
  walk(body, (node) => {
    exits += Number(EXIT.test(node.type));
    return !isFunction(node);
  });
  return exits;
}

/** For a function that is an argument: the start of what is called, and the first argument. */
function callOf(
  source: Source,
  { parent: list }: Node,
): { callee: string; title: string } | undefined {
  const callee = list?.type === 'arguments' ? fieldOf(list.parent, 'function') : undefined;
  const [first] = namedIn(callee && list);
  return (
    callee && {
      callee: source.of(callee).slice(0, 50),
      title: first && STRING.test(first.type) ? source.valueOf(first) : '',
    }
  );
}

function namedBy(source: Source, node: Node): Pick<Unit, 'name' | 'isTest'> {
  const call = callOf(source, node);
  if (call) return { name: call.title, isTest: TEST_CALL.test(call.callee) };
  const own = fieldOf(node, 'name');
  const name = own ? source.of(own) : '';
  if (source.language !== 'rust') {
    const isMarked = /@[\w.]*Test(Factory|Template)?\b/.test(
      source.of({ from: node.from, to: own?.from ?? node.from }),
    );
    return { name, isTest: isMarked || /^(test|Test|Example|Fuzz)/.test(name) };
  }
  const { marks = [] } =
    (node.parent && markedIn(node.parent).find(({ item }) => item === node)) ?? {};
  return { name, isTest: marks.some((mark) => /^#\[(\w+::)?\w*test\b/.test(source.of(mark))) };
}

export function unitsOf(source: Source, scopes: readonly Node[]): Unit[] {
  const units: Unit[] = [];
  const add = (node: Node, body: Node, named: Pick<Unit, 'name' | 'isTest'>): false => {
    units.push({
      ...named,
      line: source.lineAt(node.from),
      tokens: source.tokensOf(body),
      exits: exitsIn(body),
    });
    return false;
  };
  for (const scope of scopes)
    walk(scope, (node) => {
      const isAssertion =
        /^(expression|assert)_statement$/.test(node.type) &&
        /^(assert|expect)/.test(source.of(node));
      if (isAssertion) return add(node, node, { name: '', isTest: false });
      if (!isFunction(node) || GROUP_CALL.test(callOf(source, node)?.callee ?? '')) return true;
      return add(node, fieldOf(node, 'body') ?? node, namedBy(source, node));
    });
  return units;
}

function isSubsequence(part: readonly string[], whole: readonly string[]): boolean {
  let found = 0;
  for (const token of whole) if (token === part[found]) found += 1;
  return found === part.length;
}

/** An old test that has grown is still that test, unless it has gained a way out. */
const keeps = (now: Unit, old: Unit): boolean =>
  (now.isTest || !old.isTest) && now.exits <= old.exits && isSubsequence(old.tokens, now.tokens);

/** Beyond this many edited units, each is sought only under its own name. */
const MOST_PAIRED = 200;

/** `lost` are the old units that are nowhere any more, under any name. `written` are the new ones and those that grew. */
export function compareUnits<Each extends Unit>(
  old: readonly Each[],
  now: readonly Each[],
): { lost: Each[]; written: Each[]; grown: Each[] } {
  const keyOf = ({ isTest, tokens }: Unit): string => `${isTest} ${tokens.join(' ')}`;
  const same = Map.groupBy(now, keyOf);
  const take = (unit: Each): Each | undefined => {
    const twins = same.get(keyOf(unit)) ?? [];
    return twins.splice(
      Math.max(
        0,
        twins.findIndex(({ name }) => name === unit.name),
      ),
      1,
    )[0];
  };
  const edited = old.filter((unit) => !take(unit));
  const others = [...same.values()].flat();
  const [written, byName] = [new Set(others), Map.groupBy(others, ({ name }) => name)];
  const grown: Each[] = [];
  const lost = edited.filter((unit) => {
    const near = byName.get(unit.name) ?? (edited.length <= MOST_PAIRED ? others : []);
    const heir = near.find((each) => written.has(each) && keeps(each, unit));
    if (heir && written.delete(heir)) grown.push(heir);
    return !heir;
  });
  return { lost, grown, written: [...written] };
}
