import type { ReactNode } from 'react';
import { useHost } from '../context.tsx';
import { act } from '../feed.ts';
import { moment } from '../format.ts';
import { ErrorBanner } from '../parts/banner.tsx';
import { ConfirmButton, Switch } from '../parts/controls.tsx';
import { Section, useFirst } from '../parts/section.tsx';
import { useOperation, useReply } from '../requests.ts';
import type { BoardProps } from './board-props.ts';

interface EntryProps {
  readonly text: string;
  readonly onDelete: () => void;
  readonly children: ReactNode;
}

function Entry({ text, onDelete, children }: EntryProps): ReactNode {
  const { t } = useHost();
  return (
    <li className="sy-entry">
      <div>
        <p className="sy-text">{text}</p>
        <p className="sy-dim">{children}</p>
      </div>
      <ConfirmButton variant="ghost" question={t('confirm.delete')} onConfirm={onDelete}>
        {t('action.delete')}
      </ConfirmButton>
    </li>
  );
}

export function Notes({ parentId, view }: BoardProps): ReactNode {
  const { t, language } = useHost();
  const { run, error } = useOperation();
  const [notes, more] = useFirst(view.notes.toReversed(), 20);
  return (
    <Section title={t('notes.title')} count={view.notes.length}>
      <p className="sy-dim">{t('notes.hint')}</p>
      <ErrorBanner error={error} />
      <ul className="sy-list">
        {notes.map(({ id, at, from = 'Sisyphus', to, text, state }) => (
          <Entry
            key={id}
            text={text}
            onDelete={() => run(() => act({ parentId, action: 'deleteNote', id }))}
          >
            {from} → {to ?? t('notes.everyone')} · {moment(language, at)}{' '}
            {state && (
              <span className="sy-tag" data-tag={state}>
                {t(`mention.${state}`)}
              </span>
            )}
          </Entry>
        ))}
      </ul>
      {more}
    </Section>
  );
}

export function Lessons({
  parentId,
  revision,
}: {
  parentId: string;
  revision?: number;
}): ReactNode {
  const { t, language } = useHost();
  const { run, error } = useOperation();
  const { value, error: loadError } = useReply('lessons', { parentId }, revision);
  const [lessons, more] = useFirst(value?.lessons ?? [], 20);
  const toggle = value && (
    <Switch
      label={t('lessons.use')}
      isOn={value.enabled}
      onChange={(enabled) => run(() => act({ parentId, action: 'switchLessons', enabled }))}
    />
  );
  return (
    <Section title={t('lessons.title')} count={value?.lessons.length} aside={toggle}>
      <p className="sy-dim">{t(value?.enabled === false ? 'lessons.off' : 'lessons.hint')}</p>
      <ErrorBanner error={error ?? loadError} />
      <ul className="sy-list">
        {lessons.map(({ id, at, layer, text, times }) => (
          <Entry
            key={id}
            text={text}
            onDelete={() => run(() => act({ parentId, action: 'deleteLesson', id }))}
          >
            {t(`lessons.${layer}`)} · {moment(language, at)}
            {times > 1 && ` · ${t('lessons.times', { times })}`}
          </Entry>
        ))}
      </ul>
      {more}
    </Section>
  );
}
