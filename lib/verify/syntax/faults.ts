/** Small wrong edits to changed lines. Each alters what the code does, so a test that pins the line fails. */

import {
  BOOLEAN,
  fieldOf,
  functionAround,
  isDocstring,
  isFunction,
  type Node,
  NUMBER,
  namedIn,
  type Range,
  type Source,
  STRING,
} from './source.ts';
import { walkCode } from './test-code.ts';

export interface Fault extends Range {
  readonly text: string;
  readonly line: number;
  /** Faults of a lower rank are noticed more often, and are tried first. */
  readonly rank: number;
}

type Kind = (
  node: Node,
  source: Source,
) => { readonly at: Range; readonly text: string } | false | undefined;

/** A longer statement holds more than the change. */
const MOST_LINES = 12;
/** Nothing in these is behaviour, or a fault in them would only keep the code from loading. */
const INERT =
  /^(import_|use_|package_|type_(annotation|alias|arg|param)|interface_)|^(type|decorator|macro_definition)$|(attribute_item|annotation)$/;
/** A fault in a loop's head may keep it from ending. */
const LOOP = /^(while|for|for_in|enhanced_for|do)_(statement|expression)$/;
const CHOICE = /^(if_(statement|expression)|elif_clause|ternary_expression)$/;
const IS_NOTHING =
  /^(undefined|null|None|nil|false|False|0|""|Default::default\(\)|(Ok\()?\(\)\)?)$/;

/** Each operator, and what takes its place. */
const SWAPS = new Map(
  '=== !==,!== ===,== !=,!= ==,< >=,>= <,> <=,<= >,&& ||,|| &&,and or,or and,+ -,- +,* +,/ *,// *,% *'
    .split(',')
    .map((pair) => [pair.split(' ')[0], pair.split(' ')[1]]),
);

const negated: Kind = (node, source) => {
  const { type, field, parent } = node;
  const isCondition =
    (field === 'condition' && CHOICE.test(parent?.type ?? '') && !type.startsWith('let_')) ||
    (parent?.type === 'conditional_expression' && namedIn(parent)[1] === node);
  const at = type === 'parenthesized_expression' ? (namedIn(node)[0] ?? node) : node;
  return (
    isCondition && { at, text: `${source.language === 'python' ? 'not ' : '!'}(${source.of(at)})` }
  );
};

/** What the function can return in place of any value. */
function nothingFor(value: Node, source: Source): string | undefined {
  const owner = functionAround(value);
  switch (source.language) {
    case 'go': {
      const result = fieldOf(owner, 'result');
      const type = result?.type === 'parameter_list' ? fieldOf(namedIn(result)[0], 'type') : result;
      return type && `*new(${source.of(type)})`;
    }
    case 'java': {
      const { type = '' } = fieldOf(owner, 'type') ?? {};
      return type === 'boolean_type'
        ? 'false'
        : /^(integral|floating_point)_type$/.test(type)
          ? '0'
          : 'null';
    }
    case 'rust':
      return /^[\w:]*Result\b/.test(source.of(fieldOf(owner, 'return_type') ?? value))
        ? 'Ok(Default::default())'
        : 'Default::default()';
    case 'python':
      return 'None';
    default:
      return source.language === 'javascript' ? 'undefined' : 'undefined as never';
  }
}

function isReturned(node: Node, { language }: Source): boolean {
  const { parent, field, type, isNamed } = node;
  if (!parent || !isNamed) return false;
  if (language === 'go')
    return parent.parent?.type === 'return_statement' && parent.children[0] === node;
  if (/^return_/.test(parent.type)) return true;
  if (/^(arrow_function|lambda)$/.test(parent.type))
    return field === 'body' && type !== 'statement_block';
  const isTail =
    language === 'rust' && parent.children.at(-2) === node && node.children.at(-1)?.type !== ';';
  return isTail && parent.field === 'body' && fieldOf(parent.parent, 'return_type') !== undefined;
}

const emptied: Kind = (node, source) => {
  const nothing =
    isReturned(node, source) && !IS_NOTHING.test(source.of(node)) && nothingFor(node, source);
  const statement = node.parent?.parent;
  if (!nothing || source.language !== 'go' || !statement)
    return !!nothing && { at: node, text: nothing };
  // Go refuses a variable or an import that nothing uses, so the statement stays.
  const rest = source.of({ from: node.to, to: statement.to });
  return { at: statement, text: `if true { return ${nothing}${rest} }; ${source.of(statement)}` };
};

const dropped: Kind = (node, source) => {
  const { type, field, children } = node;
  const [first] = children;
  // Without a Python name's assignment the code would crash, which even a test that asserts nothing notices.
  const defines =
    first?.type === 'assignment' &&
    !/^(attribute|subscript)$/.test(fieldOf(first, 'left')?.type ?? '');
  const isEffect =
    /^(throw|raise|delete|assignment|inc|dec|defer)_statement$/.test(type) ||
    (type === 'expression_statement' &&
      !defines &&
      /call|invocation|assignment|update|await|try|return/.test(first?.type ?? ''));
  if (!isEffect || field === 'initializer' || !functionAround(node)) return false;
  const text = source.of(node);
  if (source.language === 'go' || source.language === 'rust')
    return { at: node, text: `if false { ${text} }` };
  return (
    !text.startsWith('super(') && { at: node, text: source.language === 'python' ? 'pass' : '{}' }
  );
};

const swapped: Kind = (node, source) => {
  const { parent, type } = node;
  const text =
    /^(binary|boolean|comparison)_(expression|operator)$/.test(parent?.type ?? '') &&
    SWAPS.get(type);
  if (!text) return false;
  const hasSide = (pattern: RegExp): boolean =>
    namedIn(parent).some((side) => pattern.test(side.type));
  // On text or a list the other operator would crash.
  const mayNotBeNumbers = hasSide(STRING) || (source.language === 'python' && !hasSide(NUMBER));
  return !(/^[+*%/]$/.test(type) && mayNotBeNumbers) && { at: node, text };
};

const altered: Kind = (node, source) => {
  const { type, parent, isNamed } = node;
  const text = isNamed ? source.of(node) : '';
  if (BOOLEAN.test(type))
    return (
      isNamed && { at: node, text: { true: 'false', True: 'False', False: 'True' }[text] ?? 'true' }
    );
  if (NUMBER.test(type))
    return (
      /^\d{1,15}(\.\d+)?$/.test(text) && {
        at: node,
        text: text.replace(/\d+/, (whole) => String(Number(whole) + 1)),
      }
    );
  if (type === 'regex') return { at: node, text: '/$^x/' };
  const isKey = /^(subscript|index_expression|export_statement|field_declaration)/.test(
    parent?.type ?? '',
  );
  const isLoaded = /(require|import)\($/.test(
    source.of({ from: Math.max(0, node.from - 8), to: node.from }),
  );
  if (!STRING.test(type) || !isNamed || isDocstring(node) || isKey || isLoaded) return false;
  return { at: node, text: text.replace(/^\w*#*("""|'''|["'`])/, '$&~') };
};

/** A fault in the condition of a `throw` makes the code throw, which even a test that asserts nothing notices. */
function isGuard({ field, parent }: Node, source: Source): boolean {
  const then = field === 'condition' && fieldOf(parent, 'consequence');
  return !!then && /^[\s{]*(throw|raise|panic)\b/.test(source.of(then));
}

const KINDS: readonly Kind[] = [negated, emptied, dropped, swapped, altered];

/** In the order of the text. Each touches one of `lines`. */
export function faultsIn(source: Source, lines: ReadonlySet<number>): Fault[] {
  const sorted = [...lines].sort((a, b) => a - b);
  const faults: Fault[] = [];
  let next = 0;
  walkCode(source, (node) => {
    const [first, last] = [
      source.lineAt(node.from),
      source.lineAt(Math.max(node.from, node.to - 1)),
    ];
    while ((sorted[next] ?? Infinity) < first) next += 1;
    const line = sorted[next] ?? Infinity;
    const isLoopHead = LOOP.test(node.parent?.type ?? '') && node.field !== 'body';
    if (line > last || isLoopHead || isGuard(node, source) || INERT.test(node.type)) return false;
    if (last - first >= MOST_LINES) return true;
    for (const [rank, kind] of KINDS.entries()) {
      const edit = kind(node, source);
      if (edit) faults.push({ from: edit.at.from, to: edit.at.to, text: edit.text, line, rank });
    }
    return true;
  });
  return faults;
}

export const withFault = (text: string, { from, to, text: fault }: Fault): string =>
  text.slice(0, from) + fault + text.slice(to);

/** The names under which the code's functions can be called. */
export function functionNamesIn(source: Source): string[] {
  const names: string[] = [];
  walkCode(source, (node) => {
    const name =
      isFunction(node) &&
      (fieldOf(node, 'name') ??
        ['name', 'key', 'left'].map((field) => fieldOf(node.parent, field)).find(Boolean));
    if (name) names.push(source.of(name).split('.').at(-1) ?? '');
    return true;
  });
  return names;
}
