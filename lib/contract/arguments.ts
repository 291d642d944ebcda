/** Argument types that take what models and people really write: any case, padding, blanks, one item for a list. */

import { z } from 'zod';
import { keyOf } from './vocabulary.ts';

const MOST_IN_LIST = 100;

export const id = z.preprocess(
  (value) => (typeof value === 'number' ? String(value) : value),
  z.string().trim(),
);

export const oneOf = <const Values extends readonly [string, ...string[]]>(
  values: Values,
): z.ZodType<Values[number]> =>
  z.preprocess((value) => (typeof value === 'string' ? keyOf(value) : value), z.enum(values));

export const listOf = <Item>(item: z.ZodType<Item>, most = MOST_IN_LIST): z.ZodType<Item[]> =>
  z.preprocess((value) => (Array.isArray(value) ? value : [value]), z.array(item).max(most));

const isBlank = (value: unknown): boolean =>
  (typeof value === 'string' && value.trim() === '') ||
  (Array.isArray(value) && value.length === 0);

export const optional = <Value>(
  schema: z.ZodType<Value>,
): z.ZodOptional<z.ZodType<Value | undefined>> =>
  z.preprocess((value) => (isBlank(value) ? undefined : value), schema.optional()).optional();
