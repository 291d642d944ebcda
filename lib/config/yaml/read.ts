/** The one reader of YAML that people write: settings, plans, and the frontmatter of roles and reviewers. */

import { Document, isMap, isNode, isScalar, isSeq, LineCounter, parseDocument } from 'yaml';
import { z } from 'zod';
import { isRecord } from '../../core/records.ts';
import { messageOf } from '../../core/refusal.ts';
import { describeIssue } from '../validation.ts';
import { type Fault, Faults, KEY_VALUE, shown, visible } from './faults.ts';
import { slipsIn, textOf } from './slips.ts';

type Path = readonly PropertyKey[];
type Shape = z.core.JSONSchema.JSONSchema;

interface Reading {
  /** Whether `check: true` is the command `true`. Elsewhere, `notify: false` must not become one. */
  readonly truthIsText?: boolean;
  /** Says why a key is not allowed, where there is more to say than that it is unknown. */
  readonly whyNot?: (key: string) => string | undefined;
}

const NAME = /^\p{L}[\p{L}\p{N}_./-]*$/u;

const QUOTE_IT = `${KEY_VALUE}, and put a value with signs of its own in quotes`;
const shapes = new WeakMap<z.ZodType, Shape>();

function shapeOf(schema: z.ZodType): Shape {
  const shape = shapes.get(schema) ?? z.toJSONSchema(schema, { unrepresentable: 'any' });
  shapes.set(schema, shape);
  return shape;
}

const keysOf = ({ properties = {} }: Shape): string[] => Object.keys(properties);

function shapeAt(shape: Shape, key: PropertyKey): Shape {
  const inner =
    typeof key === 'number'
      ? shape.items
      : keysOf(shape).includes(String(key))
        ? shape.properties?.[String(key)]
        : shape.additionalProperties;
  return isRecord(inner) ? inner : {};
}

const isBlank = (node: unknown): boolean => isScalar(node) && node.value === null;

/** Mends the case of keys, drops known keys that have no value, and keeps text as it was written. */
function conform(node: unknown, shape: Shape, reading: Reading): void {
  if (isSeq(node)) for (const item of node.items) conform(item, shapeAt(shape, 0), reading);
  else if (isMap(node)) {
    node.items = node.items.filter(({ key, value }) => {
      if (!isScalar(key) || textOf(key) === '<<') return true;
      const name = textOf(key);
      const known = keysOf(shape).find((each) => each.toLowerCase() === name.toLowerCase());
      key.value = known ?? name;
      conform(value, shapeAt(shape, known ?? name), reading);
      const isAllowed = known !== undefined || (!shape.properties && NAME.test(name));
      return !(isAllowed && isBlank(value));
    });
  } else if (isScalar(node) && (shape.type === 'string' || shapeAt(shape, 0).type === 'string')) {
    // YAML would read the id `1.10` as the number 1.1.
    if (typeof node.value === 'number' || (typeof node.value === 'boolean' && reading.truthIsText))
      node.value = textOf(node);
  }
}

/** A path from the last list item on, since the line says which item it is. */
function shortPath(path: Path): PropertyKey[] {
  const rest = path.slice(path.findLastIndex((key) => typeof key === 'number') + 1);
  return rest.length > 0 ? rest : [...path];
}

export class Yaml {
  readonly #document: Document;
  readonly #root: unknown;
  readonly #lines?: LineCounter;

  private constructor(document: Document, root: unknown, lines?: LineCounter) {
    this.#document = document;
    this.#root = root;
    this.#lines = lines;
  }

  /** With `section`, only that key of the top level counts. Throws `Faults`. */
  static parse(text: string, section?: string): Yaml {
    const lines = new LineCounter();
    const document = parseDocument(text, {
      lineCounter: lines,
      prettyErrors: false,
      logLevel: 'error',
      merge: true,
      uniqueKeys: (one, other) => textOf(one).toLowerCase() === textOf(other).toLowerCase(),
    });
    const control = /(?![\t\n\r])\p{Cc}/u.exec(text);
    if (control) {
      const { line } = lines.linePos(control.index);
      const cause = `it holds the control character ${shown(control[0])}`;
      throw new Faults([{ line, text: `${cause}. Save it as plain text, in UTF-8` }]);
    }
    const [error] = document.errors;
    if (error) {
      const { line } = lines.linePos(error.pos[0]);
      const cause = error.code === 'MULTIPLE_DOCS' ? 'a second document begins' : error.message;
      const written = (text.split('\n')[line - 1] ?? '').replace(/^ +| +$/g, '');
      const advice = /MULTIPLE_DOCS|DUPLICATE_KEY/.test(error.code) ? '' : `. ${QUOTE_IT}`;
      throw new Faults([{ line, text: `${cause}, in ${shown(written)}${advice}` }]);
    }
    const root = section === undefined ? document.contents : document.get(section, true);
    const yaml = new Yaml(document, root, lines);
    const slips = isNode(root) ? slipsIn(root, document, text) : [];
    if (slips.length > 0)
      throw new Faults(slips.map(({ node, text }) => ({ line: yaml.#lineAt(node), text })));
    return yaml;
  }

  /** For a value that the host has parsed, so that the same rules apply to it. */
  static of(value: unknown): Yaml {
    const document = new Document(value, { aliasDuplicateObjects: false });
    return new Yaml(document, document.contents);
  }

  #lineAt(node: unknown): number | undefined {
    return this.#lines?.linePos((isNode(node) && node.range?.[0]) || 0).line;
  }

  /** The line of a key, or of the nearest one above it that is there. */
  lineOf(path: Path): number | undefined {
    let [node, marker] = [this.#root, this.#root];
    for (const step of path) {
      const pair = isMap(node)
        ? node.items.find(({ key }) => isScalar(key) && key.value === step)
        : undefined;
      node = isSeq(node) ? node.items[Number(step)] : pair?.value;
      marker = pair?.key ?? node ?? marker;
    }
    return this.#lineAt(marker);
  }

  #value(): unknown {
    try {
      return (isNode(this.#root) ? this.#root.toJS(this.#document) : undefined) ?? {};
    } catch (error) {
      throw new Faults([{ line: this.lineOf([]), text: messageOf(error) }]);
    }
  }

  #faultsOf(issue: z.core.$ZodIssue, shape: Shape, { whyNot }: Reading): Fault[] {
    const path = shortPath(issue.path);
    if (issue.code !== 'unrecognized_keys') {
      const lacksKeys = issue.code === 'invalid_type' && /object|record/.test(issue.expected);
      const text = visible(describeIssue({ ...issue, path }));
      return [{ line: this.lineOf(issue.path), text: lacksKeys ? `${text}. ${KEY_VALUE}` : text }];
    }
    const known = keysOf(issue.path.reduce(shapeAt, shape)).filter((key) => key !== '$schema');
    return issue.keys.map((key) => {
      const name = shown(shortPath([...issue.path, key]).join('.'));
      const hint = /[:： ]/.test(key) ? KEY_VALUE : `The keys here are ${known.join(', ')}`;
      return {
        line: this.lineOf([...issue.path, key]),
        text: whyNot?.(key) ?? `unknown key ${name}. ${hint}`,
      };
    });
  }

  /** Throws `Faults`. */
  read<Value>(schema: z.ZodType<Value>, reading: Reading = {}): Value {
    const shape = shapeOf(schema);
    conform(this.#root, shape, reading);
    const parsed = schema.safeParse(this.#value(), { reportInput: true });
    if (parsed.success) return parsed.data;
    const faults = parsed.error.issues.flatMap((issue) => this.#faultsOf(issue, shape, reading));
    throw new Faults(faults);
  }
}
