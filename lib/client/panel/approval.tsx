/** The tasks that wait for the user's approval, with what each would do. */

import type { ReactNode } from 'react';
import type { TaskDetail } from '../../contract/views.ts';
import { awaitingApproval } from '../board.ts';
import { useHost } from '../context.tsx';
import { useHasDraft } from '../drafts.ts';
import { act } from '../feed.ts';
import type { Key } from '../locales/en.ts';
import { ErrorBanner } from '../parts/banner.tsx';
import { Button, ConfirmButton } from '../parts/controls.tsx';
import { Icon } from '../parts/icon.tsx';
import { Section, useFirst } from '../parts/section.tsx';
import { useOperation, useReply } from '../requests.ts';
import { Edit, editKey } from './edit.tsx';
import type { BoardProps } from './panel.tsx';
import { TaskLink, type TaskProps } from './task-list.tsx';

function Terms({ task }: { task: TaskDetail }): ReactNode {
  const { t } = useHost();
  const checks = [...(task.check ? [task.check] : []), ...(task.projectChecks ?? [])];
  const terms: [Key, string][] = [
    ['detail.brief', task.prompt],
    ['detail.check', checks.join('\n') || t('proof.unverified')],
    ['field.writes', task.writes?.join('\n') || t('approval.anywhere')],
  ];
  if (task.setup) terms.push(['settings.setup', task.setup]);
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

function Waiting({ parentId, task, revision }: TaskProps & { revision: number }): ReactNode {
  const { t } = useHost();
  const { id, agent, after, progress } = task;
  const { value: detail, error } = useReply('task', { parentId, id }, revision);
  const drop = useOperation();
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
          question={t('confirm.cancel')}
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
  if (waiting.length === 0) return null;
  const approve = (): Promise<unknown> => act({ parentId, action: 'approve' });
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
        <Waiting key={task.id} parentId={parentId} task={task} revision={view.updatedAt} />
      ))}
      {more}
    </Section>
  );
}
