/** A banner for each thing that holds the whole session back. */

import type { ReactNode } from 'react';
import type { ParentView } from '../../contract/rpc.ts';
import type { RateLimit } from '../../contract/views.ts';
import { isSpent } from '../board.ts';
import { useHost } from '../context.tsx';
import { Banner } from '../parts/banner.tsx';
import { Button } from '../parts/controls.tsx';

export function Halts({ view, onRaise }: { view: ParentView; onRaise?: () => void }): ReactNode {
  const { t } = useHost();
  const hasWork = view.active.length + view.queue.length + view.undelivered.length > 0;
  return (
    <div className="sy-stack">
      {view.paused && (
        <Banner tone={view.paused === 'user' ? 'info' : 'warning'}>
          {t(`paused.${view.paused}`)}
        </Banner>
      )}
      {isSpent(view) && (
        <Banner
          tone="warning"
          action={onRaise && <Button onClick={onRaise}>{t('action.raise')}</Button>}
        >
          {t('halt.spent')}
        </Banner>
      )}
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
