import type { ReactNode } from 'react';
import type { Counts } from '../board.ts';
import { useHost } from '../context.tsx';
import { Icon } from './icon.tsx';

const KINDS = [
  ['needsYou', 'warning'],
  ['failed', 'failed'],
  ['running', 'running'],
  ['finalCheck', 'checking'],
  ['waiting', 'waiting'],
  ['held', 'paused'],
  ['queued', 'queued'],
] as const;

export function CountList({ counts, isPaused }: { counts: Counts; isPaused: boolean }): ReactNode {
  const { t } = useHost();
  return KINDS.filter(([kind]) => counts[kind] > 0).map(([kind, icon]) => {
    const isHeld = kind === 'queued' && isPaused;
    return (
      <span key={kind} className="sy-count" data-kind={kind}>
        <Icon name={isHeld ? 'paused' : icon} />
        {counts[kind]}{' '}
        <span className="sy-count-word">{t(`count.${isHeld ? 'paused' : kind}`)} </span>
      </span>
    );
  });
}
