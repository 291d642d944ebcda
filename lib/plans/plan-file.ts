/** Reads a plan, in YAML or JSON, as people write it. Every fault is named with its line. */

import { Faults } from '../config/yaml/faults.ts';
import { Yaml } from '../config/yaml/read.ts';
import type { TaskRequest } from '../contract/records.ts';
import { type PlanFile, planFileSchema } from '../contract/task-request.ts';
import { Refusal } from '../core/refusal.ts';
import { lines } from '../core/text/excerpt.ts';

const MOST_FAULTS_SHOWN = 10;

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

/** A plan saved from a chat keeps its Markdown fence. The lines keep their numbers. */
const unfenced = (text: string): string => text.replace(/^(\s*)```\w*(\n.*\n)```\s*$/s, '$1$2');

export function parsePlan(text: string, source: string): ReadPlan {
  try {
    const yaml = Yaml.parse(unfenced(text));
    const { check, branch, tasks } = yaml.read(planFileSchema, { truthIsText: true });
    const placed = tasks.map(({ wait: _, ...task }, index) => ({
      ...task,
      ...(branch && !task.branch && { branch }),
      line: yaml.lineOf(['tasks', index]) ?? 1,
    }));
    return { source, check, tasks: placed };
  } catch (error) {
    if (!(error instanceof Faults)) throw error;
    throw badPlan(
      source,
      error.all.map((fault) => `Line ${fault.line}: ${fault.text}.`),
    );
  }
}

const FENCED = /^[ \t]*(`{3,}|~{3,})[^\n]*\n([\s\S]*?)^[ \t]*\1[ \t]*$/gm;
const HAS_TASKS = /(^|[{,])\s*"?tasks"?\s*:/im;

/** The last code block of a report that holds a plan, or the report itself if it is one. */
export function planIn(report: string): string | undefined {
  const text = report.replace(/\r\n?/g, '\n');
  const blocks = [...text.matchAll(FENCED)].map(([, , block = '']) => block);
  return (blocks.length > 0 ? blocks : [text]).findLast((block) => HAS_TASKS.test(block));
}
