/** The tasks of a group: the open ones from the snapshot, and the ended ones from the history. */

import { type ReactNode, useState } from 'react';
import type { TaskPreview } from '../../contract/views.ts';
import type { Outcome } from '../../contract/vocabulary.ts';
import { call } from '../api.ts';
import { useHost } from '../context.tsx';
import { useFeed } from '../feed.ts';
import { notBegun } from '../groups.ts';
import { ErrorBanner } from '../parts/banner.tsx';
import { Button } from '../parts/controls.tsx';
import { useFirst } from '../parts/section.tsx';
import { useAnswer } from '../requests.ts';
import { Row, type TaskProps } from './task-list.tsx';

const FIRST_SHOWN = 5;
const LARGEST_PAGE = 500;

async function readEnded(
  { parentId, task }: TaskProps,
  outcome: Outcome,
  wanted: number,
): Promise<TaskPreview[]> {
  const found: TaskPreview[] = [];
  const query = { parentId, outcome, group: task.id, limit: Math.min(wanted, LARGEST_PAGE) };
  let before: number | undefined;
  while (found.length < wanted) {
    const { tasks, next } = await call('history', { ...query, before });
    // The group no longer counts a failure that was dismissed.
    found.push(...tasks.filter(({ dismissed }) => !dismissed));
    if (next === undefined) break;
    before = next;
  }
  return found.slice(0, wanted);
}

interface RowsProps {
  readonly parentId: string;
  readonly label: string;
  readonly tasks: readonly TaskPreview[];
}

const Rows = ({ parentId, label, tasks }: RowsProps): ReactNode => (
  <ul className="sy-list" aria-label={label}>
    {tasks.map((task) => (
      <li key={task.id}>
        <Row parentId={parentId} task={task} />
      </li>
    ))}
  </ul>
);

function Ended({ parentId, task, outcome }: TaskProps & { outcome: Outcome }): ReactNode {
  const { t } = useHost();
  const [limit, setLimit] = useState(FIRST_SHOWN);
  const count = task.progress?.[outcome] ?? 0;
  const wanted = Math.min(limit, count);
  const { value = [], error } = useAnswer(
    () => readEnded({ parentId, task }, outcome, wanted),
    JSON.stringify([parentId, task.id, task.endedAt, count, wanted]),
  );
  return (
    <>
      <ErrorBanner error={error} />
      <Rows parentId={parentId} label={t(`status.${outcome}`)} tasks={value} />
      {/* An item that was cancelled before its task was made is counted, but has no row. */}
      {count > limit && value.length === limit && (
        <div>
          <Button variant="ghost" onClick={() => setLimit(limit * 5)}>
            {t('action.more', { count: count - limit })}
          </Button>
        </div>
      )}
    </>
  );
}

export const Failures = (props: TaskProps): ReactNode => <Ended {...props} outcome="failed" />;

export function OtherMembers({ parentId, task }: TaskProps): ReactNode {
  const { t } = useHost();
  const { active = [], queue = [] } = useFeed(parentId).parents?.[parentId] ?? {};
  const open = [...active, ...queue].filter(({ group }) => group === task.id);
  const [shown, more] = useFirst(open, 10);
  const count = notBegun(task, open);
  return (
    <>
      <Rows parentId={parentId} label={t('plan.active')} tasks={shown} />
      {more}
      {count > 0 && <p className="sy-dim">{t('group.notBegun', { count })}</p>}
      <Ended parentId={parentId} task={task} outcome="done" />
      <Ended parentId={parentId} task={task} outcome="cancelled" />
    </>
  );
}
