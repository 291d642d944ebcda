/** Edits a task that has not started. */

import { type ReactNode, useEffect, useRef, useState } from 'react';
import { useHost } from '../context.tsx';
import { useDraft } from '../drafts.ts';
import { act } from '../feed.ts';
import { ErrorBanner } from '../parts/banner.tsx';
import { Button } from '../parts/controls.tsx';
import { onEscape } from '../parts/escape.ts';
import { useOperation } from '../requests.ts';
import { EDITABLE, editOf, type Typed, typedOf } from '../task-edit.ts';
import type { DetailProps } from './board-props.ts';

const LABELS = {
  agent: 'field.role',
  prompt: 'detail.brief',
  check: 'detail.check',
  writes: 'edit.writes',
} as const;

export const editKey = (parentId: string, id: string): string => `${parentId} edit ${id}`;

function EditForm({ parentId, task, onClose }: DetailProps & { onClose: () => void }): ReactNode {
  const { t } = useHost();
  const [draft, setDraft] = useDraft(editKey(parentId, task.id));
  const { run, isBusy, error } = useOperation();
  const typed: Partial<Typed> = JSON.parse(draft || '{}');
  const [values, edit] = [{ ...typedOf(task), ...typed }, editOf(task, typed)];
  const type = (next: Partial<Typed>): void =>
    setDraft(Object.keys(next).length > 0 ? JSON.stringify(next) : '');
  const close = (): void => {
    type({});
    onClose();
  };
  return (
    <form
      className="sy-stack sy-edit"
      aria-label={t('edit.title', { id: task.id })}
      onSubmit={(event) => {
        event.preventDefault();
        if (Object.keys(edit).length === 0) close();
        else void run(() => act({ parentId, action: 'edit', id: task.id, task: edit }).then(close));
      }}
      onKeyDown={onEscape(close)}
    >
      {EDITABLE.map((key) => (
        <div key={key} className="sy-stack">
          <span className="sy-dim">{t(LABELS[key])}</span>
          <textarea
            className={key === 'prompt' ? 'sy-input' : 'sy-input sy-mono'}
            name={key}
            rows={1}
            spellCheck={key === 'prompt'}
            aria-label={t(LABELS[key])}
            value={values[key]}
            onChange={({ target }) => type({ ...typed, [key]: target.value })}
          />
        </div>
      ))}
      <ErrorBanner error={error} />
      <div className="sy-row">
        <Button type="submit" variant="primary" disabled={isBusy}>
          {t('settings.save')}
        </Button>
        <Button onClick={close}>{t('settings.discard')}</Button>
      </div>
    </form>
  );
}

/** The Edit button, and the form that takes its place. The focus follows the user's clicks. */
export function Edit({ parentId, task }: DetailProps): ReactNode {
  const { t } = useHost();
  const [draft] = useDraft(editKey(parentId, task.id));
  const [state, setState] = useState<'idle' | 'open' | 'closed'>('idle');
  const box = useRef<HTMLDivElement>(null);
  useEffect(() => {
    if (state === 'idle') return;
    box.current?.querySelector<HTMLElement>(state === 'open' ? '[name=prompt]' : 'button')?.focus();
  }, [state]);
  return (
    <div ref={box} className="sy-editor">
      {state === 'open' || draft ? (
        <EditForm parentId={parentId} task={task} onClose={() => setState('closed')} />
      ) : (
        <Button onClick={() => setState('open')}>{t('action.edit')}</Button>
      )}
    </div>
  );
}
