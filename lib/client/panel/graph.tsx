import { Fragment, memo, type ReactNode, useEffect, useMemo, useRef } from 'react';
import type { TaskPreview } from '../../contract/views.ts';
import { useHost } from '../context.tsx';
import { stateOf, statusLine } from '../format.ts';
import { Icon } from '../parts/icon.tsx';
import { iconOf } from '../parts/status.tsx';
import { useSelection } from '../selection.ts';
import { shortName } from '../short-names.ts';
import { islandsOf, NODE } from './layout.ts';
import { TaskButton, type TaskProps } from './task-list.tsx';

interface NodeProps extends TaskProps {
  readonly name: string;
  readonly x: number;
  readonly y: number;
}

/** A part's id is `owner#name`. The owner is left out to save room, since an edge leads to it. */
const nameOf = ({ id, item }: TaskPreview): string =>
  item ?? id.slice(Math.max(0, id.lastIndexOf('#')));

const Node = memo(({ parentId, task, name, x, y }: NodeProps): ReactNode => {
  const { t } = useHost();
  const status = t(`status.${stateOf(task)}`);
  const { progress } = task;
  const role = task.kind === 'try' ? t('kind.try') : task.agent;
  return (
    <TaskButton
      parentId={parentId}
      task={task}
      className="sy-node"
      style={{ left: x, top: y, ...NODE }}
      title={`${task.id} · ${statusLine(t, task)}\n${task.prompt}`}
    >
      <Icon name={iconOf(task)} />
      <span className="sy-line sy-strong">{name}</span>
      {progress ? (
        <span className={progress.failed > 0 ? 'sy-line sy-dim sy-bad' : 'sy-line sy-dim'}>
          {progress.done}/{progress.size} ·{' '}
          {progress.failed > 0 ? t('group.failed', { count: progress.failed }) : status}
        </span>
      ) : (
        <span className="sy-line sy-dim">
          {task.verdict ? t(`verdict.${task.verdict}`) : status} ·{' '}
          {task.kind === 'deep_review'
            ? t('tool.deep_review')
            : task.proof
              ? t(`proof.${task.proof}`)
              : role}
        </span>
      )}
    </TaskButton>
  );
});

export function Graph({
  parentId,
  tasks,
  unfolded,
  onToggle,
}: {
  parentId: string;
  tasks: readonly TaskPreview[];
  unfolded: ReadonlySet<string>;
  onToggle: (group: string) => void;
}): ReactNode {
  const { t } = useHost();
  // Layout is slow, so it runs again when tasks or edges change, but not when a status does.
  const shape = JSON.stringify(tasks.map(({ id, after, owner }) => ({ id, after, owner })));
  const islands = useMemo(() => islandsOf(JSON.parse(shape)), [shape]);
  const byId = new Map<string, TaskPreview>(tasks.map((task) => [task.id, task]));
  const names = tasks.map(nameOf);
  const short = useMemo(
    () => new Map(names.map((name) => [name, shortName(name, names)])),
    [names.join()],
  );
  const frame = useRef<HTMLDivElement>(null);
  // A plan that is larger than its frame is first scrolled to its current work.
  useEffect(() => {
    const box = frame.current;
    const node = box?.querySelector('[data-status=running], [data-status=waiting]');
    if (!box || !node) return;
    const [outer, inner] = [box.getBoundingClientRect(), node.getBoundingClientRect()];
    if (inner.right > outer.right) box.scrollLeft = inner.left - outer.left - NODE.width / 2;
    if (inner.bottom > outer.bottom) box.scrollTop = inner.top - outer.top - NODE.height;
  }, []);
  // Opening a task's pane narrows the graph, which may push the selected node out of view.
  const selected = useSelection(parentId);
  useEffect(() => {
    const box = frame.current;
    const node = selected && box?.querySelector('[aria-current=true]');
    if (!box || !node) return;
    const hidden = node.getBoundingClientRect().right - box.getBoundingClientRect().right;
    if (hidden > 0) box.scrollLeft += hidden + NODE.width / 4;
  }, [selected]);
  return (
    <div ref={frame} className="sy-graph">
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
            return (
              task && (
                <Fragment key={id}>
                  <Node
                    parentId={parentId}
                    task={task}
                    name={short.get(nameOf(task)) ?? id}
                    x={x}
                    y={y}
                  />
                  {task.progress && (
                    <button
                      type="button"
                      className="sy-unfold sy-node-unfold"
                      style={{ left: x + NODE.width, top: y }}
                      aria-label={t('group.draw', { id })}
                      aria-expanded={unfolded.has(id)}
                      onClick={() => onToggle(id)}
                    >
                      <Icon name="open" />
                    </button>
                  )}
                </Fragment>
              )
            );
          })}
        </div>
      ))}
    </div>
  );
}
