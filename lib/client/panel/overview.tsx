/** Every current session, those that need the user first. */

import type { ReactNode } from 'react';
import { countsOf, hasOpenWork } from '../board.ts';
import { useHost, useSession } from '../context.tsx';
import { useFeed } from '../feed.ts';
import { costOf, moment, tokensOf } from '../format.ts';
import { openSession } from '../host.ts';
import { needTexts } from '../needs.ts';
import { ErrorBanner } from '../parts/banner.tsx';
import { CountList } from '../parts/counts.tsx';
import { Section } from '../parts/section.tsx';
import { useOperation } from '../requests.ts';
import type { BoardProps } from './board-props.ts';

function Row({
  parentId,
  view,
  isCurrent,
  onOpen,
}: BoardProps & { isCurrent: boolean; onOpen: () => void }): ReactNode {
  const { t, language } = useHost();
  const title = useSession(parentId, ({ displayTitle }) => displayTitle);
  const { usage, workspace, updatedAt, needs } = view;
  const counts = countsOf(view);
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
          {needs.length > 0 && <span className="sy-text">{needTexts(t, needs).join(' · ')}</span>}
          <span className="sy-line sy-dim">
            {[
              workspace?.split(/[\\/]/).at(-1),
              t('usage.tokens', { count: tokensOf(t, usage) }),
              usage.cost > 0 && t('usage.cost', { amount: costOf(t, usage) }),
              moment(language, updatedAt),
            ]
              .filter(Boolean)
              .join(' · ')}
          </span>
        </span>
        <span className="sy-row">
          <CountList counts={counts} isPaused={Boolean(view.paused)} />
          {!Object.values(counts).some(Boolean) && (
            <span className="sy-dim">{t('sessions.idle')}</span>
          )}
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
      const { needsYou, failed } = countsOf(view);
      const rank = needsYou > 0 ? 3 : hasOpenWork(view) ? 2 : Number(failed > 0);
      // Busy sessions change all the time, and must not swap places under the pointer.
      return { id, view, rank, recency: rank > 1 ? 0 : view.updatedAt };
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
