/** Reads a plan, in YAML or JSON, as people write it. Every fault is named with its line. */

import type { Node } from 'yaml';
import { isMap, isNode, isScalar, isSeq, LineCounter, parseDocument, visit } from 'yaml';
import type { TaskRequest } from '../contract/records.ts';
import { budgetSchema } from '../contract/records.ts';
import type { PlanFile } from '../contract/task-request.ts';
import { planFileSchema, taskRequestSchema } from '../contract/task-request.ts';
import { keyOf } from '../contract/vocabulary.ts';
import { quote, Refusal } from '../core/refusal.ts';
import { lines } from '../core/text/excerpt.ts';
import { describeIssue, isRecord } from './validation.ts';

const MOST_FAULTS_SHOWN = 10;
const TEXT_KEYS = ['id', 'after', 'prompt', 'check', 'each', 'writes', 'model'];

const KEYS = new Map(
  [planFileSchema, taskRequestSchema, budgetSchema].flatMap(({ shape }) =>
    Object.keys(shape).map((key) => [keyOf(key), key] as const),
  ),
);

export interface ReadPlan extends Omit<PlanFile, 'tasks'> {
  /** What to call it in a message. */
  readonly source: string;
  readonly tasks: readonly (TaskRequest & { readonly line: number })[];
}

export const badPlan = (source: string, faults: readonly string[]): Refusal =>
  new Refusal(
    'bad_argument',
    lines(
      `The plan ${source} is invalid, so nothing ran. Correct this:`,
      ...faults.slice(0, MOST_FAULTS_SHOWN),
      faults.length > MOST_FAULTS_SHOWN && `… and ${faults.length - MOST_FAULTS_SHOWN} more.`,
    ),
  );

/** A key with no value counts as absent, but only if it is a key that we know. */
function withoutBlanks(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(withoutBlanks);
  if (!isRecord(value)) return value;
  const kept = Object.entries(value).filter(
    ([key, item]) => item !== null || !KEYS.has(keyOf(key)),
  );
  return Object.fromEntries(kept.map(([key, item]) => [key, withoutBlanks(item)]));
}

/** A plan saved from a chat keeps its Markdown fence. The lines keep their numbers. */
const unfenced = (text: string): string => text.replace(/^(\s*)```\w*(\n.*\n)```\s*$/s, '$1$2');

/** The line itself is shown, with any space that only looks like one made visible. */
function syntaxFault(text: string, line: number, message: string): string {
  const shown = text.split('\n')[line - 1]?.replaceAll('\u00a0', '<no-break space>') ?? '';
  return `Line ${line}: ${message}, in ${quote(shown.trim())}.`;
}

export function parsePlan(text: string, source: string): ReadPlan {
  const lineCounter = new LineCounter();
  const sameKey = (a: unknown, b: unknown): boolean =>
    isScalar(a) && isScalar(b) && keyOf(String(a.value)) === keyOf(String(b.value));
  const document = parseDocument(unfenced(text), {
    lineCounter,
    prettyErrors: false,
    merge: true,
    uniqueKeys: sameKey,
  });
  const lineAt = (offset = 0): number => lineCounter.linePos(offset).line || 1;
  if (document.errors.length > 0)
    throw badPlan(
      source,
      document.errors
        .slice(0, 1)
        .map(({ pos, message }) => syntaxFault(text, lineAt(pos[0]), message)),
    );
  const refuseAt = (node: Node, sign: string): never => {
    throw badPlan(source, [
      `Line ${lineAt(node.range?.[0])}: YAML gives a leading ${sign} a meaning of its own. Put the value in quotes.`,
    ]);
  };
  visit(document, {
    Alias(_, node) {
      if (!node.resolve(document)) refuseAt(node, '*');
    },
    // `check: ! grep old` would lose its "!", and so mean the opposite.
    Scalar(_, node) {
      if (node.tag?.startsWith('!')) refuseAt(node, '!');
    },
    Pair(_, { key, value }) {
      if (!isScalar(key) || typeof key.value !== 'string') return;
      key.value = KEYS.get(keyOf(key.value)) ?? key.value;
      // YAML would read the command `true`, or the item `1.10`, as something other than its text.
      if (!TEXT_KEYS.includes(String(key.value))) return;
      const texts = isSeq(value) ? value.items : [value];
      for (const node of texts) if (isScalar(node) && node.value !== null) node.value = node.source;
    },
  });
  const lineOf = (path: readonly PropertyKey[]): number => {
    const above = document.getIn(path.slice(0, -1), true);
    const node = isMap(above)
      ? above.items.find(({ key }) => isScalar(key) && key.value === path.at(-1))?.key
      : document.getIn(path, true);
    if (isNode(node)) return lineAt(node.range?.[0]);
    return path.length > 0 ? lineOf(path.slice(0, -1)) : 1;
  };
  const parsed = planFileSchema.safeParse(withoutBlanks(document.toJS() ?? {}), {
    reportInput: true,
  });
  if (parsed.success) {
    const tasks = parsed.data.tasks.map(({ wait: _, ...task }, index) => ({
      ...task,
      line: lineOf(['tasks', index]),
    }));
    return { source, check: parsed.data.check, tasks };
  }
  const faults = parsed.error.issues.flatMap((issue) => {
    if (issue.code !== 'unrecognized_keys')
      return `Line ${lineOf(issue.path)}: ${describeIssue({ ...issue, path: issue.path.slice(-1) })}.`;
    const { shape } =
      issue.path.length === 0
        ? planFileSchema
        : issue.path.length === 2
          ? taskRequestSchema
          : budgetSchema;
    const known = Object.keys(shape)
      .filter((key) => key !== '$schema')
      .join(', ');
    return issue.keys.map(
      (key) =>
        `Line ${lineOf([...issue.path, key])}: unknown key ${quote(key)}. The keys here are ${known}.`,
    );
  });
  throw badPlan(source, faults);
}

const FENCED = /^[ \t]*(`{3,}|~{3,})[^\n]*\n([\s\S]*?)^[ \t]*\1[ \t]*$/gm;
const HAS_TASKS = /(^|[{,])\s*"?tasks"?\s*:/im;

/** The last code block of a report that holds a plan, or the report itself if it is one. */
export function planIn(report: string): string | undefined {
  const text = report.replace(/\r\n?/g, '\n');
  const blocks = [...text.matchAll(FENCED)].map(([, , block = '']) => block);
  return (blocks.length > 0 ? blocks : [text]).findLast((block) => HAS_TASKS.test(block));
}
