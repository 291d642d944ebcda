import type { ReactNode } from 'react';
import type { TaskPreview } from '../../contract/views.ts';
import { useHost } from '../context.tsx';
import { Icon, type IconName } from './icon.tsx';

type Progress = Pick<TaskPreview, 'status' | 'verdict' | 'wait'>;

/** A review that raised objections is `done` too, but a tick would suggest that the work passed. */
export function iconOf({ status, verdict, wait }: Progress): IconName {
  if (wait?.kind === 'held') return 'paused';
  return status === 'done' && verdict && verdict !== 'mergeable' ? 'warning' : status;
}

export function Status({ task }: { task: Progress }): ReactNode {
  const { t } = useHost();
  return (
    <span className="sy-status">
      <Icon name={iconOf(task)} />
      {t(`status.${task.wait?.kind === 'held' ? 'held' : task.status}`)}
    </span>
  );
}
