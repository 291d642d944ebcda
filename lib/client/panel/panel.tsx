/** The Orchestration tab. */

import { type ReactNode, useRef, useState } from 'react';
import { hasLanded, openCount, tasksOf } from '../board.ts';
import { useHost, useParentId } from '../context.tsx';
import { act, useFeed } from '../feed.ts';
import { worded } from '../format.ts';
import { Banner, ErrorBanner } from '../parts/banner.tsx';
import { Button, ConfirmButton } from '../parts/controls.tsx';
import { Icon } from '../parts/icon.tsx';
import { type Operation, useOperation } from '../requests.ts';
import { select, useSelection } from '../selection.ts';
import { Approval } from './approval.tsx';
import type { BoardProps } from './board-props.ts';
import { BranchForm } from './branch.tsx';
import { Detail } from './detail.tsx';
import { Glance } from './glance.tsx';
import { Halts, RateLimits } from './halts.tsx';
import { HelpRequests } from './help.tsx';
import { History } from './history.tsx';
import { Lessons, Notes } from './notes.tsx';
import { Overview } from './overview.tsx';
import { Plan } from './plan.tsx';
import { Timeline } from './timeline.tsx';
import { Usage } from './usage.tsx';

const PAGES = ['plan', 'timeline', 'history', 'usage', 'notes', 'sessions'] as const;
/** `landed` is the history, with that filter set. */
type PageName = (typeof PAGES)[number] | 'landed';

function Empty(): ReactNode {
  const { t } = useHost();
  return (
    <div className="sy-empty">
      <Icon name="plan" />
      <h3>{t('empty.title')}</h3>
      <p>{t('empty.how')}</p>
    </div>
  );
}

function Brakes({ parentId, view, run }: BoardProps & Pick<Operation, 'run'>): ReactNode {
  const { t } = useHost();
  const open = openCount(view);
  const action = view.paused ? 'resume' : 'pause';
  return (
    <>
      {(open > 0 || view.paused) && (
        <Button onClick={() => run(() => act({ parentId, action }))}>
          {t(`action.${action}`)}
        </Button>
      )}
      {open > 0 && (
        <ConfirmButton
          question={t('confirm.cancelAll', { count: open })}
          onConfirm={() => run(() => act({ parentId, action: 'stop' }))}
        >
          {t('action.cancelAll')}
        </ConfirmButton>
      )}
    </>
  );
}

const BOARD_PAGES = {
  plan: Plan,
  timeline: Timeline,
  history: History,
  landed: (props: BoardProps) => <History {...props} startsWith="landed" />,
  usage: Usage,
  notes: Notes,
};

function SessionPanel({ parentId }: { parentId: string }): ReactNode {
  const { t } = useHost();
  const [page, setPage] = useState<PageName>('plan');
  const { parents, codedWarnings, rateLimits, seq, error } = useFeed(parentId);
  const operation = useOperation();
  const selected = useSelection(parentId);
  const view = parents?.[parentId];
  const [isBranching, setIsBranching] = useState(false);
  const actions = useRef<HTMLDivElement>(null);
  const main = useRef<HTMLDivElement>(null);
  const closeBranchForm = (): void => {
    setIsBranching(false);
    actions.current?.querySelector<HTMLElement>('[aria-expanded]')?.focus();
  };
  const showLanded = (): void => {
    setPage('landed');
    main.current?.focus({ preventScroll: true });
  };
  // The orchestrator's own usage gives a session a board before it has a task.
  const isEmpty = view && tasksOf(view).length === 0;
  const Page = page === 'sessions' ? undefined : BOARD_PAGES[page];
  return (
    // The composer-overlay attribute makes dsh fix the height and float its message box on top.
    <section
      className="sy sy-panel"
      aria-label={t('tab')}
      data-conversation-composer-overlay=""
      data-stale={error ? '' : undefined}
    >
      <div className="sy-toolbar">
        <nav className="sy-pages" aria-label={t('tab')}>
          {PAGES.map((name) => (
            <button
              key={name}
              type="button"
              aria-current={name === (page === 'landed' ? 'history' : page)}
              onClick={() => {
                setPage(name);
                // In a narrow window the task's pane would go on covering the page.
                select(parentId, undefined);
              }}
            >
              {t(`page.${name}`)}
            </button>
          ))}
        </nav>
        <div ref={actions} className="sy-row">
          {view && <Brakes parentId={parentId} view={view} run={operation.run} />}
          {view && (isBranching || hasLanded(view)) && (
            <Button aria-expanded={isBranching} onClick={() => setIsBranching(!isBranching)}>
              {t('branch.title')}
            </Button>
          )}
        </div>
      </div>
      {isBranching && <BranchForm parentId={parentId} onClose={closeBranchForm} />}
      {Boolean(error ?? operation.error) && (
        <div className="sy-alerts">
          <ErrorBanner error={error ?? operation.error} />
        </div>
      )}
      <div className="sy-body">
        <div ref={main} className="sy-main" tabIndex={-1}>
          {codedWarnings
            ?.map((each) => worded(t, each))
            .map((warning) => (
              <Banner key={warning} tone="warning">
                {warning}
              </Banner>
            ))}
          {view && page === 'plan' && !isEmpty && (
            <Glance parentId={parentId} view={view} onLanded={showLanded} />
          )}
          <RateLimits limits={rateLimits} />
          {view && <HelpRequests parentId={parentId} view={view} />}
          {view && <Approval parentId={parentId} view={view} />}
          {view && <Halts parentId={parentId} view={view} hasGauges={page === 'usage'} />}
          {!Page && <Overview currentId={parentId} onCurrent={() => setPage('plan')} />}
          {Page && view && <Page parentId={parentId} view={view} />}
          {Page && parents && (view ? page === 'plan' && isEmpty : page !== 'notes') && <Empty />}
          {page === 'notes' && <Lessons parentId={parentId} revision={seq} />}
        </div>
        {view && selected && (
          <Detail key={selected} parentId={parentId} view={view} id={selected} />
        )}
      </div>
    </section>
  );
}

export function Panel({ sessionId }: { sessionId: string }): ReactNode {
  const parentId = useParentId(sessionId);
  return <SessionPanel key={parentId} parentId={parentId} />;
}
