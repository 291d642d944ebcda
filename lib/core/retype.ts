/** Some model servers send every argument as a string, and some models put JSON inside one. */

import { isRecord } from './records.ts';

interface Schema {
  readonly type?: unknown;
  readonly properties?: Readonly<Record<string, Schema>>;
  readonly items?: Schema;
  readonly enum?: unknown;
  readonly nullable?: unknown;
}

const BOOLEANS = new Map([
  ['true', true],
  ['false', false],
  ['1', true],
  ['0', false],
]);
const NUMBER = /^-?\d+(\.\d+)?(e[+-]?\d+)?$/;
/**
 * Text like this may be one item, several, or a list that is not quite JSON, so it is left for the
 * tool to refuse.
 */
const MAY_BE_LIST = /[,\n]|^\s*\[.*\]\s*$/;
const NOTHING = ['', 'null', 'none', 'undefined'];

/** Text that is no JSON is returned as it is, for the tool to refuse by name. */
export function parsedOrKept(value: unknown): unknown {
  try {
    return typeof value === 'string' ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

function asList(value: unknown, items: Schema | undefined): unknown {
  const parsed = parsedOrKept(value);
  if (typeof parsed === 'string' && MAY_BE_LIST.test(parsed)) return value;
  const list = Array.isArray(parsed) ? parsed : [value];
  return list.map((item) => retyped(item, items) ?? item);
}

function asObject(value: unknown, { properties = {} }: Schema): unknown {
  const parsed = parsedOrKept(value);
  if (!isRecord(parsed)) return value;
  const fields = Object.entries(parsed).map(([key, field]) => [
    key,
    Object.hasOwn(properties, key) ? retyped(field, properties[key]) : field,
  ]);
  return Object.fromEntries(fields.filter(([, field]) => field !== undefined));
}

/** Gives a value the type that its JSON Schema names, where it can mean only one value of that type. */
export function retyped(value: unknown, schema: Schema | undefined): unknown {
  const type = schema?.type;
  if (!schema || typeof type !== 'string' || type === 'null') return value;
  if (value === null) return schema.nullable ? null : undefined;
  const word = typeof value === 'object' ? undefined : String(value).trim().toLowerCase();
  // In a list, "none" may be an item.
  const meansNothing =
    word !== undefined && NOTHING.includes(word) && (type !== 'array' || word !== 'none');
  if (type !== 'string' && meansNothing) return undefined;
  if (type === 'array') return asList(value, schema.items);
  if (type === 'object') return asObject(value, schema);
  // As free text, such as a file's content, ["a"] may be meant with its brackets.
  const isFreeText = type === 'string' && !schema.enum;
  if (Array.isArray(value) && value.length === 1 && !isFreeText) return retyped(value[0], schema);
  if (word === undefined) return value;
  if (type === 'string') return String(value);
  if (type === 'boolean') return BOOLEANS.get(word) ?? value;
  return (type === 'number' || type === 'integer') && NUMBER.test(word) ? Number(word) : value;
}
