/** What a tool of the broker is. An adapter offers each to its agents. */

import type { z } from 'zod';
import type { TaskId } from '../../contract/vocabulary.ts';
import { traitsOf } from '../../core/model/kinds.ts';
import type { Task } from '../../core/model/task.ts';
import type { Call } from '../call.ts';

export type Audience = 'parent' | 'worker' | 'reviewer' | 'lead';

export function audienceOf(task: Pick<Task, 'kind' | 'reviewer'>): Audience {
  if (!traitsOf(task).submitsFindings) return 'worker';
  return task.reviewer?.leads === undefined ? 'reviewer' : 'lead';
}

export interface Reply {
  readonly text: string;
  /** The task that the call's card links to. */
  readonly taskId?: TaskId;
  readonly endsTurn?: boolean;
}

export interface Tool<Args = unknown> {
  readonly name: string;
  readonly description: string;
  /** Who sees the tool, each with the arguments that they may give. */
  readonly args: Partial<Record<Audience, z.ZodType<Args>>>;
  /** If given, only the children whose task it accepts see the tool. */
  readonly isFor?: (task: Task) => boolean;
  run(call: Call, args: Args): Reply | Promise<Reply>;
}

/** Lets the arguments' type be inferred from their schemas. */
export const tool = <Args>(definition: Tool<Args>): Tool<Args> => definition;
