/** The tasks that wait for the user's approval, with what each would do. */

import { type ReactNode, useEffect, useState } from 'react';
import type { TaskDetail } from '../../contract/views.ts';
import { awaitingApproval } from '../board.ts';
import { useHost } from '../context.tsx';
import { useQuestion } from '../dependants.ts';
import { useHasDraft } from '../drafts.ts';
import { act } from '../feed.ts';
import type { Key } from '../locales/en.ts';
import { ErrorBanner } from '../parts/banner.tsx';
import { Button, ConfirmButton } from '../parts/controls.tsx';
import { Icon } from '../parts/icon.tsx';
import { Section, useFirst } from '../parts/section.tsx';
import { useOperation, useReply } from '../requests.ts';
import type { BoardProps } from './board-props.ts';
import { Edit, editKey } from './edit.tsx';
import { TaskLink, type TaskProps } from './task-list.tsx';

function Terms({ task }: { task: TaskDetail }): ReactNode {
  const { t } = useHost();
  const checks = [...(task.check ? [task.check] : []), ...(task.projectChecks ?? [])];
  const terms: [Key, string][] = [
    ['detail.brief', task.prompt],
    ['detail.check', checks.join('\n') || t('proof.unverified')],
    ['field.writes', task.writes?.join('\n') || t('approval.anywhere')],
  ];
  const extras: [Key, string | false | undefined][] = [
    ['approval.orders', task.orders?.join('\n\n')],
    ['approval.items', task.items?.join('\n')],
    ['approval.tries', task.tries?.toString()],
    ['field.model', task.chosenModel],
    ['detail.review', task.review !== 'none' && t(`approval.${task.review}`)],
    ['field.branch', task.branch],
    ['settings.setup', task.setup],
  ];
  for (const [key, value] of extras) if (value) terms.push([key, value]);
  return (
    <dl className="sy-facts">
      {terms.map(([key, value]) => (
        <div key={key}>
          <dt>{t(key)}</dt>
          <dd className="sy-text sy-bounded">{value}</dd>
        </div>
      ))}
    </dl>
  );
}

interface WaitingProps extends TaskProps {
  readonly revision: number;
  /** By task: the terms that its card shows. */
  readonly onScreen: Map<string, string>;
}

function Waiting({ parentId, task, revision, onScreen }: WaitingProps): ReactNode {
  const { t } = useHost();
  const { id, agent, after, progress } = task;
  const { value: detail, error } = useReply('task', { parentId, id }, revision);
  const drop = useOperation();
  const question = useQuestion('cancel', parentId, id);
  const terms = detail?.terms;
  useEffect(() => {
    if (terms) onScreen.set(id, terms);
    return () => void onScreen.delete(id);
  }, [onScreen, id, terms]);
  const facts = [
    agent,
    progress && t('group.size', { count: progress.size - progress.cancelled }),
    after.length > 0 && t('wait.after', { ids: after.join(', ') }),
  ];
  return (
    <article className="sy-help sy-stack" aria-label={id} data-urgent="">
      <div className="sy-row">
        <Icon name="warning" />
        <TaskLink parentId={parentId} id={id} />
        <span className="sy-dim sy-text">{facts.filter(Boolean).join(' · ')}</span>
      </div>
      {detail && <Terms task={detail} />}
      <div className="sy-row">
        {detail && <Edit parentId={parentId} task={detail} />}
        <ConfirmButton
          question={question}
          onConfirm={() => drop.run(() => act({ parentId, action: 'cancel', id }))}
        >
          {t('action.drop')}
        </ConfirmButton>
      </div>
      <ErrorBanner error={error ?? drop.error} />
    </article>
  );
}

export function Approval({ parentId, view }: BoardProps): ReactNode {
  const { t } = useHost();
  const waiting = awaitingApproval(view);
  const [shown, more] = useFirst(waiting, 12);
  const { run, isBusy, error } = useOperation();
  const isEditing = useHasDraft(waiting.map(({ id }) => editKey(parentId, id)));
  const [onScreen] = useState(() => new Map<string, string>());
  if (waiting.length === 0) return null;
  const approve = (): Promise<unknown> =>
    act({
      parentId,
      action: 'approve',
      shown: [...onScreen].map(([id, terms]) => ({ id, terms })),
    });
  const button = (
    <Button variant="primary" disabled={isBusy || isEditing} onClick={() => run(approve)}>
      {t('action.approve')}
    </Button>
  );
  return (
    <Section title={t('approval.title')} count={waiting.length} aside={button}>
      <p className="sy-dim" role="status">
        {t(isEditing ? 'approval.editing' : 'approval.hint')}
      </p>
      <ErrorBanner error={error} />
      {shown.map((task) => (
        <Waiting
          key={task.id}
          parentId={parentId}
          task={task}
          revision={view.updatedAt}
          onScreen={onScreen}
        />
      ))}
      {more}
    </Section>
  );
}
