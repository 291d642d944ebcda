import { type ReactNode, useState } from 'react';
import type { HistoryPage } from '../../contract/views.ts';
import { OUTCOMES, type Outcome } from '../../contract/vocabulary.ts';
import { call } from '../api.ts';
import { tasksOf } from '../board.ts';
import { useHost } from '../context.tsx';
import { folded } from '../groups.ts';
import { foldedPage } from '../history-pages.ts';
import { ErrorBanner } from '../parts/banner.tsx';
import { Button } from '../parts/controls.tsx';
import { Section } from '../parts/section.tsx';
import { useAnswer } from '../requests.ts';
import type { BoardProps } from './panel.tsx';
import { TaskList } from './rows.tsx';

const PAGE_SIZE = 25;

interface Query {
  readonly text: string;
  readonly outcome?: Outcome;
  /** Where each page after the first begins. */
  readonly cursors: readonly number[];
}

export function History({ parentId, view }: BoardProps): ReactNode {
  const { t } = useHost();
  const [query, setQuery] = useState<Query>({ text: '', cursors: [] });
  const { text, outcome, cursors } = query;
  const filter = { parentId, text: text.trim(), outcome };
  const read = (page: { limit: number; before?: number }): Promise<HistoryPage> =>
    call('history', { ...filter, ...page });
  // A search finds the tasks of groups too.
  const isFolded = !filter.text && !outcome;
  // Reading past a large group is slow, so it is not done again for each of its tasks that ends.
  const revision = isFolded
    ? folded(tasksOf(view)).map(({ id, endedAt, status, proof, progress }) => [
        id,
        endedAt && [endedAt, status, proof, progress],
      ])
    : view.updatedAt;
  const before = cursors.at(-1);
  const { value, error } = useAnswer(
    () => (isFolded ? foldedPage(read, PAGE_SIZE, before) : read({ limit: PAGE_SIZE, before })),
    JSON.stringify([filter, before, revision]),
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
          setQuery({ text, outcome: OUTCOMES.find((name) => name === target.value), cursors: [] })
        }
      >
        <option value="">{t('history.any')}</option>
        {OUTCOMES.map((name) => (
          <option key={name} value={name}>
            {t(`status.${name}`)}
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
