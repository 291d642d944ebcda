import { memo, type ReactNode, useMemo } from 'react';
import type { TaskPreview } from '../../core/views.ts';
import { useHost } from '../context.tsx';
import { statusLine } from '../format.ts';
import { Icon } from '../parts/icon.tsx';
import { islandsOf, NODE } from './layout.ts';
import { TaskButton, type TaskProps } from './task-list.tsx';

const Node = memo(({ parentId, task, x, y }: TaskProps & { x: number; y: number }): ReactNode => {
  const { t } = useHost();
  const status = task.wait?.kind === 'held' ? t('status.held') : t(`status.${task.status}`);
  return (
    <TaskButton
      parentId={parentId}
      task={task}
      className="sy-node"
      style={{ left: x, top: y, ...NODE }}
      title={`${task.id} · ${statusLine(t, task)}\n${task.prompt}`}
    >
      <Icon name={task.wait?.kind === 'held' ? 'paused' : task.status} />
      <span className="sy-line sy-strong">{task.id}</span>
      <span className="sy-line sy-dim">
        {status} · {task.agent}
      </span>
    </TaskButton>
  );
});

export function Graph({
  parentId,
  tasks,
}: {
  parentId: string;
  tasks: readonly TaskPreview[];
}): ReactNode {
  // A change of status moves nothing, so only a change of shape is laid out again.
  const shape = JSON.stringify(tasks.map(({ id, after, owner }) => ({ id, after, owner })));
  const islands = useMemo(() => islandsOf(JSON.parse(shape)), [shape]);
  const byId = new Map<string, TaskPreview>(tasks.map((task) => [task.id, task]));
  return (
    <div className="sy-graph">
      {islands.map(({ width, height, nodes, edges }) => (
        <div key={nodes[0]?.id} className="sy-island" style={{ width, height }}>
          <svg width={width} height={height} aria-hidden="true">
            {edges.map(({ from, to, isPart, path }) => (
              <path
                key={`${from} ${to}`}
                className="sy-edge"
                d={path}
                data-kind={isPart ? 'part' : byId.get(from)?.status}
              />
            ))}
          </svg>
          {nodes.map(({ id, x, y }) => {
            const task = byId.get(id);
            return task && <Node key={id} parentId={parentId} task={task} x={x} y={y} />;
          })}
        </div>
      ))}
    </div>
  );
}
