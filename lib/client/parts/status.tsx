import type { ReactNode } from 'react';
import { isBroken } from '../claims.ts';
import { useHost } from '../context.tsx';
import { type Progress, stateOf } from '../format.ts';
import { Icon, type IconName } from './icon.tsx';

/** A review that raised objections is `done` too, but a tick would suggest that the work passed. */
export function iconOf(task: Progress): IconName {
  const state = stateOf(task);
  if (state === 'held') return 'paused';
  if (state === 'proving') return 'checking';
  if (state === 'racing') return 'running';
  if (state === 'approval' || isBroken(task.gates)) return 'warning';
  return state === 'done' && task.verdict && task.verdict !== 'mergeable' ? 'warning' : state;
}

export function Status({ task }: { task: Progress }): ReactNode {
  const { t } = useHost();
  return (
    <span className="sy-status">
      <Icon name={iconOf(task)} />
      {t(`status.${stateOf(task)}`)}
    </span>
  );
}
