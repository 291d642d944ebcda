import type { ReactNode } from 'react';
import type { TaskPreview } from '../../core/views.ts';
import { useHost } from '../context.tsx';
import { Icon, type IconName } from './icon.tsx';

type Standing = Pick<TaskPreview, 'status' | 'verdict' | 'wait'>;

/** A review that ended with objections must not wear the tick of work that passed. */
export function iconOf({ status, verdict, wait }: Standing): IconName {
  if (wait?.kind === 'held') return 'paused';
  return status === 'done' && verdict && verdict !== 'mergeable' ? 'warning' : status;
}

export function Status({ task }: { task: Standing }): ReactNode {
  const { t } = useHost();
  return (
    <span className="sy-status">
      <Icon name={iconOf(task)} />
      {t(`status.${task.wait?.kind === 'held' ? 'held' : task.status}`)}
    </span>
  );
}
