import { type ReactNode, useEffect, useState } from 'react';
import type { TaskPreview } from '../../contract/views.ts';
import type { RunEnding } from '../../contract/vocabulary.ts';
import { currentPlan, tasksOf } from '../board.ts';
import { type Translate, useHost } from '../context.tsx';
import { duration, moment } from '../format.ts';
import { Switch } from '../parts/controls.tsx';
import { Icon } from '../parts/icon.tsx';
import { Section, useFirst } from '../parts/section.tsx';
import { iconOf } from '../parts/status.tsx';
import type { BoardProps } from './panel.tsx';
import { TaskButton } from './task-list.tsx';

const QUARTERS = [0, 0.25, 0.5, 0.75];

export function endingText(t: Translate, ending: RunEnding | undefined): string {
  if (!ending) return t('status.running');
  if (ending === 'cancelled') return t('status.cancelled');
  return ending === 'completed' || ending === 'asked' || ending === 'held'
    ? t(`run.${ending}`)
    : t(`cause.${ending}`);
}

export function useNow(isTicking: boolean): number {
  const [, setTick] = useState(0);
  useEffect(() => {
    if (!isTicking) return undefined;
    const timer = setInterval(() => setTick((tick) => tick + 1), 1_000);
    return () => clearInterval(timer);
  }, [isTicking]);
  return Date.now();
}

const startOf = (task: TaskPreview): number => task.runs[0]?.startedAt ?? 0;

export function Timeline({ parentId, view }: BoardProps): ReactNode {
  const { t, language } = useHost();
  const [hasEarlier, setEarlier] = useState(false);
  const now = useNow(view.active.some(({ status }) => status === 'running'));
  const [plan, all] = [currentPlan(view), tasksOf(view)];
  const [latest, more] = useFirst(
    (hasEarlier ? all : plan).filter(({ runs }) => runs.length > 0),
    50,
  );
  const tasks = latest.toSorted((a, b) => startOf(a) - startOf(b));
  const start = Math.min(...tasks.map(startOf));
  const end = Math.max(start + 1, ...tasks.map(({ runs }) => runs.at(-1)?.endedAt ?? now));
  const percent = (milliseconds: number): string => `${(100 * milliseconds) / (end - start)}%`;
  const earlier = all.length > plan.length && (
    <Switch label={t('timeline.earlier')} isOn={hasEarlier} onChange={setEarlier} />
  );
  return (
    <Section title={t('page.timeline')} aside={earlier}>
      {tasks.length === 0 ? (
        <p className="sy-dim">{t('timeline.none')}</p>
      ) : (
        <div className="sy-list">
          <div className="sy-lane sy-dim" aria-hidden="true">
            <span />
            <span className="sy-axis">
              {QUARTERS.map((share) => (
                <span key={share}>
                  {share
                    ? `+${duration(t, (share * (end - start)) / 1000)}`
                    : moment(language, start)}
                </span>
              ))}
            </span>
          </div>
          {tasks.map((task) => {
            const runs = task.runs.map(({ startedAt, endedAt = now, ending }) => ({
              ...{ startedAt, ending },
              length: endedAt - startedAt,
              label: `${endingText(t, ending)} · ${duration(t, (endedAt - startedAt) / 1000)}`,
            }));
            return (
              <TaskButton key={task.id} parentId={parentId} task={task} className="sy-lane">
                <span className="sy-status">
                  <Icon name={iconOf(task)} />
                  <span className="sy-line sy-strong">{task.id}</span>
                </span>
                <span className="sy-track">
                  {runs.map(({ startedAt, ending, length, label }) => (
                    <span
                      key={startedAt}
                      role="img"
                      className="sy-bar"
                      data-ending={ending ?? 'open'}
                      aria-label={label}
                      title={label}
                      style={{ left: percent(startedAt - start), width: percent(length) }}
                    />
                  ))}
                </span>
                <span className="sy-dim sy-number">
                  {duration(t, runs.reduce((sum, { length }) => sum + length, 0) / 1000)}
                </span>
              </TaskButton>
            );
          })}
        </div>
      )}
      {more}
    </Section>
  );
}
