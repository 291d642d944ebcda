/** What the ledger holds on one task. */

import type { ReactNode } from 'react';
import type { Finding } from '../../contract/records.ts';
import type { TaskDetail } from '../../contract/views.ts';
import { MEASURES } from '../../contract/vocabulary.ts';
import { measured } from '../../core/usage.ts';
import { useHost } from '../context.tsx';
import { amountOf, duration, moment } from '../format.ts';
import type { Key } from '../locales/en.ts';
import { Icon } from '../parts/icon.tsx';
import { Paths } from '../parts/paths.tsx';
import { Section } from '../parts/section.tsx';
import { fateOf, placeOf } from '../whereabouts.ts';
import { Change } from './change.tsx';
import { Failures, OtherMembers } from './members.tsx';
import { ProofRecord } from './proof.tsx';
import { Report } from './report.tsx';
import { TaskLink } from './task-list.tsx';
import { endingText, useNow } from './timeline.tsx';

interface Props {
  readonly parentId: string;
  readonly task: TaskDetail;
}

function Facts({ parentId, task }: Props): ReactNode {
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
    const amounts = limit ? [measured(task.spent, measure), limit] : used ? [used] : [];
    return [`measure.${measure}`, amounts.map((value) => amountOf(t, measure, value)).join(' / ')];
  });
  const [place, fate] = [placeOf(task), fateOf(task)];
  const isTry = task.kind === 'try';
  const where = task.inPlaceBecause
    ? t('place.fellBack', { reason: task.inPlaceBecause })
    : place && t(task.isolated && task.owner && !isTry ? 'place.shared' : `place.${place}`);
  const facts: [Key, ReactNode][] = [
    ['field.role', `${task.agent} · ${t(`access.${task.access}`)}`],
    ['field.model', task.model],
    ['field.place', where],
    ['field.change', fate && t(`fate.${fate}`)],
    ['field.group', links(task.group ? [task.group] : [])],
    ['field.item', task.item],
    ['field.after', links(task.after)],
    [isTry ? 'field.tryAt' : 'field.owner', links(task.owner ? [task.owner] : [])],
    ['field.parts', links(task.progress ? [] : task.parts)],
    ['field.writes', task.writes?.join('\n')],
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

function Checks({ task }: Pick<Props, 'task'>): ReactNode {
  const { t } = useHost();
  return (
    <Section title={t('detail.check')}>
      {task.check && <pre className="sy-code">{task.check}</pre>}
      <Paths label={t('detail.projectChecks')} paths={task.projectChecks} />
      {[...task.checks.entries()].map(([index, { command, passed, ending, output }]) => (
        <details key={index} open={index === task.checks.length - 1}>
          <summary>
            <span className="sy-status">
              <Icon name={passed ? 'done' : 'failed'} />
              {t(passed ? 'gates.check' : 'cause.check_failed')} · {ending}
            </span>{' '}
            {command && <code className="sy-text sy-mono">{command}</code>}
          </summary>
          {output && <pre className="sy-code sy-bounded">{output}</pre>}
        </details>
      ))}
    </Section>
  );
}

function Runs({ task }: Pick<Props, 'task'>): ReactNode {
  const { t, language } = useHost();
  const now = useNow(task.status === 'running');
  return (
    <Section title={t('detail.runs')} count={task.runs.length}>
      <ol>
        {[...task.runs.entries()].map(
          ([index, { startedAt, endedAt = now, ending, model, modelErrors }]) => (
            <li key={index} className="sy-text">
              {endingText(t, ending)}{' '}
              <span className="sy-dim">
                {[moment(language, startedAt), duration(t, (endedAt - startedAt) / 1000), model]
                  .filter(Boolean)
                  .join(' · ')}
              </span>
              {modelErrors && <p className="sy-bad">{modelErrors.join('\n')}</p>}
            </li>
          ),
        )}
      </ol>
    </Section>
  );
}

export function TaskRecord({ parentId, task }: Props): ReactNode {
  const { t } = useHost();
  const report = task.kind === 'deep_review' && task.verdict ? task.result : undefined;
  return (
    <>
      {report && <Report markdown={report} />}
      {task.progress && (
        <Section title={t('group.tasks')} count={task.progress.size}>
          <Failures parentId={parentId} task={task} />
          <OtherMembers parentId={parentId} task={task} />
        </Section>
      )}
      <ProofRecord task={task} />
      <Facts parentId={parentId} task={task} />
      {!report && !task.progress && task.result && (
        <Section title={t('detail.result')}>
          <p className="sy-text sy-bounded">{task.result}</p>
        </Section>
      )}
      <Section title={t('detail.brief')}>
        <p className="sy-text sy-bounded">{task.prompt}</p>
      </Section>
      {task.access === 'write' && (task.progress ? !task.needsApproval : task.runs.length > 0) && (
        <Change parentId={parentId} task={task} />
      )}
      {Boolean(task.check || task.projectChecks?.length || task.checks.length) && (
        <Checks task={task} />
      )}
      {[...task.reviews.entries()].map(([index, { by, verdict, findings, unseen }]) => (
        <Section
          key={index}
          title={`${t('detail.review')} · ${t(`verdict.${verdict}`)}`}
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
      {task.runs.length > 0 && <Runs task={task} />}
    </>
  );
}
