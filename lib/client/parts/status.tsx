import type { ReactNode } from 'react';
import type { Status as TaskStatus } from '../../core/vocabulary.ts';
import { useHost } from '../context.tsx';
import { Icon } from './icon.tsx';

export function Status({ status }: { status: TaskStatus }): ReactNode {
  const { t } = useHost();
  return (
    <span className="sy-status">
      <Icon name={status} />
      {t(`status.${status}`)}
    </span>
  );
}
