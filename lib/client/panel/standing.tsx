/** What holds the whole session back, and what its orchestrator has not heard yet. */

import type { ReactNode } from 'react';
import type { ParentView } from '../../contract/rpc.ts';
import { isSpent } from '../board.ts';
import { useHost } from '../context.tsx';
import { moment } from '../format.ts';
import { Button } from '../parts/controls.tsx';
import { Notice } from '../parts/notice.tsx';
import { Section, useFirst } from '../parts/section.tsx';

export function Standing({ view, onRaise }: { view: ParentView; onRaise?: () => void }): ReactNode {
  const { t } = useHost();
  const hasWork = view.active.length + view.queue.length + view.undelivered.length > 0;
  return (
    <div className="sy-stack">
      {view.paused && (
        <Notice tone={view.paused === 'user' ? 'info' : 'warning'}>
          {t(`paused.${view.paused}`)}
        </Notice>
      )}
      {isSpent(view) && (
        <Notice
          tone="warning"
          action={onRaise && <Button onClick={onRaise}>{t('action.raise')}</Button>}
        >
          {t('standing.spent')}
        </Notice>
      )}
      {hasWork && view.stopped && <Notice tone="info">{t('standing.stopped')}</Notice>}
      {hasWork && !view.live && <Notice tone="info">{t('standing.closed')}</Notice>}
    </div>
  );
}

export function Undelivered({ view }: { view: ParentView }): ReactNode {
  const { t, language } = useHost();
  const [notices, more] = useFirst(view.undelivered, 5);
  if (notices.length === 0) return null;
  return (
    <Section title={t('undelivered.title')} count={view.undelivered.length}>
      <p className="sy-dim">{t('undelivered.hint')}</p>
      <ul className="sy-list">
        {notices.map(({ id, at, text }) => (
          <li key={id} className="sy-entry">
            <span className="sy-line sy-mono" title={text}>
              {text}
            </span>
            <span className="sy-dim">{moment(language, at)}</span>
          </li>
        ))}
      </ul>
      {more}
    </Section>
  );
}
