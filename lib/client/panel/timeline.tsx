import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { TaskPreview } from '../../contract/views.ts';
import { currentWork, tasksOf } from '../board.ts';
import { type Translate, useHost } from '../context.tsx';
import { useFeed } from '../feed.ts';
import { duration, moment } from '../format.ts';
import { endingText, lookOf } from '../outcomes.ts';
import { Switch } from '../parts/controls.tsx';
import { Icon } from '../parts/icon.tsx';
import { Section, useFirst } from '../parts/section.tsx';
import { iconOf } from '../parts/status.tsx';
import type { BoardProps } from './board-props.ts';
import { TaskButton } from './task-list.tsx';

const QUARTERS = [0, 0.25, 0.5, 0.75];

/** The current time. It stands still while the host does not answer, since no task is known to be running then. */
export function useNow(parentId: string, isTicking: boolean): number {
  const isReached = !useFeed(parentId).error;
  const [, setTick] = useState(0);
  const now = useRef(Date.now());
  if (isReached) now.current = Date.now();
  useEffect(() => {
    if (!isTicking) return undefined;
    const timer = setInterval(() => setTick((tick) => tick + 1), 1_000);
    return () => clearInterval(timer);
  }, [isTicking]);
  return now.current;
}

interface Bar {
  readonly startedAt: number;
  readonly endedAt: number;
  /** Picks the bar's style. */
  readonly ending: string;
  readonly label: string;
}

const GATE_ENDINGS: Readonly<Record<string, string>> = {
  running: 'open',
  done: 'passed',
  info: 'completed',
};

function barsOf(t: Translate, { runs, gateRuns = [] }: TaskPreview, now: number): Bar[] {
  const work = runs.map(({ startedAt, endedAt = now, ending }) => ({
    startedAt,
    endedAt,
    ending: ending ?? 'open',
    label: endingText(t, ending),
  }));
  const gates = gateRuns.map(({ kind, startedAt, endedAt = now, outcome }) => {
    const [word, icon] = lookOf({ outcome });
    const label = `${t(`step.${kind}`)}: ${t(word)}`;
    return { startedAt, endedAt, ending: GATE_ENDINGS[icon] ?? icon, label };
  });
  return [...work, ...gates];
}

const secondsOf = ({ startedAt, endedAt }: Bar): number => (endedAt - startedAt) / 1000;

interface LaneProps {
  readonly parentId: string;
  readonly task: TaskPreview;
  readonly bars: readonly Bar[];
  readonly span: readonly [start: number, end: number];
}

function Lane({ parentId, task, bars, span: [start, end] }: LaneProps): ReactNode {
  const { t, language } = useHost();
  const percent = (milliseconds: number): string => `${(100 * milliseconds) / (end - start)}%`;
  const named = (label: string): object => ({ role: 'img', 'aria-label': label, title: label });
  return (
    <TaskButton parentId={parentId} task={task} className="sy-lane">
      <span className="sy-status">
        <Icon name={iconOf(task)} />
        <span className={task.owner ? 'sy-text' : 'sy-text sy-strong'}>{task.id}</span>
      </span>
      <span className="sy-track">
        {[...bars.entries()].map(([index, bar]) => (
          <span
            key={index}
            className="sy-bar"
            data-ending={bar.ending}
            style={{
              left: percent(bar.startedAt - start),
              width: percent(bar.endedAt - bar.startedAt),
            }}
            {...named(`${bar.label} · ${duration(t, secondsOf(bar))}`)}
          />
        ))}
        {[...new Set(task.messagedAt)].map((at) => (
          <span
            key={at}
            className="sy-mark"
            style={{ left: percent(Math.max(0, at - start)) }}
            {...named(`${t('wrote.steer')} · ${moment(language, at)}`)}
          >
            <Icon name="message" />
          </span>
        ))}
      </span>
      <span className="sy-dim sy-number">
        {duration(
          t,
          bars.reduce((sum, bar) => sum + secondsOf(bar), 0),
        )}
      </span>
    </TaskButton>
  );
}

const startOf = (task: TaskPreview): number => task.runs[0]?.startedAt ?? 0;

export function Timeline({ parentId, view }: BoardProps): ReactNode {
  const { t, language } = useHost();
  const [hasEarlier, setEarlier] = useState(false);
  const now = useNow(parentId, view.active.length > 0);
  const [work, all] = [currentWork(view), tasksOf(view)];
  const [latest, more] = useFirst(
    (hasEarlier ? all : work).filter(({ runs }) => runs.length > 0),
    50,
  );
  const lanes = latest
    .toSorted((a, b) => startOf(a) - startOf(b))
    .map((task) => ({ task, bars: barsOf(t, task, now) }));
  const start = Math.min(...latest.map(startOf));
  const ends = lanes.map(({ task, bars }) =>
    Math.max(...bars.map(({ endedAt }) => endedAt), ...(task.messagedAt ?? [])),
  );
  const end = Math.max(start + 1, ...ends);
  const earlier = all.length > work.length && (
    <Switch label={t('timeline.earlier')} isOn={hasEarlier} onChange={setEarlier} />
  );
  return (
    <Section title={t('page.timeline')} aside={earlier}>
      {lanes.length === 0 ? (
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
          {lanes.map(({ task, bars }) => (
            <Lane key={task.id} parentId={parentId} task={task} bars={bars} span={[start, end]} />
          ))}
        </div>
      )}
      {more}
    </Section>
  );
}
