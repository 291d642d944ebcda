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

export const TaskList = ({
  parentId,
  tasks,
}: {
  parentId: string;
  tasks: readonly TaskPreview[];
}): ReactNode => (
  <ul className="sy-list">
    {tasks.map((task) => (
      <li key={task.id}>
        {task.progress ? (
          <GroupRow parentId={parentId} task={task} />
        ) : (
          <Row parentId={parentId} task={task} />
        )}
      </li>
    ))}
  </ul>
);
