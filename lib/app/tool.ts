/** What a tool of the broker is. The preset defines tools, and lib/host registers them. */

import type { z } from 'zod';
import type { TaskId } from '../contract/vocabulary.ts';
import { traitsOf } from '../core/model/kinds.ts';
import type { Task } from '../core/model/task.ts';
import type { Call } from './call.ts';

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
  /** Narrows that further, among children. */
  readonly isFor?: (task: Task) => boolean;
  run(call: Call, args: Args): Reply | Promise<Reply>;
}
