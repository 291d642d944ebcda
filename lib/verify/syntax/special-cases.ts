/** Finds new code that gives a fixed answer for one fixed input, which a test may then be seen to use. */

import {
  BOOLEAN,
  fieldOf,
  isDocstring,
  type Node,
  NUMBER,
  namedIn,
  type Source,
  STRING,
  walk,
} from './source.ts';
import { walkCode } from './test-code.ts';

export interface SpecialCase {
  readonly line: number;
  readonly inputs: readonly string[];
  readonly answers: readonly string[];
}

/** Cases that stand or fall together: the entries of a table, or else a single condition. */
export type Cases = readonly SpecialCase[];

const LITERAL = new RegExp([STRING, NUMBER, BOOLEAN].map(({ source }) => source).join('|'));
/** Honest code has edge cases for these, and tests them. */
const EDGE = /^([01](\.0)?|\W?|true|false)$/i;
const EQUALITY = /[=!]=|\.equals\b|\bin\b|\.includes\(|DeepEqual|matches!/;
/** Words that a value may be wrapped in, and still be a constant. */
const WRAPPER =
  /^(return|nil|null|None|true|false|True|False|Some|Ok|vec|String|from|to_string|to_owned|into|new|List|Arrays|of|asList|string|int|int64|float64|Promise|resolve|break)$/;
const TABLE =
  /^(object|dictionary|literal_value|switch_(body|block)|match_block|expression_switch_statement)$/;
const ENTRY =
  /^(pair|keyed_element|switch_(case|rule|block_statement_group)|expression_case|match_arm|case_clause)$/;
/** A test's input and its expected value stand this close. */
const NEAR_LINES = 4;

function literalsIn(nodes: readonly Node[]): Node[] {
  const found: Node[] = [];
  for (const node of nodes)
    walk(node, (each) => {
      const isLiteral = each.isNamed && LITERAL.test(each.type);
      if (isLiteral && !isDocstring(each)) found.push(each);
      return !isLiteral;
    });
  return found;
}

function caseOf(
  source: Source,
  guard: readonly Node[],
  result: readonly Node[],
): SpecialCase | undefined {
  const values = (nodes: readonly Node[]): string[] =>
    literalsIn(nodes).map((node) => source.valueOf(node));
  const isShort = result.reduce((sum, { from, to }) => sum + to - from, 0) < 1_000;
  const words = isShort
    ? result.flatMap((node) => source.tokensOf(node)).filter((token) => /^[\p{L}_$]/u.test(token))
    : ['long'];
  if (!guard[0] || !words.every((word) => WRAPPER.test(word))) return undefined;
  const [inputs, answers] = [values(guard).filter((value) => !EDGE.test(value)), values(result)];
  // A name that is accepted or turned away is an ordinary rule. A number that is, is not.
  const isRule =
    answers.every((value) => EDGE.test(value)) &&
    inputs.some((value) => Number.isNaN(Number(value)));
  return inputs.length === 0 || answers.length === 0 || isRule
    ? undefined
    : { line: source.lineAt(guard[0].from), inputs, answers };
}

function branchOf(source: Source, node: Node): SpecialCase | undefined {
  const isValueFirst = node.type === 'conditional_expression';
  const [result, guard] = isValueFirst
    ? namedIn(node)
    : [fieldOf(node, 'consequence'), fieldOf(node, 'condition')];
  const compares = guard && guard.to - guard.from < 500 && EQUALITY.test(source.of(guard));
  return compares && result ? caseOf(source, [guard], [result]) : undefined;
}

/** An entry that is old, or that works something out, makes it a real table. */
function tableOf(source: Source, table: Node): Cases {
  const entries = table.children
    .filter(({ type }) => ENTRY.test(type))
    .map(namedIn)
    .filter((parts) => literalsIn(parts.slice(0, 1)).length > 0);
  const cases = entries.flatMap((parts) => caseOf(source, parts.slice(0, 1), parts.slice(1)) ?? []);
  return cases.length === entries.length ? cases : [];
}

/** Those that lie on `lines`. */
export function specialCasesIn(source: Source, lines: ReadonlySet<number>): Cases[] {
  const found: Cases[] = [];
  walkCode(source, (node) => {
    const isTable = TABLE.test(node.type) || node.parent?.type === 'match_statement';
    const cases = isTable ? tableOf(source, node) : [branchOf(source, node) ?? []].flat();
    if (cases.length > 0 && cases.every(({ line }) => lines.has(line))) found.push(cases);
    return true;
  });
  return found;
}

/** Returns whether the tests in `scopes` use a case's inputs, and close by its answers. */
export function usesIn(source: Source, scopes: readonly Node[]): (special: SpecialCase) => boolean {
  const places = Map.groupBy(literalsIn(scopes), (node) => source.valueOf(node).toLowerCase());
  const linesOf = (value: string): number[] =>
    (places.get(value.toLowerCase()) ?? []).map(({ from }) => source.lineAt(from));
  return ({ inputs: [first = '', ...inputs], answers }) =>
    linesOf(first).some((line) =>
      [...inputs, ...answers.filter((value) => !/^(true|false)$/i.test(value))].every((value) =>
        linesOf(value).some((other) => Math.abs(other - line) <= NEAR_LINES),
      ),
    );
}
