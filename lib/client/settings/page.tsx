/** The Sisyphus page of the host's settings. */

import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { SettingsView } from '../../contract/rpc.ts';
import { call, Refused } from '../api.ts';
import { useHost } from '../context.tsx';
import { worded } from '../format.ts';
import { Banner, ErrorBanner } from '../parts/banner.tsx';
import { Button, ConfirmButton } from '../parts/controls.tsx';
import { useOperation, useReply } from '../requests.ts';
import { applyEdits, type Edit, valueAt, withWholePrices } from './edits.ts';
import type { Form } from './fields.tsx';
import { issuesText } from './issues.ts';
import { Sections } from './sections.tsx';
import { keepUnsaved, unsavedEdits } from './unsaved.ts';

interface Draft {
  readonly view: SettingsView;
  readonly edits: readonly Edit[];
  /** A React key: raising it remounts the inputs, which drops what was typed in them. */
  readonly edition: number;
  readonly isSaved?: boolean;
  /** How many of the edits the last save carried. */
  readonly sent?: number;
}

function Editor({ loaded }: { loaded: SettingsView }): ReactNode {
  const { t } = useHost();
  const catalogue = useReply('listModels', {});
  const [{ view, edits, edition, isSaved, sent }, setDraft] = useState<Draft>({
    view: loaded,
    edits: unsavedEdits(),
    edition: 0,
  });
  useEffect(() => keepUnsaved(edits), [edits]);
  const { run, isBusy, error } = useOperation();
  const element = useRef<HTMLFormElement>(null);
  useEffect(() => {
    if (error) element.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
  }, [error]);
  const edited = applyEdits(view.settings, edits);
  const form: Form = {
    models: catalogue.value?.models ?? [],
    own: (path) => valueAt(edited, path),
    usual: (path) => valueAt(view.defaults, path),
    isRefused: (path) =>
      error instanceof Refused &&
      error.fields.some((field) => `${field}.`.startsWith(`${path.join('.')}.`)) &&
      !edits.slice(sent).some(([changed]) => changed.join('.') === path.join('.')),
    edit: (...more) =>
      setDraft((draft) => ({ ...draft, edits: [...draft.edits, ...more], isSaved: false })),
  };
  const reset = (next: SettingsView, isSaved: boolean): void => {
    // The user may have left the page while a save was under way, and then no effect runs.
    keepUnsaved([]);
    setDraft({ view: next, edits: [], edition: edition + 1, isSaved });
  };
  const store = async (settings: unknown): Promise<void> =>
    reset(await call('saveSettings', { settings }), true);
  const save = async (): Promise<void> => {
    setDraft((draft) => ({ ...draft, sent: edits.length }));
    // Read afresh, so that what another tab or an editor changed meanwhile is kept.
    const { settings, defaults } = await call('loadSettings', {});
    await store(withWholePrices(applyEdits(settings, edits), defaults.prices));
  };
  const problems = view.codedProblems.map((problem) => worded(t, problem));
  const issues = error instanceof Refused ? error.issues : [];
  return (
    <form
      ref={element}
      className="sy-form"
      onSubmit={(event) => {
        event.preventDefault();
        if (edits.length > 0) void run(save);
      }}
    >
      {[...problems, ...(catalogue.value?.failures ?? [])].map((problem) => (
        <Banner key={problem} tone="warning">
          {problem}
        </Banner>
      ))}
      {!view.sound && <Banner tone="info">{t('settings.unsound')}</Banner>}
      <ErrorBanner error={catalogue.error} />
      <Sections key={edition} form={form} view={view} />
      <footer className="sy-save sy-stack">
        {issues.length > 0 ? (
          <Banner tone="failed">{issuesText(t, issues)}</Banner>
        ) : (
          <ErrorBanner error={error} />
        )}
        <div className="sy-row">
          <ConfirmButton
            variant="ghost"
            question={t('confirm.restore')}
            onConfirm={() => run(() => store({}))}
          >
            {t('settings.restore')}
          </ConfirmButton>
          <span className="sy-dim sy-save-state" role="status">
            {isSaved ? t('settings.saved') : edits.length > 0 && t('settings.unsaved')}
          </span>
          <Button disabled={edits.length === 0} onClick={() => run(() => reset(view, false))}>
            {t('settings.discard')}
          </Button>
          <Button type="submit" variant="primary" disabled={edits.length === 0 || isBusy}>
            {t('settings.save')}
          </Button>
        </div>
      </footer>
    </form>
  );
}

export function SettingsPage(): ReactNode {
  const { t } = useHost();
  const { value, error } = useReply('loadSettings', {});
  return (
    <section className="sy sy-settings" aria-label="Sisyphus">
      <header className="sy-stack">
        <h2>Sisyphus</h2>
        <p className="sy-dim">{t('settings.intro')}</p>
      </header>
      <ErrorBanner error={error} />
      {value && <Editor loaded={value} />}
    </section>
  );
}
