import { type ButtonHTMLAttributes, memo, type ReactNode } from 'react';
import type { TaskPreview } from '../../contract/views.ts';
import { useHost } from '../context.tsx';
import { moment, remark } from '../format.ts';
import { Status } from '../parts/status.tsx';
import { select, useIsSelected } from '../selection.ts';
import { tagOf } from '../whereabouts.ts';
import { ProofTag } from './proof.tsx';
import { Steps } from './steps.tsx';

export interface TaskProps {
  readonly parentId: string;
  readonly task: TaskPreview;
}

export const TaskLink = ({ parentId, id }: { parentId: string; id: string }): ReactNode => (
  <button type="button" className="sy-link" onClick={() => select(parentId, id)}>
    {id}
  </button>
);

/** A button that opens its task. */
export function TaskButton({
  parentId,
  task,
  ...props
}: TaskProps & ButtonHTMLAttributes<HTMLButtonElement>): ReactNode {
  return (
    <button
      type="button"
      data-task={task.id}
      data-status={task.status}
      aria-current={useIsSelected(parentId, task.id)}
      onClick={() => select(parentId, task.id, task.passage?.match)}
      {...props}
    />
  );
}

export const Row = memo(({ parentId, task }: TaskProps): ReactNode => {
  const { t, language } = useHost();
  const { passage, endedAt } = task;
  const notes = [task.agent, remark(t, task) ?? task.model, endedAt && moment(language, endedAt)];
  const tag = tagOf(task);
  return (
    <TaskButton parentId={parentId} task={task} className="sy-task">
      <Status task={task} />
      <span className="sy-task-line">
        <span className="sy-text sy-strong">{task.id}</span>
        <span className="sy-line sy-task-brief">{task.item ?? task.prompt}</span>
        {task.kind === 'try' && <span className="sy-tag">{t('kind.try')}</span>}
        {tag && (
          <span className="sy-tag" data-tag={tag}>
            {t(`tag.${tag}`)}
          </span>
        )}
        {task.caught && (
          <span className="sy-tag" data-tag="verify">
            {t('caught.tag')}
          </span>
        )}
        {task.proof && <ProofTag proof={task.proof} gates={task.gates} />}
      </span>
      <span className="sy-task-line">
        <span className="sy-text sy-dim sy-task-remark">{notes.filter(Boolean).join(' · ')}</span>
        <Steps steps={task.steps} />
      </span>
      {passage && (
        <span className="sy-text sy-passage">
          {passage.before}
          <mark>{passage.match}</mark>
          {passage.after}
        </span>
      )}
    </TaskButton>
  );
});
