/** Every current session, those that need the user first. */

import type { ReactNode } from 'react';
import { totalTokens } from '../../core/usage.ts';
import { countsOf, hasOpenWork } from '../board.ts';
import { useHost, useSession } from '../context.tsx';
import { useFeed } from '../feed.ts';
import { costOf, moment, tokens } from '../format.ts';
import { openSession } from '../host.ts';
import { ErrorBanner } from '../parts/banner.tsx';
import { CountList } from '../parts/counts.tsx';
import { Section } from '../parts/section.tsx';
import { useOperation } from '../requests.ts';
import type { BoardProps } from './panel.tsx';

function Row({
  parentId,
  view,
  isCurrent,
  onOpen,
}: BoardProps & { isCurrent: boolean; onOpen: () => void }): ReactNode {
  const { t, language } = useHost();
  const title = useSession(parentId, ({ displayTitle }) => displayTitle);
  const { usage, workspace, updatedAt } = view;
  return (
    <li>
      <button
        type="button"
        className="sy-entry sy-session"
        aria-current={isCurrent}
        onClick={onOpen}
      >
        <span className="sy-session-name">
          <span className="sy-line sy-strong">{title ?? parentId}</span>
          <span className="sy-line sy-dim">
            {[
              workspace?.split(/[\\/]/).at(-1),
              t('usage.tokens', { count: tokens(totalTokens(usage)) }),
              usage.cost > 0 && t('usage.cost', { amount: costOf(t, usage) }),
              moment(language, updatedAt),
            ]
              .filter(Boolean)
              .join(' · ')}
          </span>
        </span>
        <span className="sy-row">
          <CountList counts={countsOf(view)} isPaused={Boolean(view.paused)} />
          {!hasOpenWork(view) && <span className="sy-dim">{t('sessions.idle')}</span>}
        </span>
      </button>
    </li>
  );
}

export function Overview({
  currentId,
  onCurrent,
}: {
  currentId: string;
  onCurrent: () => void;
}): ReactNode {
  const { t, ctx } = useHost();
  const { parents } = useFeed();
  const { run, error } = useOperation();
  const sessions = Object.entries(parents ?? {})
    .map(([id, view]) => {
      const rank = countsOf(view).needsYou > 0 ? 2 : Number(hasOpenWork(view));
      // Busy sessions change all the time, and must not swap places under the pointer.
      return { id, view, rank, recency: rank ? 0 : view.updatedAt };
    })
    .sort((a, b) => b.rank - a.rank || b.recency - a.recency || a.id.localeCompare(b.id));
  return (
    <Section title={t('page.sessions')} count={parents && sessions.length}>
      <ErrorBanner error={error} />
      {parents && sessions.length === 0 && <p className="sy-dim">{t('empty.how')}</p>}
      <ul className="sy-list">
        {sessions.map(({ id, view }) => (
          <Row
            key={id}
            parentId={id}
            view={view}
            isCurrent={id === currentId}
            onOpen={id === currentId ? onCurrent : () => run(() => openSession(ctx, id))}
          />
        ))}
      </ul>
    </Section>
  );
}
