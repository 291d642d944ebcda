/** A role's model, effort and fallbacks, from the host's catalogue. */

import type { ReactNode } from 'react';
import type { Binding } from '../../contract/settings.ts';
import type { CatalogueEntry } from '../../contract/views.ts';
import { useHost } from '../context.tsx';
import { Icon } from '../parts/icon.tsx';
import type { Path } from './edits.ts';
import type { Form } from './fields.tsx';

interface Choice {
  readonly provider?: string;
  readonly model?: string;
}

const isChosen = (entry: CatalogueEntry, { provider, model }: Choice): boolean =>
  entry.model === model && (provider ?? entry.provider) === entry.provider;

interface SelectProps {
  readonly models: readonly CatalogueEntry[];
  readonly label: string;
  readonly blank: string;
  readonly value?: Choice;
  readonly onChange: (entry: CatalogueEntry | undefined) => void;
}

export function ModelSelect({
  models,
  label,
  blank,
  value = {},
  onChange,
}: SelectProps): ReactNode {
  const index = models.findIndex((entry) => isChosen(entry, value));
  return (
    <select
      className="sy-input"
      aria-label={label}
      value={value.model ? index : 'blank'}
      onChange={({ target }) => onChange(models[Number(target.value)])}
    >
      <option value="blank">{blank}</option>
      {value.model && index < 0 && <option value={index}>{value.model}</option>}
      {[...Map.groupBy(models, ({ provider }) => provider)].map(([provider, entries]) => (
        <optgroup key={provider} label={provider}>
          {entries.map((entry) => (
            <option key={entry.model} value={models.indexOf(entry)}>
              {entry.model}
            </option>
          ))}
        </optgroup>
      ))}
    </select>
  );
}

interface Props {
  readonly form: Form;
  readonly path: Path;
  readonly name: string;
  /** Says what runs when neither the user nor the patch row names a model. */
  readonly blank: string;
  /** What the role's own file names. The patch row and the user's settings override it. */
  readonly fromFile?: Binding;
}

export function BindingInput({ form, path, name, blank, fromFile }: Props): ReactNode {
  const { t } = useHost();
  const own: Binding = form.own(path) ?? {};
  const usual: Binding = { ...fromFile, ...(form.usual(path) ?? {}) };
  const set = (changes: Binding): void =>
    form.edit(...Object.entries(changes).map(([key, value]) => [[...path, key], value] as const));
  const chosen = form.models.find((entry) => isChosen(entry, own.model ? own : usual));
  const efforts = new Set((chosen ? [chosen] : form.models).flatMap((entry) => entry.efforts));
  if (own.reasoningEffort) efforts.add(own.reasoningEffort);
  const fallbacks = own.fallbacks ?? usual.fallbacks ?? [];
  const setFallbacks = (list: typeof fallbacks): void =>
    set({ fallbacks: list.length > 0 || usual.fallbacks ? list : undefined });
  // The host's catalogue says nothing of an outside agent's models.
  const runners = own.runner ?? usual.runner;
  if (runners?.some((each) => each !== 'host'))
    return (
      <p className="sy-text">
        {[`${t('field.runner')}: ${runners.join(', ')}`, own.model ?? usual.model]
          .filter(Boolean)
          .join(' · ')}
      </p>
    );
  return (
    <div className="sy-binding">
      <ModelSelect
        models={form.models}
        label={`${name}: ${t('field.model')}`}
        blank={usual.model ? t('settings.default', { value: usual.model }) : blank}
        value={own}
        onChange={(entry) =>
          set({
            provider: entry?.provider,
            model: entry?.model,
            reasoningEffort: entry?.efforts.find((effort) => effort === own.reasoningEffort),
          })
        }
      />
      <select
        className="sy-input"
        aria-label={`${name}: ${t('settings.effort')}`}
        value={own.reasoningEffort ?? ''}
        onChange={({ target }) => set({ reasoningEffort: target.value || undefined })}
      >
        <option value="">
          {usual.reasoningEffort
            ? t('settings.default', { value: usual.reasoningEffort })
            : t('settings.usualEffort')}
        </option>
        {[...efforts].map((effort) => (
          <option key={effort}>{effort}</option>
        ))}
      </select>
      <ModelSelect
        models={form.models.filter(
          (entry) => entry !== chosen && !fallbacks.some((other) => isChosen(entry, other)),
        )}
        label={`${name}: ${t('settings.addFallback')}`}
        blank={t('settings.addFallback')}
        onChange={(entry) =>
          entry && setFallbacks([...fallbacks, { provider: entry.provider, model: entry.model }])
        }
      />
      {fallbacks.length > 0 && (
        <div className="sy-row sy-fallbacks">
          <span className="sy-dim">{t('settings.fallbacks')}</span>
          {[...fallbacks.entries()].map(([index, { model }]) => (
            <button
              key={index}
              type="button"
              className="sy-tag"
              aria-label={`${name}: ${t('settings.remove', { name: model })}`}
              onClick={() => setFallbacks(fallbacks.toSpliced(index, 1))}
            >
              {model}
              <Icon name="close" />
            </button>
          ))}
        </div>
      )}
    </div>
  );
}
