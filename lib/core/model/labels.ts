/** Questions about the checks of landed tasks, which run again when the user's tree changes. */

import type { TaskId } from '../../contract/vocabulary.ts';
import type { Head } from './board.ts';
import { commandsOf, type TaskSpec } from './spec.ts';

export const hasChecks = ({ gates }: TaskSpec): boolean =>
  commandsOf(gates).length > 0 || gates.finalChecks !== undefined;

export const isTreeBroken = ({ broken, brokenChecks }: Head): boolean =>
  !!broken?.length || brokenChecks !== undefined;

/** The tasks whose checks fail, without those that a later plan may have broken on purpose. */
export const brokenInEarnest = ({ broken = [], superseded }: Head): TaskId[] =>
  broken.filter((id) => !superseded?.includes(id));

/** Whether any check but this task's has to run again when the tree moves. */
export const watchesOtherThan = (head: Head, id?: TaskId): boolean =>
  head.brokenChecks !== undefined ||
  [head.watched, head.broken].some((ids) => ids?.some((other) => other !== id));
