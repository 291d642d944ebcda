/** Parses source code into plain nodes. Only this file knows tree-sitter, whose grammars name their nodes almost alike. */

import { createRequire } from 'node:module';
import type * as TreeSitter from '@vscode/tree-sitter-wasm';
import { pace } from '../../system/pace.ts';

export type Language = 'javascript' | 'typescript' | 'tsx' | 'python' | 'go' | 'rust' | 'java';

export interface Range {
  readonly from: number;
  readonly to: number;
}

/** Comments are left out, and a string has no children. */
export interface Node extends Range {
  readonly type: string;
  /** Its part in its parent, such as `condition`. */
  readonly field: string;
  /** False for a keyword or a mark. */
  readonly isNamed: boolean;
  readonly parent?: Node;
  readonly children: Node[];
}

const LANGUAGES: readonly (readonly [RegExp, Language])[] = [
  [/\.[cm]?jsx?$/, 'javascript'],
  [/(?<!\.d)\.[cm]?ts$/, 'typescript'],
  [/\.tsx$/, 'tsx'],
  [/\.py$/, 'python'],
  [/\.go$/, 'go'],
  [/\.rs$/, 'rust'],
  [/\.java$/, 'java'],
];

export const isParsed = (path: string): boolean =>
  LANGUAGES.some(([pattern]) => pattern.test(path));

export const STRING = /^(string|template_string|(interpreted_|raw_)?string_literal)$/;
export const NUMBER = /^(number|integer|float|(int|integer|float|decimal_\w+)_literal)$/;
export const BOOLEAN = /^(true|false|boolean_literal)$/;
const FUNCTION =
  /^((generator_)?function(_declaration|_expression|_definition|_item)?|func_literal|(method|constructor)_(declaration|definition)|arrow_function|lambda(_expression)?|closure_expression)$/;

export const isFunction = ({ type, isNamed }: Node): boolean => isNamed && FUNCTION.test(type);

export const fieldOf = (node: Node | undefined, field: string): Node | undefined =>
  node?.children.find((child) => child.field === field);

export const namedIn = (node: Node | undefined): Node[] =>
  node?.children.filter(({ isNamed }) => isNamed) ?? [];

export function functionAround(node: Node): Node | undefined {
  let { parent } = node;
  while (parent && !isFunction(parent)) parent = parent.parent;
  return parent;
}

/** In the order of the text. `visit` returns false to leave out what is below a node. */
export function walk(top: Node, visit: (node: Node) => boolean): void {
  const due = [top];
  for (let node = due.pop(); node; node = due.pop())
    if (visit(node)) for (const child of node.children.toReversed()) due.push(child);
}

export const isDocstring = ({ type, parent }: Node): boolean =>
  STRING.test(type) && parent?.type === 'expression_statement';

const require = createRequire(import.meta.url);
const grammars = new Map<Language, Promise<TreeSitter.Language>>();
let started: Promise<void> | undefined;

/** The parser and each grammar are loaded when they are first needed. */
async function parserFor(language: Language): Promise<TreeSitter.Parser> {
  const { Parser, Language: Grammar }: typeof TreeSitter = require('@vscode/tree-sitter-wasm');
  started ??= Parser.init();
  await started;
  const grammar =
    grammars.get(language) ??
    Grammar.load(require.resolve(`@vscode/tree-sitter-wasm/wasm/tree-sitter-${language}.wasm`));
  grammars.set(language, grammar);
  return new Parser().setLanguage(await grammar);
}

async function copyOf(cursor: TreeSitter.TreeCursor): Promise<Node> {
  const read = (parent?: Node): Node => {
    const {
      nodeType: type,
      startIndex: from,
      endIndex: to,
      nodeIsNamed: isNamed,
      currentFieldName: field,
    } = cursor;
    const node = { type, from, to, isNamed, parent, field: field ?? '', children: [] };
    if (!type.endsWith('comment')) parent?.children.push(node);
    return node;
  };
  const top = read();
  for (let [node, count] = [top, 1]; ; count += 1) {
    if (count % 1_000 === 0) await pace();
    const isLeaf = STRING.test(node.type) || BOOLEAN.test(node.type);
    let parent = !isLeaf && cursor.gotoFirstChild() ? node : undefined;
    while (!parent && node.parent) {
      node = node.parent;
      if (cursor.gotoNextSibling()) parent = node;
      else cursor.gotoParent();
    }
    if (!parent) return top;
    node = read(parent);
  }
}

const depthOf = ({ parent }: Node): number => (parent ? depthOf(parent) + 1 : 0);

export class Source {
  readonly language: Language;
  readonly text: string;
  readonly top: Node;
  readonly #lineStarts: readonly number[];

  private constructor(language: Language, text: string, top: Node) {
    this.language = language;
    this.text = text;
    this.top = top;
    this.#lineStarts = [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)];
  }

  /** Undefined for another language. Broken code still gives a tree. */
  static async parse(path: string, text: string): Promise<Source | undefined> {
    const [, language] = LANGUAGES.find(([pattern]) => pattern.test(path)) ?? [];
    if (!language) return undefined;
    const parser = await parserFor(language);
    const tree = parser.parse(text);
    const cursor = tree?.walk();
    try {
      return cursor && new Source(language, text, await copyOf(cursor));
    } finally {
      // These live in WebAssembly's memory, which nothing collects.
      for (const each of [cursor, tree, parser]) each?.delete();
    }
  }

  of({ from, to }: Range): string {
    return this.text.slice(from, to);
  }

  /** Counted from 1. */
  lineAt(position: number): number {
    let [low, high] = [0, this.#lineStarts.length];
    while (high - low > 1) {
      const middle = (low + high) >> 1;
      if ((this.#lineStarts[middle] ?? 0) <= position) low = middle;
      else high = middle;
    }
    return low + 1;
  }

  /** A literal's value, near enough to compare it with another. */
  valueOf(node: Node): string {
    return STRING.test(node.type)
      ? this.of(node).replace(/^\w*#*["'`]+|["'`]+#*$|\r/g, '')
      : this.of(node);
  }

  /** The code's words, without comments and without what a formatter may change. */
  tokensOf(top: Node = this.top): string[] {
    const tokens: string[] = [];
    walk(top, (node) => {
      // In Python, only its indentation says which block a statement is in.
      const isStatement =
        this.language === 'python' &&
        node.parent?.type === 'block' &&
        !node.children.some(isDocstring);
      if (isStatement) tokens.push(`{${depthOf(node) - depthOf(top)}`);
      if (node.children.length > 0) return true;
      const word = STRING.test(node.type) ? `"${this.valueOf(node)}` : this.of(node).trim();
      if (!isDocstring(node) && !/^[,;]?$/.test(word) && node !== this.top) tokens.push(word);
      return false;
    });
    return tokens;
  }
}
