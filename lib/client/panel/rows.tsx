/** Lists of tasks, in which a group is one row that unfolds. */

import { type ReactNode, useState } from 'react';
import type { TaskPreview } from '../../contract/views.ts';
import { useHost } from '../context.tsx';
import { Icon } from '../parts/icon.tsx';
import { Failures, OtherMembers } from './members.tsx';
import { Row, type TaskProps } from './task-list.tsx';

function GroupRow({ parentId, task }: TaskProps): ReactNode {
  const { t } = useHost();
  const [isUnfolded, setUnfolded] = useState(false);
  return (
    <>
      <Row parentId={parentId} task={task} />
      <div className="sy-members sy-stack" data-group={task.id}>
        <Failures parentId={parentId} task={task} />
        <button
          type="button"
          className="sy-status sy-unfold"
          aria-expanded={isUnfolded}
          onClick={() => setUnfolded(!isUnfolded)}
        >
          <Icon name="open" />
          {t('group.tasksOf', { id: task.id })}
        </button>
        {isUnfolded && <OtherMembers parentId={parentId} task={task} />}
      </div>
    </>
  );
}

export const Item = ({ parentId, task }: TaskProps): ReactNode =>
  task.progress ? (
    <GroupRow parentId={parentId} task={task} />
  ) : (
    <Row parentId={parentId} task={task} />
  );

interface ListProps {
  readonly parentId: string;
  readonly label?: string;
  readonly tasks: readonly TaskPreview[];
  /** Reviewers, helpers and tries, each of which is shown under its task. */
  readonly parts?: readonly TaskPreview[];
}

export function TaskList({ parentId, label, tasks, parts = [] }: ListProps): ReactNode {
  const byOwner = Map.groupBy(parts, ({ owner }) => owner);
  return (
    <ul className="sy-list" aria-label={label}>
      {tasks.map((task) => (
        <li key={task.id}>
          <Item parentId={parentId} task={task} />
          {byOwner.has(task.id) && (
            <div className="sy-members">
              <TaskList parentId={parentId} tasks={byOwner.get(task.id) ?? []} parts={parts} />
            </div>
          )}
        </li>
      ))}
    </ul>
  );
}
