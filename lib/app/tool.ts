/** What a tool of the broker is, and what it is given. */

import type { z } from 'zod';
import type { Roles } from '../config/roles.ts';
import type { TaskId } from '../contract/vocabulary.ts';
import type { Origin } from '../core/commands/dispatch.ts';
import type { Command } from '../core/draft.ts';
import type { Task } from '../core/task.ts';
import type { Services } from '../engine/job.ts';
import type { LiveParent } from '../engine/ports.ts';

export type Audience = 'parent' | 'worker' | 'reviewer' | 'lead';

export function audienceOf({ purpose }: Pick<Task, 'purpose'>): Audience {
  if (purpose.kind !== 'reviewer') return 'worker';
  return purpose.leads === undefined ? 'reviewer' : 'lead';
}

export interface Call extends Services {
  readonly roles: Roles;
  readonly parent: LiveParent;
  readonly origin: Origin;
  /** The calling child's running task. Absent when the parent calls. */
  readonly taskId?: TaskId;
  /** Runs a command on the caller's own board, the only one within its reach. */
  execute<Result>(command: Command<Result>): Result;
  /** Refuses a shell command that the host would not let the parent run itself. */
  vet(command: string): Promise<void>;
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
  run(call: Call, args: Args): Reply | Promise<Reply>;
}
