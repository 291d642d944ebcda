import type { ReactNode } from 'react';
import type { TaskPreview } from '../../contract/views.ts';
import { currentPlan, isInFinalCheck } from '../board.ts';
import { useHost } from '../context.tsx';
import { Banner } from '../parts/banner.tsx';
import { Section, useFirst } from '../parts/section.tsx';
import { Graph } from './graph.tsx';
import { drawnOf } from './layout.ts';
import type { BoardProps } from './panel.tsx';
import { TaskList } from './task-list.tsx';
import { Undelivered } from './undelivered.tsx';

interface GroupProps {
  readonly parentId: string;
  readonly title: string;
  readonly tasks: readonly TaskPreview[];
}

function Group({ parentId, title, tasks }: GroupProps): ReactNode {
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
  const plan = currentPlan(view);
  const drawn = drawnOf(plan);
  const done = plan.filter(({ status }) => status === 'done').length;
  const isPart = drawn.length < plan.length;
  const note = isPart
    ? t('plan.part', { count: drawn.length })
    : t('plan.progress', { done, total: plan.length });
  return (
    <>
      {isInFinalCheck(view) && <Banner tone="info">{t('plan.finalCheck')}</Banner>}
      {plan.length > 0 && (
        <Section title={t('page.plan')} aside={<span className="sy-dim">{note}</span>}>
          <Graph parentId={parentId} tasks={drawn} />
        </Section>
      )}
      <Group parentId={parentId} title={t('plan.active')} tasks={view.active} />
      <Group parentId={parentId} title={t('plan.queue')} tasks={view.queue} />
      <Undelivered view={view} />
    </>
  );
}
