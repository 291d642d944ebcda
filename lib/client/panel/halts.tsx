/** A banner for each thing that holds the whole session back. */

import type { ReactNode } from 'react';
import type { RateLimit } from '../../contract/views.ts';
import { MEASURES } from '../../contract/vocabulary.ts';
import { measured } from '../../core/usage.ts';
import { useHost } from '../context.tsx';
import { Banner } from '../parts/banner.tsx';
import type { BoardProps } from './board-props.ts';
import { TreeState } from './tree-state.tsx';
import { Gauge } from './usage.tsx';

/** With `hasGauges`, the page below has the forms that raise the budget. */
export function Halts({
  parentId,
  view,
  hasGauges,
}: BoardProps & { hasGauges: boolean }): ReactNode {
  const { t } = useHost();
  const hasWork = view.active.length + view.queue.length + view.undelivered.length > 0;
  const isHeldByBudget = view.needs.some(({ kind }) => kind === 'budget');
  const spent = MEASURES.filter(
    (measure) => measured(view.usage, measure) >= (view.budget[measure] ?? Infinity),
  );
  return (
    <div className="sy-stack">
      {view.paused && (
        <Banner tone={view.paused === 'user' ? 'info' : 'warning'}>
          {t(`paused.${view.paused}`)}
        </Banner>
      )}
      {(isHeldByBudget || spent.length > 0) && (
        <Banner tone="warning">{t(isHeldByBudget ? 'halt.spent' : 'halt.spentIdle')}</Banner>
      )}
      {spent.length > 0 && !hasGauges && (
        <div className="sy-gauges">
          {spent.map((measure) => (
            <Gauge key={measure} parentId={parentId} view={view} measure={measure} />
          ))}
        </div>
      )}
      <TreeState parentId={parentId} view={view} />
      {hasWork && view.stopped && <Banner tone="info">{t('halt.stopped')}</Banner>}
      {hasWork && !view.live && <Banner tone="info">{t('halt.closed')}</Banner>}
    </div>
  );
}

export function RateLimits({ limits = [] }: { limits?: readonly RateLimit[] }): ReactNode {
  const { t, language } = useHost();
  return limits.map(({ provider, model, until }) => (
    <Banner key={`${provider}/${model}`} tone="info">
      {t('halt.rateLimit', { provider, model, time: new Date(until).toLocaleTimeString(language) })}
    </Banner>
  ));
}
