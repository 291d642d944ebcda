/** The Sisyphus page of the host's settings. */

import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { SettingsView } from '../../contract/rpc.ts';
import { call, Refused } from '../api.ts';
import { useHost } from '../context.tsx';
import { worded } from '../format.ts';
import { Banner, ErrorBanner } from '../parts/banner.tsx';
import { Button, ConfirmButton } from '../parts/controls.tsx';
import { useOperation, useReply } from '../requests.ts';
import {
  applyEdits,
  clashIn,
  type Edit,
  rebased,
  valueAt,
  withoutFields,
  withWholePrices,
} from './edits.ts';
import type { Form } from './fields.tsx';
import { issuesText } from './issues.ts';
import { ProjectSettings } from './project.tsx';
import { Sections } from './sections.tsx';
import { keepUnsaved, OWN, unsavedEdits, useUnsavedProjects } from './unsaved.ts';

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
    edits: rebased(loaded.settings, unsavedEdits(OWN)),
    edition: 0,
  });
  useEffect(() => keepUnsaved(OWN, edits), [edits]);
  const unwritten = useUnsavedProjects();
  const { run, isBusy, error } = useOperation();
  const element = useRef<HTMLFormElement>(null);
  useEffect(() => {
    if (error) element.current?.querySelector<HTMLElement>('[aria-invalid=true]')?.focus();
  }, [error]);
  const edited = applyEdits(view.settings, edits);
  const listPrices = Object.fromEntries(
    (catalogue.value?.models ?? []).flatMap(({ model, price }) => (price ? [[model, price]] : [])),
  );
  const form: Form = {
    models: catalogue.value?.models ?? [],
    own: (path) => valueAt(edited, path),
    usual: (path) =>
      valueAt({ ...view.defaults, prices: { ...listPrices, ...view.defaults.prices } }, path),
    isRefused: (path) =>
      error instanceof Refused &&
      error.fields.some((field) => `${field}.`.startsWith(`${path.join('.')}.`)) &&
      !edits.slice(sent).some(([changed]) => changed.join('.') === path.join('.')),
    edit: (...more) =>
      setDraft((draft) => ({ ...draft, edits: [...draft.edits, ...more], isSaved: false })),
  };
  /** The first `count` edits are dealt with. What was typed since stays, and so do the inputs that hold it. */
  const settle = (next: SettingsView, count: number, isSaved: boolean): void => {
    const later = unsavedEdits(OWN).slice(count);
    // The user may have left the page while a save was under way, and then no effect runs.
    keepUnsaved(OWN, later);
    const isClean = later.length === 0;
    setDraft({
      view: next,
      edits: later,
      edition: edition + Number(isClean),
      isSaved: isSaved && isClean,
    });
  };
  const store = async (change: (current: SettingsView) => unknown): Promise<void> => {
    setDraft((draft) => ({ ...draft, sent: edits.length }));
    // Read afresh, so that what another tab or an editor changed meanwhile is kept.
    const settings = change(await call('loadSettings', {}));
    settle(await call('saveSettings', { settings }), edits.length, true);
  };
  const save = (): Promise<void> =>
    store((current) => {
      const { settings, defaults } = current;
      const name = clashIn(settings, edits);
      if (name) {
        // Discard then shows what the file holds.
        setDraft((draft) => ({ ...draft, view: current }));
        throw new Error(t('settings.clash', { name }));
      }
      const prices = { ...listPrices, ...defaults.prices };
      return withWholePrices(applyEdits(settings, rebased(settings, edits)), prices);
    });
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
        {unwritten.length > 0 && (
          <Banner tone="warning">
            {t('project.unwritten', { projects: unwritten.join(', ') })}
          </Banner>
        )}
        <div className="sy-row">
          <ConfirmButton
            variant="ghost"
            question={t('confirm.restore')}
            onConfirm={() => run(() => store(({ settings }) => withoutFields(settings)))}
          >
            {t('settings.restore')}
          </ConfirmButton>
          <span className="sy-dim sy-save-state" role="status">
            {edits.length + unwritten.length > 0
              ? t('settings.unsaved')
              : isSaved && t('settings.saved')}
          </span>
          <Button
            disabled={edits.length === 0}
            onClick={() => run(() => settle(view, edits.length, false))}
          >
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
      <ProjectSettings />
      {value && <Editor loaded={value} />}
    </section>
  );
}
