/** A tool's arguments, as its model is shown them. */

import { z } from 'zod';

/** Keywords that cost tokens on every request and tell a model nothing. */
const UNSAID = [
  '$schema',
  'additionalProperties',
  'exclusiveMinimum',
  'minimum',
  'maximum',
  'maxItems',
  'minLength',
  'maxLength',
];

const jsonSchemas = new WeakMap<z.ZodType, Record<string, unknown>>();

export function jsonSchemaOf(args: z.ZodType): Record<string, unknown> {
  const schema =
    jsonSchemas.get(args) ??
    JSON.parse(
      JSON.stringify(z.toJSONSchema(args), (key, value) =>
        UNSAID.includes(key) ? undefined : value,
      ),
    );
  jsonSchemas.set(args, schema);
  return schema;
}
