/** The rules of one project, which are kept in its own file. */

import { type ReactNode, useEffect, useState, useSyncExternalStore } from 'react';
import type { ProjectView } from '../../contract/rpc.ts';
import { call } from '../api.ts';
import { useHost } from '../context.tsx';
import { useShownWorkspace } from '../on-screen.ts';
import { ErrorBanner } from '../parts/banner.tsx';
import { Button } from '../parts/controls.tsx';
import { Section } from '../parts/section.tsx';
import { useOperation, useReply } from '../requests.ts';
import { applyEdits, clashIn, rebased, valueAt } from './edits.ts';
import { ChecksInput, CommandInput, Field, type Form, isEmptyList, LinesInput } from './fields.tsx';
import { keepUnsaved, unsavedEdits, useUnsavedProjects } from './unsaved.ts';

/** The folders of the host's sessions, the latest first. */
function useWorkspaces(): string[] {
  const { list } = useHost().ctx.sessions;
  const { byId } = useSyncExternalStore(
    (listener) => list.subscribe(listener),
    () => list.getSnapshot(),
  );
  const sessions = Object.values(byId).flatMap((entry) =>
    entry?.cwd && !entry.origin ? entry : [],
  );
  return [
    ...new Set(
      sessions
        .sort((a, b) => (b.updatedAt ?? 0) - (a.updatedAt ?? 0))
        .flatMap(({ cwd }) => cwd ?? []),
    ),
  ];
}

function Rules({ workspace, loaded }: { workspace: string; loaded: ProjectView }): ReactNode {
  const { t } = useHost();
  const [view, setView] = useState(loaded);
  const [edits, setEdits] = useState(() => rebased(loaded.settings, unsavedEdits(workspace)));
  useEffect(() => keepUnsaved(workspace, edits), [workspace, edits]);
  // A React key: raising it makes the inputs show what the file holds.
  const [edition, setEdition] = useState(0);
  const [isWritten, setIsWritten] = useState(false);
  const { run, isBusy, error } = useOperation();
  const form: Form = {
    models: [],
    own: (path) => valueAt(applyEdits(view.settings, edits), path),
    usual: () => undefined,
    isRefused: () => false,
    edit: (...more) => setEdits(rebased(view.settings, [...edits, ...more])),
  };
  const settle = (next: ProjectView, isWritten: boolean): void => {
    // The user may have left the page meanwhile, and then no effect runs.
    keepUnsaved(workspace, []);
    setEdits([]);
    setView(next);
    setEdition(edition + 1);
    setIsWritten(isWritten);
  };
  const save = async (): Promise<void> => {
    const { settings: now } = await call('loadProject', { workspace });
    const name = clashIn(now, edits);
    if (name) throw new Error(t('settings.clash', { name }));
    const settings = applyEdits(now, rebased(now, edits));
    settle(await call('saveProject', { workspace, settings }), true);
  };
  const discard = async (): Promise<void> =>
    settle(await call('loadProject', { workspace }), false);
  const hasEdits = edits.length > 0;
  const found =
    view.found.length > 0
      ? t('project.found', { commands: view.found.join('; ') })
      : t('project.noneFound');
  const isOff = isEmptyList(form.own(['checks']));
  return (
    <>
      <p className="sy-dim sy-text">{t('project.hint', { path: view.path })}</p>
      {/* Disabled while it is written, since what is typed meanwhile would be dropped. */}
      <fieldset key={edition} disabled={isBusy}>
        <Field label={t('project.checks')} hint={isOff ? t('project.off') : found}>
          <ChecksInput form={form} label={t('project.checks')} />
        </Field>
        <Field label={t('project.protected')} hint={t('settings.protectedHint')}>
          <LinesInput form={form} path={['protected']} label={t('project.protected')} />
        </Field>
        <Field label={t('project.setup')} hint={t('settings.setupHint')}>
          <CommandInput form={form} path={['setup']} label={t('project.setup')} />
        </Field>
      </fieldset>
      <ErrorBanner error={error} />
      <div className="sy-row">
        <Button disabled={!hasEdits || isBusy} onClick={() => run(save)}>
          {t('project.save')}
        </Button>
        {hasEdits && <Button onClick={() => run(discard)}>{t('project.discard')}</Button>}
        {(hasEdits || isWritten) && (
          <span className="sy-dim" role="status">
            {t(hasEdits ? 'project.unsaved' : 'project.saved')}
          </span>
        )}
      </div>
    </>
  );
}

function Project({ workspace }: { workspace: string }): ReactNode {
  const { value, error } = useReply('loadProject', { workspace });
  const { t } = useHost();
  const hasEdits = useUnsavedProjects().includes(workspace);
  if (value) return <Rules workspace={workspace} loaded={value} />;
  return (
    <>
      <ErrorBanner error={error} />
      {Boolean(error) && hasEdits && (
        <Button onClick={() => keepUnsaved(workspace, [])}>{t('project.discard')}</Button>
      )}
    </>
  );
}

export function ProjectSettings(): ReactNode {
  const { t } = useHost();
  const shown = useShownWorkspace();
  // One with unwritten edits stays within reach after its last session has gone.
  const workspaces = [...new Set([...useWorkspaces(), ...useUnsavedProjects()])];
  // Chosen once, since activity in another session must not switch the project being edited.
  const [chosen, setChosen] = useState(shown ?? workspaces[0]);
  const workspace = chosen ?? shown ?? workspaces[0];
  if (!workspace) return null;
  const choice = (
    <select
      className="sy-input"
      aria-label={t('project.choose')}
      value={workspace}
      onChange={({ target }) => setChosen(target.value)}
    >
      {[...new Set([...workspaces, workspace])].map((each) => (
        <option key={each}>{each}</option>
      ))}
    </select>
  );
  return (
    <Section title={t('project.title')} aside={choice}>
      <Project key={workspace} workspace={workspace} />
    </Section>
  );
}
