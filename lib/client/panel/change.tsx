/** What a writer changed, whether or not it has landed. */

import { type ReactNode, useMemo, useState } from 'react';
import type { TaskDetail } from '../../contract/views.ts';
import { Refused } from '../api.ts';
import { isOpen } from '../board.ts';
import { useHost } from '../context.tsx';
import { act } from '../feed.ts';
import { errorText } from '../format.ts';
import { messageKind } from '../message-kind.ts';
import { Banner, ErrorBanner } from '../parts/banner.tsx';
import { Button } from '../parts/controls.tsx';
import { Section, useFirst } from '../parts/section.tsx';
import { useReply } from '../requests.ts';
import type { DetailProps } from './board-props.ts';
import type { Remarks } from './patch.tsx';
import { Patch } from './patch.tsx';

function Files({ changed, strayed }: Pick<TaskDetail, 'changed' | 'strayed'>): ReactNode {
  const { t } = useHost();
  const all = [...new Set([...strayed, ...changed])];
  const [paths, more] = useFirst(all, 20);
  if (all.length === 0) return null;
  return (
    <Section title={t('detail.changed')} count={all.length}>
      <ul>
        {paths.map((path) => (
          <li key={path} className="sy-text">
            <span className="sy-mono">{path}</span>{' '}
            {strayed.includes(path) && (
              <span className="sy-tag" data-tag="strayed">
                {t('detail.strayed')}
              </span>
            )}
          </li>
        ))}
      </ul>
      {more}
    </Section>
  );
}

export function Change({ parentId, task }: DetailProps): ReactNode {
  const { t } = useHost();
  const [refreshes, setRefreshes] = useState(0);
  // The diff of a running task costs a snapshot of its files, so it is not asked for at every poll.
  const revision = [task.status, task.stage, task.runs.length, task.changed.length, refreshes];
  const { value: diff, error } = useReply('diff', { parentId, id: task.id }, revision.join());
  const refresh = isOpen(task) && (
    <Button variant="ghost" onClick={() => setRefreshes(refreshes + 1)}>
      {t('action.refresh')}
    </Button>
  );
  const [{ id, mutants }, kind, folder] = [task, messageKind(task), diff?.folder];
  const survived = JSON.stringify(mutants?.survived ?? []);
  // The task is read anew at every change of its session, and a long diff must not be drawn as often.
  const remarks = useMemo(
    (): Remarks => ({
      folder,
      unpinned: mutants?.survived ?? [],
      comment:
        kind && kind !== 'retryFailures'
          ? {
              draftKey: `${parentId} line ${id}`,
              submit: t(`action.${kind}`),
              send: (place, text) =>
                act({ parentId, action: 'continue', id, prompt: `On ${place}: ${text}` }),
            }
          : undefined,
    }),
    [parentId, id, kind, folder, survived, t],
  );
  const needsList = Boolean(error) || diff?.isCutShort || task.strayed.length > 0;
  return (
    <>
      {needsList && <Files changed={diff?.files ?? task.changed} strayed={task.strayed} />}
      <Section title={t('diff.title')} count={diff?.files.length} aside={refresh}>
        {/* Outside git every diff is refused, which is no cause for alarm. */}
        {error instanceof Refused ? (
          <p className="sy-dim sy-text">{errorText(t, error)}</p>
        ) : (
          <ErrorBanner error={error} />
        )}
        {!diff && !error && <p className="sy-dim">{t('diff.loading')}</p>}
        {diff?.files.length === 0 && <p className="sy-dim">{t('diff.none')}</p>}
        {diff?.isCutShort && <Banner tone="info">{t('diff.cutShort')}</Banner>}
        {diff && <Patch patch={diff.patch} remarks={remarks} />}
      </Section>
    </>
  );
}
