/** One call of a tool, whichever protocol brought it. */

import type { z } from 'zod';
import { validate } from '../../config/validation.ts';
import { awaitBudget } from '../../core/commands/usage.ts';
import { isRecord } from '../../core/records.ts';
import { isRefusal, Refusal } from '../../core/refusal.ts';
import { retyped } from '../../core/retype.ts';
import type { Site } from '../../engine/ports.ts';
import type { Call } from '../call.ts';
import { mindingPlanMode } from '../planning.ts';
import { jsonSchemaOf } from './schema.ts';
import type { Reply, Tool } from './tool.ts';

const BAD_ARGUMENTS = {
  code: 'bad_argument',
  title: 'Bad arguments',
  nextStep: 'Correct them and call again.',
} as const;

function mapStrings(value: unknown, change: (text: string) => string): unknown {
  if (typeof value === 'string') return change(value);
  if (Array.isArray(value)) return value.map((item) => mapStrings(item, change));
  if (!isRecord(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, item]) => [key, mapStrings(item, change)]),
  );
}

/** `site` is a child's, whose paths are translated both ways. A refusal comes in words for a model. */
export async function invoke(
  call: Call,
  tool: Tool,
  schema: z.ZodType,
  input: unknown,
  site?: Site,
): Promise<Reply> {
  const typed = retyped(input, jsonSchemaOf(schema)) ?? {};
  const args = validate(schema, site ? mapStrings(typed, site.outward) : typed, BAD_ARGUMENTS);
  try {
    const reply = await tool.run(mindingPlanMode(call), args);
    return site ? { ...reply, text: site.inward(reply.text) } : reply;
  } catch (error) {
    if (isRefusal(error, 'over_budget')) call.execute(awaitBudget);
    throw error instanceof Refusal && error.forModel
      ? new Refusal(error.code, error.forModel)
      : error;
  }
}
