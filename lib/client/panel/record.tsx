/** What the ledger holds on one task. */

import type { ReactNode } from 'react';
import type { Finding } from '../../contract/records.ts';
import { MEASURES } from '../../contract/vocabulary.ts';
import { measured } from '../../core/usage.ts';
import { useHost } from '../context.tsx';
import { amountOf, costOf, tokensOf, worded } from '../format.ts';
import { readingOf } from '../gauge.ts';
import type { Key } from '../locales/en.ts';
import { roundText } from '../outcomes.ts';
import { Icon } from '../parts/icon.tsx';
import { CopyButton, Markdown } from '../parts/markdown.tsx';
import { Paths } from '../parts/paths.tsx';
import { Section } from '../parts/section.tsx';
import { fateOf, placeOf } from '../whereabouts.ts';
import { Aftermath } from './aftermath.tsx';
import type { DetailProps } from './board-props.ts';
import { Change } from './change.tsx';
import { checkEnding, failingCheck } from './check-failure.tsx';
import { Failures, OtherMembers } from './members.tsx';
import { Caught, ProofRecord } from './proof.tsx';
import { Report } from './report.tsx';
import { TaskLink } from './task-list.tsx';
import { TaskTimeline } from './task-timeline.tsx';

const dotted = (...parts: (string | undefined)[]): string => parts.filter(Boolean).join(' · ');

function Facts({ parentId, task }: DetailProps): ReactNode {
  const { t } = useHost();
  const links = (ids: readonly string[]): ReactNode =>
    ids.length > 0 && (
      <span className="sy-row">
        {ids.map((id) => (
          <TaskLink key={id} parentId={parentId} id={id} />
        ))}
      </span>
    );
  const usage = MEASURES.map((measure): [Key, ReactNode] => {
    const [used, limit] = [measured(task.usage, measure), task.budget?.[measure]];
    if (!limit && measure !== 'seconds' && task.usage.unmetered)
      return [
        `measure.${measure}`,
        measure === 'cost' ? costOf(t, task.usage) : tokensOf(t, task.usage),
      ];
    if (!limit) return [`measure.${measure}`, used > 0 && amountOf(t, measure, used)];
    const reading = readingOf(measure, measured(task.spent, measure), limit);
    return [`unit.${measure}`, `${reading.used} ${t('usage.of', { ...reading })}`];
  });
  const [place, fate] = [placeOf(task), fateOf(task)];
  const runner = task.runs.at(-1)?.runner;
  const isTry = task.kind === 'try';
  const where = task.coded.inPlaceBecause
    ? t('place.because', { reason: worded(t, task.coded.inPlaceBecause) })
    : place && t(task.isolated && task.owner && !isTry ? 'place.shared' : `place.${place}`);
  const facts: [Key, ReactNode][] = [
    ['field.role', `${task.agent} · ${t(`access.${task.access}`)}`],
    ['field.runner', runner],
    ['field.model', task.model !== runner && task.model],
    ['field.place', where],
    ['field.change', fate && t(`fate.${fate}`)],
    ['field.branch', dotted(task.branch, task.commit?.slice(0, 8))],
    ['field.keptBoth', task.mergedByCode?.join('\n')],
    ['field.group', links(task.group ? [task.group] : [])],
    ['field.item', task.item],
    ['field.after', links(task.after)],
    [isTry ? 'field.tryAt' : 'field.owner', links(task.owner ? [task.owner] : [])],
    ['field.parts', links(task.progress ? [] : task.parts)],
    ['field.writes', task.writes?.join('\n')],
    ['settings.setup', task.setup],
    ...usage,
  ];
  return (
    <dl className="sy-facts">
      {facts
        .filter(([, value]) => value)
        .map(([key, value]) => (
          <div key={key}>
            <dt>{t(key)}</dt>
            <dd className="sy-text">{value}</dd>
          </div>
        ))}
    </dl>
  );
}

function Findings({ findings }: { findings: readonly Finding[] }): ReactNode {
  const { t } = useHost();
  if (findings.length === 0) return <p className="sy-dim">{t('detail.noFindings')}</p>;
  return [...findings.entries()].map(([index, { kind, location, issue, confidence }]) => (
    <div key={index} className="sy-finding">
      <p className="sy-text">
        <span className="sy-tag" data-tag={kind}>
          {t(`finding.${kind}`)}
        </span>{' '}
        <span className="sy-mono">{location}</span>{' '}
        <span className="sy-dim">{t(`confidence.${confidence}`)}</span>
      </p>
      <p className="sy-text">{issue}</p>
    </div>
  ));
}

function Checks({ task }: Pick<DetailProps, 'task'>): ReactNode {
  const { t } = useHost();
  return (
    <Section title={t('detail.check')}>
      {task.check && <pre className="sy-code">{task.check}</pre>}
      <Paths label={t('detail.projectChecks')} paths={task.projectChecks} />
      {[...task.checks.entries()].map(([index, check]) => (
        <details key={index} open={index === task.checks.length - 1 && !failingCheck(task)}>
          <summary>
            <span className="sy-status">
              <Icon name={check.passed ? 'done' : 'failed'} />
              {dotted(
                t(check.passed ? 'gates.check' : 'cause.check_failed'),
                checkEnding(t, check),
                roundText(t, task, check.round),
              )}
            </span>{' '}
            {check.command && <code className="sy-text sy-mono">{check.command}</code>}
          </summary>
          {check.output && <pre className="sy-code sy-bounded">{check.output}</pre>}
        </details>
      ))}
    </Section>
  );
}

export function TaskRecord({ parentId, task }: DetailProps): ReactNode {
  const { t } = useHost();
  const report = task.kind === 'deep_review' && task.verdict ? task.result : undefined;
  const activity = task.runs.flatMap((run) => run.activity ?? []);
  const isEarlier =
    task.status !== 'done' && task.attempts.slice(0, -1).some(({ isStanding }) => isStanding);
  const earlier = task.attempts.flatMap((attempt) => attempt.report ?? []);
  return (
    <>
      <ProofRecord task={task} />
      <Caught task={task} />
      <Aftermath task={task} />
      {task.result && !task.progress && (
        <Section
          title={t(isEarlier ? 'detail.earlierResult' : 'detail.result')}
          aside={<CopyButton text={task.result} />}
        >
          {report ? <Report markdown={report} /> : <Markdown text={task.result} />}
        </Section>
      )}
      {task.progress && (
        <Section title={t('group.tasks')} count={task.progress.size}>
          <Failures parentId={parentId} task={task} />
          <OtherMembers parentId={parentId} task={task} />
        </Section>
      )}
      {activity.length > 0 && (
        <Section title={t('detail.activity')}>
          <pre className="sy-code sy-bounded">{activity.toReversed().join('\n')}</pre>
        </Section>
      )}
      {earlier.length > 0 && (
        <details>
          <summary>{t('detail.earlierReports')}</summary>
          <Markdown text={earlier.join('\n\n---\n\n')} />
        </details>
      )}
      <Facts parentId={parentId} task={task} />
      <TaskTimeline parentId={parentId} task={task} />
      <Section title={t('detail.brief')}>
        <p className="sy-text sy-bounded">{task.prompt}</p>
      </Section>
      {task.access === 'write' &&
        (task.progress ? !task.needsApproval : task.runs.length + task.changed.length > 0) && (
          <Change parentId={parentId} task={task} />
        )}
      {Boolean(task.check || task.projectChecks?.length || task.checks.length) && (
        <Checks task={task} />
      )}
      {[...task.reviews.entries()].map(([index, { round, by, verdict, findings, unseen }]) => (
        <Section
          key={index}
          title={dotted(t('detail.review'), t(`verdict.${verdict}`), roundText(t, task, round))}
          aside={<TaskLink parentId={parentId} id={by} />}
        >
          <Findings findings={findings} />
          <Paths label={t('detail.unseen')} paths={unseen} />
        </Section>
      ))}
      {!report && task.findings && (
        <Section title={t('detail.findings')} count={task.findings.length}>
          <Findings findings={task.findings} />
        </Section>
      )}
    </>
  );
}
