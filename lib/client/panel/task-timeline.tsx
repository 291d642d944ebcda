/** One task's stages and the user's messages to it, in order. */

import type { ReactNode } from 'react';
import type { UserMessage } from '../../contract/records.ts';
import type { RunView, StageSummary } from '../../contract/views.ts';
import { STEPS, type Step } from '../../contract/vocabulary.ts';
import { isOpen } from '../board.ts';
import { useHost } from '../context.tsx';
import { duration, moment } from '../format.ts';
import { lookOf, roundText } from '../outcomes.ts';
import { Icon } from '../parts/icon.tsx';
import { Section } from '../parts/section.tsx';
import type { DetailProps } from './board-props.ts';
import { useNow } from './timeline.tsx';

interface StageProps {
  readonly step: Step;
  readonly stage: StageSummary;
  readonly run?: RunView;
  readonly round: string;
  readonly now: number;
}

function Stage({ step, stage, run, round, now }: StageProps): ReactNode {
  const { t, language } = useHost();
  const { startedAt = now, endedAt = now, idleMs = 0, outcome, cause } = stage;
  const [word, icon] = lookOf(stage);
  // A review's time is its reviewer's. The stage stays open even while the host is down.
  const length = step !== 'review' && duration(t, (endedAt - startedAt - idleMs) / 1000);
  return (
    <li>
      <Icon name={icon} />
      <p className="sy-text">
        {t(`step.${step}`)}:{' '}
        {t(cause && step === 'work' && outcome !== 'strayed' ? `cause.${cause}` : word)}{' '}
        <span className="sy-dim">
          {[round, moment(language, startedAt), length, run?.model].filter(Boolean).join(' · ')}
        </span>
      </p>
      {run?.modelErrors && <p className="sy-text sy-bad">{run.modelErrors.join('\n')}</p>}
    </li>
  );
}

function Message({ message: { at, kind, text, question } }: { message: UserMessage }): ReactNode {
  const { t, language } = useHost();
  return (
    <li>
      <Icon name="message" />
      <p>
        {t(`wrote.${kind}`)} <span className="sy-dim">{moment(language, at)}</span>
      </p>
      {question && <p className="sy-text sy-dim sy-bounded">{question}</p>}
      <blockquote className="sy-text sy-bounded">{text}</blockquote>
    </li>
  );
}

export function TaskTimeline({ parentId, task }: DetailProps): ReactNode {
  const { t } = useHost();
  const now = useNow(parentId, isOpen(task));
  const messages = [...task.messages.entries()].map(([index, message]) => ({
    at: message.at,
    entry: <Message key={`message ${index}`} message={message} />,
  }));
  const stages = [...task.attempts.flatMap((attempt) => attempt.stages).entries()].flatMap(
    ([index, stage]) => {
      const [step, at] = [STEPS.find((kind) => kind === stage.kind), stage.startedAt];
      if (!step || at === undefined) return [];
      const run = step === 'work' ? task.runs.find(({ startedAt }) => startedAt === at) : undefined;
      return {
        at,
        entry: (
          <Stage
            key={index}
            step={step}
            stage={stage}
            run={run}
            round={roundText(t, task, stage.round)}
            now={now}
          />
        ),
      };
    },
  );
  const entries = [...messages, ...stages].sort((a, b) => a.at - b.at);
  if (entries.length === 0) return null;
  return (
    <Section title={t('detail.timeline')}>
      <ol className="sy-events">{entries.map(({ entry }) => entry)}</ol>
    </Section>
  );
}
