/** The stages that a task must pass, and how far it has come. */

import type { ReactNode } from 'react';
import type { TaskPreview } from '../../contract/views.ts';
import { useHost } from '../context.tsx';
import { Icon } from '../parts/icon.tsx';

const ICONS = {
  passed: 'done',
  inconclusive: 'warning',
  failed: 'failed',
  current: 'running',
  due: 'due',
} as const;

export function Steps({ steps }: Pick<TaskPreview, 'steps'>): ReactNode {
  const { t } = useHost();
  if (!steps) return null;
  return (
    <span className="sy-steps">
      {steps.map(({ kind, state }) => (
        <span
          key={kind}
          className="sy-status"
          role="img"
          aria-label={`${t(`step.${kind}`)}: ${t(`step.${state}`)}`}
          data-step={kind}
          data-state={state}
        >
          <Icon name={ICONS[state]} />
          {t(`step.${kind}`)}
        </span>
      ))}
    </span>
  );
}
