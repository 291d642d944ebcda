import type { ReactNode } from 'react';
import { countsOf } from './board.ts';
import { useHost } from './context.tsx';
import { useFeed } from './feed.ts';
import { showTab } from './host.ts';
import { useOnScreen } from './on-screen.ts';
import { CountList } from './parts/counts.tsx';
import { Icon } from './parts/icon.tsx';

/** In the session's header while it has open work, a failure, or a need of the user. */
export function Badge({ sessionId }: { sessionId: string }): ReactNode {
  const { t } = useHost();
  useOnScreen(sessionId);
  const { parents, error } = useFeed(sessionId);
  const view = parents?.[sessionId];
  const counts = view && countsOf(view);
  if (!view || !counts || !Object.values(counts).some(Boolean)) return null;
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
        <CountList counts={counts} isPaused={Boolean(view.paused)} />
      )}
    </button>
  );
}
