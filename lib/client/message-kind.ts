import type { TaskDetail } from '../contract/views.ts';
import { isOpen } from './board.ts';

/** What a message to this task would do. A review takes none, so that it stays independent. */
export function messageKind(
  task: TaskDetail,
): 'retry' | 'retryFailures' | 'sendBack' | 'steer' | undefined {
  const isReview = task.kind === 'reviewer' || task.kind === 'deep_review';
  if (
    isReview ||
    ['own_edit', 'given', 'trial'].includes(task.kind) ||
    task.status === 'cancelled' ||
    task.help
  )
    return undefined;
  if (task.progress) return task.progress.failed > 0 ? 'retryFailures' : undefined;
  if (isOpen(task)) return 'steer';
  if (task.owner) return undefined;
  return task.status === 'failed' ? 'retry' : 'sendBack';
}
