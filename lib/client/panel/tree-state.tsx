/** Whether the landed tasks' checks still hold for the user's tree, and which test commands were detected. */

import type { ReactNode } from 'react';
import { foundLines } from '../../contract/found-tests.ts';
import { useHost } from '../context.tsx';
import { act } from '../feed.ts';
import { worded } from '../format.ts';
import { Banner, ErrorBanner } from '../parts/banner.tsx';
import { Button, ConfirmButton } from '../parts/controls.tsx';
import { useOperation } from '../requests.ts';
import type { BoardProps } from './board-props.ts';
import { TaskLink } from './task-list.tsx';

export function TreeState({ parentId, view }: BoardProps): ReactNode {
  const { t } = useHost();
  const { run, error } = useOperation();
  const broken = view.needs.find((need) => need.kind === 'broken');
  const isChecking = view.plans.some(({ rechecks }) => rechecks);
  const check = !isChecking && (
    <Button onClick={() => run(() => act({ parentId, action: 'check' }))}>
      {t('action.check')}
    </Button>
  );
  return (
    <>
      {isChecking && <Banner tone="info">{t('tree.checking')}</Banner>}
      {broken && (
        <Banner tone="warning">
          <span className="sy-row">
            {t(broken.suspects.length > 0 ? 'tree.broken' : 'tree.brokenByHand')}
            {broken.suspects.map((id) => (
              <TaskLink key={id} parentId={parentId} id={id} />
            ))}
            {!view.isStale && check}
            <ConfirmButton
              question={t('confirm.accept')}
              onConfirm={() => run(() => act({ parentId, action: 'accept' }))}
            >
              {t('action.accept')}
            </ConfirmButton>
          </span>
        </Banner>
      )}
      {view.isStale && check && (
        <Banner tone="info">
          <span className="sy-row">
            {t('tree.stale')}
            {check}
          </span>
        </Banner>
      )}
      <ErrorBanner error={error} />
      {view.foundTests && (
        <p className="sy-dim sy-text">{worded(t, foundLines(view.foundTests))}</p>
      )}
    </>
  );
}
