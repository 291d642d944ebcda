import { type ReactNode, useState } from 'react';
import { OUTCOMES } from '../../contract/vocabulary.ts';
import { useHost } from '../context.tsx';
import { ErrorBanner } from '../parts/banner.tsx';
import { Button } from '../parts/controls.tsx';
import { Section } from '../parts/section.tsx';
import { useReply } from '../requests.ts';
import type { BoardProps } from './board-props.ts';
import { TaskList } from './rows.tsx';

const PAGE_SIZE = 25;
const FILTERS = ['landed', ...OUTCOMES] as const;
type Filter = (typeof FILTERS)[number];

interface Query {
  readonly text: string;
  readonly outcome?: Filter;
  /** Where each page after the first begins. */
  readonly cursors: readonly number[];
}

export function History({
  parentId,
  view,
  startsWith,
}: BoardProps & { startsWith?: Filter }): ReactNode {
  const { t } = useHost();
  const [query, setQuery] = useState<Query>({ text: '', outcome: startsWith, cursors: [] });
  const { text, outcome, cursors } = query;
  // A search finds the tasks of groups, and reviewers and helpers, too.
  const isSearch = Boolean(text.trim());
  const { value, error } = useReply(
    'history',
    {
      parentId,
      text: text.trim(),
      limit: PAGE_SIZE,
      before: cursors.at(-1),
      ...(outcome === 'landed'
        ? { only: outcome }
        : { outcome, only: isSearch ? undefined : 'top' }),
    },
    // A search reads every report, so it is made again only when a task has ended or changed.
    [view.history[0]?.endedAt, view.history.length, view.summary],
  );
  const next = value?.next;
  const filters = (
    <div className="sy-row">
      <input
        className="sy-input"
        type="search"
        maxLength={200}
        aria-label={t('history.search')}
        placeholder={t('history.search')}
        value={text}
        onChange={(event) => setQuery({ outcome, text: event.target.value, cursors: [] })}
      />
      <select
        className="sy-input"
        aria-label={t('history.outcome')}
        value={outcome ?? ''}
        onChange={({ target }) =>
          setQuery({ text, outcome: FILTERS.find((name) => name === target.value), cursors: [] })
        }
      >
        <option value="">{t('history.any')}</option>
        {FILTERS.map((name) => (
          <option key={name} value={name}>
            {t(name === 'landed' ? 'fate.inTree' : `status.${name}`)}
          </option>
        ))}
      </select>
    </div>
  );
  return (
    <Section title={t('page.history')} aside={filters}>
      <ErrorBanner error={error} />
      {value?.tasks.length === 0 && (
        <p className="sy-dim">{t(text || outcome ? 'history.noMatch' : 'history.none')}</p>
      )}
      {value && <TaskList parentId={parentId} tasks={value.tasks} />}
      {(cursors.length > 0 || next !== undefined) && (
        <div className="sy-row">
          <Button
            repeats
            disabled={cursors.length === 0}
            onClick={() => setQuery({ ...query, cursors: cursors.slice(0, -1) })}
          >
            {t('history.newer')}
          </Button>
          <span className="sy-dim">{t('history.page', { page: cursors.length + 1 })}</span>
          <Button
            repeats
            disabled={next === undefined}
            onClick={() =>
              next && next !== cursors.at(-1) && setQuery({ ...query, cursors: [...cursors, next] })
            }
          >
            {t('history.older')}
          </Button>
        </div>
      )}
    </Section>
  );
}
