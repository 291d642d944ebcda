import { type ReactNode, useState } from 'react';
import type { TaskPreview } from '../../contract/views.ts';
import { currentPlan, isInFinalCheck } from '../board.ts';
import { useHost } from '../context.tsx';
import { folded, withUnfolded } from '../groups.ts';
import { Banner } from '../parts/banner.tsx';
import { Section, useFirst } from '../parts/section.tsx';
import { Graph } from './graph.tsx';
import { drawnOf } from './layout.ts';
import type { BoardProps } from './panel.tsx';
import { TaskList } from './rows.tsx';
import { Undelivered } from './undelivered.tsx';

interface ListProps {
  readonly parentId: string;
  readonly title: string;
  readonly tasks: readonly TaskPreview[];
}

function List({ parentId, title, tasks }: ListProps): ReactNode {
  const [shown, more] = useFirst(tasks, 25);
  if (tasks.length === 0) return null;
  return (
    <Section title={title} count={tasks.length}>
      <TaskList parentId={parentId} tasks={shown} />
      {more}
    </Section>
  );
}

export function Plan({ parentId, view }: BoardProps): ReactNode {
  const { t } = useHost();
  const [unfolded, setUnfolded] = useState<ReadonlySet<string>>(new Set());
  const toggle = (id: string): void => {
    const next = new Set(unfolded);
    if (!next.delete(id)) next.add(id);
    setUnfolded(next);
  };
  const all = currentPlan(view);
  const [plan, visible] = [folded(all), withUnfolded(all, unfolded)];
  const drawn = drawnOf(visible);
  const done = plan.filter(({ status }) => status === 'done').length;
  const isPart = drawn.length < visible.length;
  const note = isPart
    ? t('plan.part', { count: drawn.length })
    : t('plan.progress', { done, total: plan.length });
  return (
    <>
      {isInFinalCheck(view) && <Banner tone="info">{t('plan.finalCheck')}</Banner>}
      {plan.length > 0 && (
        <Section title={t('page.plan')} aside={<span className="sy-dim">{note}</span>}>
          <Graph parentId={parentId} tasks={drawn} unfolded={unfolded} onToggle={toggle} />
        </Section>
      )}
      <List parentId={parentId} title={t('plan.active')} tasks={folded(view.active)} />
      <List parentId={parentId} title={t('plan.queue')} tasks={folded(view.queue, all)} />
      <Undelivered view={view} />
    </>
  );
}
