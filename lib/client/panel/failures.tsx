/** The tasks that failed. Each stays here until it is retried or dismissed. */

import type { ReactNode } from 'react';
import { failuresOf } from '../board.ts';
import { useHost } from '../context.tsx';
import { useQuestion } from '../dependants.ts';
import { act } from '../feed.ts';
import { ErrorBanner } from '../parts/banner.tsx';
import { ConfirmButton } from '../parts/controls.tsx';
import { Section, useFirst } from '../parts/section.tsx';
import { useOperation } from '../requests.ts';
import type { BoardProps } from './board-props.ts';
import { Item } from './rows.tsx';

export function Dismiss({ parentId, id }: { parentId: string; id: string }): ReactNode {
  const { t } = useHost();
  const { run, error } = useOperation();
  const question = useQuestion('dismiss', parentId, id);
  return (
    <>
      <ConfirmButton
        question={question}
        onConfirm={() => run(() => act({ parentId, action: 'cancel', id }))}
      >
        {t('action.dismiss')}
      </ConfirmButton>
      <ErrorBanner error={error} />
    </>
  );
}

export function FailedTasks({ parentId, view }: BoardProps): ReactNode {
  const { t } = useHost();
  const held = new Map(
    view.needs.flatMap((need) => (need.kind === 'held' ? [[need.id, need.count]] : [])),
  );
  const failures = failuresOf(view).sort((a, b) => Number(held.has(b.id)) - Number(held.has(a.id)));
  const [shown, more] = useFirst(failures, 5);
  if (failures.length === 0) return null;
  return (
    <Section title={t('failures.title')} count={view.summary.failed}>
      <ul className="sy-list">
        {shown.map((task) => (
          <li key={task.id} className="sy-failure">
            <div>
              <Item parentId={parentId} task={task} />
            </div>
            <div className="sy-row">
              {held.has(task.id) && (
                <span className="sy-tag" data-tag="holding">
                  {t('failures.holds', { count: held.get(task.id) ?? 0 })}
                </span>
              )}
              <Dismiss parentId={parentId} id={task.id} />
            </div>
          </li>
        ))}
      </ul>
      {more}
    </Section>
  );
}
