import type { ReactNode } from 'react';
import { countsOf, hasOpenWork } from './board.ts';
import { useHost } from './context.tsx';
import { useFeed } from './feed.ts';
import { showTab } from './host.ts';
import { CountList } from './parts/counts.tsx';
import { Icon } from './parts/icon.tsx';

/** In the session's header while it has open work. */
export function Badge({ sessionId }: { sessionId: string }): ReactNode {
  const { t } = useHost();
  const { parents, error } = useFeed(sessionId);
  const view = parents?.[sessionId];
  if (!view || !hasOpenWork(view)) return null;
  return (
    <button
      type="button"
      className="sy sy-badge"
      title={t('tab')}
      onClick={(event) => showTab(t('tab'), event.currentTarget)}
    >
      {error ? (
        <span className="sy-count">
          <Icon name="warning" />
          <span className="sy-count-word">{t('link.offline')}</span>
        </span>
      ) : (
        <CountList counts={countsOf(view)} isPaused={Boolean(view.paused)} />
      )}
    </button>
  );
}
