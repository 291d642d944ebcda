/** The current work: as a graph, and then plan by plan. */

import { type ReactNode, useState } from 'react';
import type { PlanTally, TaskPreview } from '../../contract/views.ts';
import { currentWork, isFailure, isOpen, isTop } from '../board.ts';
import { useHost } from '../context.tsx';
import { moment, progressText } from '../format.ts';
import { withUnfolded } from '../groups.ts';
import { Banner } from '../parts/banner.tsx';
import { Section, useFirst } from '../parts/section.tsx';
import type { BoardProps } from './board-props.ts';
import { FinalFailure } from './check-failure.tsx';
import { FailedTasks } from './failures.tsx';
import { Graph } from './graph.tsx';
import { drawnOf } from './layout.ts';
import { TaskList } from './rows.tsx';
import { Undelivered } from './undelivered.tsx';

const PHASES = ['active', 'queue', 'finished'] as const;

const phaseOf = (task: TaskPreview): (typeof PHASES)[number] =>
  task.status === 'queued' ? 'queue' : isOpen(task) ? 'active' : 'finished';

interface TasksProps extends BoardProps {
  readonly tasks: readonly TaskPreview[];
}

function Phase({ parentId, view, tasks, label }: TasksProps & { label: string }): ReactNode {
  const [shown, more] = useFirst(tasks, 10);
  if (tasks.length === 0) return null;
  const parts = [...view.active, ...view.queue].filter(({ owner }) => owner);
  return (
    <>
      <TaskList parentId={parentId} label={label} tasks={shown} parts={parts} />
      {more}
    </>
  );
}

function FinalCheck({ plan }: { plan: PlanTally }): ReactNode {
  const { t } = useHost();
  if (plan.isInFinalCheck) return <Banner tone="info">{t('plan.finalCheck')}</Banner>;
  if (!plan.finalCheck) return null;
  if (plan.finalCheck === 'passed') return <p className="sy-dim">{t('final.passed')}</p>;
  const verdict = plan.failsOwnCheck ? 'own' : plan.finalCheck;
  return (
    <>
      <Banner tone="warning">{t(`final.${plan.finalFailure?.error ? 'notRun' : verdict}`)}</Banner>
      {plan.finalFailure && <FinalFailure check={plan.finalFailure} />}
    </>
  );
}

function OnePlan({ plan, tasks, ...board }: TasksProps & { plan?: PlanTally }): ReactNode {
  const { t, language } = useHost();
  const byPhase = Object.groupBy(tasks, phaseOf);
  const startedAt = plan?.startedAt ?? Math.min(...tasks.map(({ createdAt }) => createdAt));
  const size = plan ? plan.open + plan.done + plan.failed + plan.cancelled : 0;
  return (
    <Section
      title={t('plan.title', { time: moment(language, startedAt) })}
      aside={plan && <span className="sy-dim">{progressText(t, { ...plan, size })}</span>}
    >
      {plan && <FinalCheck plan={plan} />}
      {PHASES.map((phase) => (
        <Phase key={phase} {...board} label={t(`plan.${phase}`)} tasks={byPhase[phase] ?? []} />
      ))}
    </Section>
  );
}

function Dependencies({ parentId, tasks }: Omit<TasksProps, 'view'>): ReactNode {
  const { t } = useHost();
  const [unfolded, setUnfolded] = useState<ReadonlySet<string>>(new Set());
  const toggle = (id: string): void => {
    const next = new Set(unfolded);
    if (!next.delete(id)) next.add(id);
    setUnfolded(next);
  };
  const visible = withUnfolded(tasks, unfolded);
  const drawn = drawnOf(visible);
  if (drawn.length === 0) return null;
  const note = drawn.length < visible.length && (
    <span className="sy-dim">{t('plan.part', { count: drawn.length })}</span>
  );
  return (
    <Section title={t('plan.graph')} aside={note}>
      <Graph parentId={parentId} tasks={drawn} unfolded={unfolded} onToggle={toggle} />
    </Section>
  );
}

export function Plan({ parentId, view }: BoardProps): ReactNode {
  const work = currentWork(view);
  // Open tasks come first in the work, and so do their plans.
  const byPlan = Map.groupBy(
    work.filter((task) => isTop(task) && !isFailure(task)),
    ({ plan = '' }) => plan,
  );
  const [plans, more] = useFirst([...byPlan], 10);
  return (
    <>
      <FailedTasks parentId={parentId} view={view} />
      <Dependencies parentId={parentId} tasks={work} />
      {plans.map(([id, tasks]) => (
        <OnePlan
          key={id}
          parentId={parentId}
          view={view}
          plan={view.summary.plans.find((plan) => plan.id === id)}
          tasks={tasks}
        />
      ))}
      {more}
      <Undelivered view={view} />
    </>
  );
}
