import { type ReactNode, useState } from 'react';
import type { ParentView } from '../../contract/rpc.ts';
import { MEASURES, type Measure } from '../../contract/vocabulary.ts';
import { measured, totalTokens, WARN_AT } from '../../core/usage.ts';
import { isTop, tasksOf } from '../board.ts';
import { useHost } from '../context.tsx';
import { act } from '../feed.ts';
import { amountOf, costOf, duration, tokens, tokensOf } from '../format.ts';
import { readingOf } from '../gauge.ts';
import { ErrorBanner } from '../parts/banner.tsx';
import { Button } from '../parts/controls.tsx';
import { Section, useFirst } from '../parts/section.tsx';
import { Table } from '../parts/table.tsx';
import { useOperation } from '../requests.ts';
import { numberOf } from '../settings/edits.ts';
import type { BoardProps } from './board-props.ts';

interface LimitProps {
  readonly parentId: string;
  readonly measure: Measure;
  readonly used: number;
  readonly limit: number;
}

/**
 * The form proposes a higher limit only while the current one is reached, so a second press cannot
 * raise it again.
 */
function LimitForm({ parentId, measure, used, limit }: LimitProps): ReactNode {
  const { t } = useHost();
  const [typed, setTyped] = useState<string>();
  const { run, isBusy, error } = useOperation();
  const text = typed ?? String(used >= limit ? Number((2 * used).toPrecision(2)) : limit);
  const wanted = numberOf(text);
  const isValid = typeof wanted === 'number' && wanted > 0 && wanted < Infinity;
  const send = async (): Promise<void> => {
    await act({ parentId, action: 'raiseBudget', budget: { [measure]: wanted } });
    setTyped(undefined);
  };
  return (
    <form
      className="sy-stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (isValid && wanted !== limit) void run(send);
      }}
    >
      <div className="sy-message">
        <input
          className="sy-input"
          inputMode="decimal"
          aria-label={t(`usage.new.${measure}`)}
          aria-invalid={!isValid}
          title={t(`usage.new.${measure}`)}
          value={text}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button type="submit" disabled={!isValid || wanted === limit || isBusy}>
          {t(isValid && wanted < limit ? 'action.lower' : 'action.raise')}
        </Button>
      </div>
      {!isValid && (
        <p className="sy-dim sy-bad" role="alert">
          {t('usage.invalid', { name: t(`usage.new.${measure}`) })}
        </p>
      )}
      <ErrorBanner error={error} />
    </form>
  );
}

export function Gauge({ parentId, view, measure }: BoardProps & { measure: Measure }): ReactNode {
  const { t } = useHost();
  const [used, limit] = [measured(view.usage, measure), view.budget[measure]];
  const unpriced = measure === 'cost' && view.usage.unpriced;
  const isPart = unpriced || (measure !== 'seconds' && view.usage.unmetered);
  const reading = limit ? readingOf(measure, used, limit) : undefined;
  const title = t(reading ? `unit.${measure}` : `measure.${measure}`);
  return (
    <section className="sy-gauge sy-stack" aria-label={title}>
      <span className="sy-dim">{title}</span>
      <p>
        <span className="sy-figure">
          {isPart
            ? (measure === 'cost' ? costOf : tokensOf)(t, view.usage)
            : (reading?.used ?? amountOf(t, measure, used))}
        </span>{' '}
        <span className="sy-dim">
          {reading ? t('usage.of', { ...reading }) : t('usage.unlimited')}
        </span>
      </p>
      {unpriced && <p className="sy-dim">{t('usage.unpriced', { count: tokens(unpriced) })}</p>}
      {limit && (
        <>
          <progress
            value={used}
            max={limit}
            aria-label={title}
            data-level={used >= limit ? 'spent' : used >= limit * WARN_AT ? 'high' : 'low'}
          />
          <LimitForm parentId={parentId} measure={measure} used={used} limit={limit} />
        </>
      )}
    </section>
  );
}

const COLUMNS = [
  'field.role',
  'field.model',
  'price.input',
  'price.cachedInput',
  'price.output',
  'measure.seconds',
  'measure.cost',
] as const;

export function Usage({ parentId, view }: BoardProps): ReactNode {
  const { t } = useHost();
  const figures = (usage: ParentView['usage']): string[] => [
    ...[usage.input, usage.cachedInput, usage.output].map((count) => tokensOf(t, usage, count)),
    duration(t, usage.seconds),
    costOf(t, usage),
  ];
  const tasks = tasksOf(view).filter((task) => isTop(task) && task.usage.seconds > 0);
  const [costliest, more] = useFirst(
    tasks.toSorted((a, b) => totalTokens(b.usage) - totalTokens(a.usage)),
    10,
  );
  const rows = view.usageRows
    .toSorted((a, b) => totalTokens(b.usage) - totalTokens(a.usage))
    .map(({ role, model, usage }) => [role, model || '–', ...figures(usage)]);
  return (
    <>
      <Section title={t('usage.title')}>
        <div className="sy-gauges">
          {MEASURES.map((measure) => (
            <Gauge key={measure} parentId={parentId} view={view} measure={measure} />
          ))}
        </div>
        <p className="sy-dim">{t('usage.hint')}</p>
      </Section>
      {rows.length > 0 && (
        <Section title={t('usage.byRole')}>
          <Table head={COLUMNS.map((key) => t(key))} rows={rows} numbersFrom={2} />{' '}
        </Section>
      )}
      {costliest.length > 0 && (
        <Section title={t('usage.byTask')}>
          <Table
            head={[t('field.task'), t('field.role'), ...COLUMNS.slice(2).map((key) => t(key))]}
            rows={costliest.map(({ id, agent, usage }) => [id, agent, ...figures(usage)])}
            numbersFrom={2}
          />
          {more}
        </Section>
      )}
    </>
  );
}
