import { type ReactNode, useState } from 'react';
import { MEASURES, type Measure } from '../../contract/vocabulary.ts';
import { measured, totalTokens, WARN_AT } from '../../core/usage.ts';
import { useHost } from '../context.tsx';
import { act } from '../feed.ts';
import { amountOf, costOf, duration, tokens } from '../format.ts';
import { ErrorBanner } from '../parts/banner.tsx';
import { Button } from '../parts/controls.tsx';
import { Section } from '../parts/section.tsx';
import { Table } from '../parts/table.tsx';
import { useOperation } from '../requests.ts';
import type { BoardProps } from './panel.tsx';

function Raise({
  parentId,
  measure,
  suggested,
}: {
  parentId: string;
  measure: Measure;
  suggested: number;
}): ReactNode {
  const { t } = useHost();
  const [typed, setTyped] = useState<string>();
  const { run, error } = useOperation();
  const limit = typed ?? String(suggested);
  return (
    <form
      className="sy-stack"
      onSubmit={(event) => {
        event.preventDefault();
        const budget = { [measure]: Number(limit) };
        void run(() =>
          act({ parentId, action: 'raiseBudget', budget }).then(() => setTyped(undefined)),
        );
      }}
    >
      <div className="sy-message">
        <input
          className="sy-input"
          type="number"
          step="any"
          required
          aria-label={t(`usage.new.${measure}`)}
          title={t(`usage.new.${measure}`)}
          value={limit}
          onChange={(event) => setTyped(event.target.value)}
        />
        <Button type="submit">{t('action.raise')}</Button>
      </div>
      <ErrorBanner error={error} />
    </form>
  );
}

function Gauge({ parentId, view, measure }: BoardProps & { measure: Measure }): ReactNode {
  const { t } = useHost();
  const [used, limit] = [measured(view.usage, measure), view.budget[measure]];
  const unpriced = measure === 'cost' && view.usage.unpriced;
  return (
    <section className="sy-gauge sy-stack" aria-label={t(`measure.${measure}`)}>
      <span className="sy-dim">{t(`measure.${measure}`)}</span>
      <p>
        <span className="sy-figure">
          {unpriced ? costOf(t, view.usage) : amountOf(t, measure, used)}
        </span>{' '}
        <span className="sy-dim">
          {limit
            ? t('usage.of', {
                limit: amountOf(t, measure, limit),
                percent: Math.floor((100 * used) / limit),
              })
            : t('usage.unlimited')}
        </span>
      </p>
      {unpriced && <p className="sy-dim">{t('usage.unpriced', { count: tokens(unpriced) })}</p>}
      {limit && (
        <>
          <progress
            value={used}
            max={limit}
            aria-label={t(`measure.${measure}`)}
            data-level={used >= limit ? 'spent' : used >= limit * WARN_AT ? 'high' : 'low'}
          />
          <Raise
            parentId={parentId}
            measure={measure}
            suggested={Number((2 * Math.max(limit, used)).toPrecision(2))}
          />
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
  const rows = view.usageRows
    .toSorted((a, b) => totalTokens(b.usage) - totalTokens(a.usage))
    .map(({ role, model, usage }) => [
      role,
      model || '–',
      ...[usage.input, usage.cachedInput, usage.output].map(tokens),
      duration(t, usage.seconds),
      costOf(t, usage),
    ]);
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
          <Table head={COLUMNS.map((key) => t(key))} rows={rows} numbersFrom={2} />
        </Section>
      )}
    </>
  );
}
