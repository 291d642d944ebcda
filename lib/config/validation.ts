/** One way to check input with zod and to say what is wrong with it. */

import type { z } from 'zod';
import type { Issue } from '../contract/rpc.ts';
import type { RefusalCode } from '../contract/vocabulary.ts';
import { isRecord } from '../core/records.ts';
import { quote, Refusal } from '../core/refusal.ts';

/** Models send null for an argument that they omit, and YAML reads a blank value as null. */
function withoutNulls(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutNulls);
  if (!isRecord(value)) return value;
  const entries = Object.entries(value).filter(([, item]) => item !== null && item !== undefined);
  return Object.fromEntries(entries.map(([key, item]) => [key, withoutNulls(item)]));
}

export function describeIssue(issue: z.core.$ZodIssue): string {
  const path = issue.path.join('.');
  if (issue.code === 'unrecognized_keys') {
    const keys = issue.keys.map((key) => quote(path ? `${path}.${key}` : key));
    return `unknown key ${keys.slice(0, 5).join(', ')}`;
  }
  const expected = issue.message.replace(/^Invalid (input|option): |, received \w+$/g, '');
  const state = issue.input === undefined ? 'is missing' : `is ${quote(issue.input)}`;
  return `${path || 'the value'} ${state} (${expected})`;
}

function ruleOf(issue: z.core.$ZodIssue): Omit<Issue, 'path'> {
  if (issue.code === 'too_big')
    return {
      rule: typeof issue.input === 'number' ? 'atMost' : 'tooLong',
      limit: Number(issue.maximum),
    };
  if (issue.code === 'too_small' && typeof issue.input === 'number')
    return { rule: issue.inclusive ? 'atLeast' : 'above', limit: Number(issue.minimum) };
  if (issue.code !== 'invalid_type') return { rule: 'other' };
  if (issue.input === undefined) return { rule: 'missing' };
  if (issue.expected === 'int') return { rule: 'whole' };
  return { rule: issue.expected === 'number' ? 'number' : 'other' };
}

interface Subject {
  readonly code: RefusalCode;
  /** What was checked, such as `Bad arguments`. */
  readonly title: string;
  readonly nextStep: string;
}

/** Says which fields are at fault, so that a form can mark them. */
export class Invalid extends Refusal {
  /** Paths, joined by dots. */
  readonly fields: readonly string[];
  readonly issues: readonly Issue[];

  constructor(
    code: RefusalCode,
    message: string,
    fields: readonly string[],
    issues: readonly Issue[] = [],
  ) {
    super(code, message);
    this.fields = fields;
    this.issues = issues;
  }
}

export function validate<Value>(schema: z.ZodType<Value>, input: unknown, subject: Subject): Value {
  const parsed = schema.safeParse(withoutNulls(input), { reportInput: true });
  if (parsed.success) return parsed.data;
  const issues = parsed.error.issues.slice(0, 5);
  throw new Invalid(
    subject.code,
    `${subject.title}: ${issues.map(describeIssue).join('; ')}. ${subject.nextStep}`,
    issues.map(({ path }) => path.join('.')),
    issues.map((issue) => ({ path: issue.path.map(String), ...ruleOf(issue) })),
  );
}
