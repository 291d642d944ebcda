import { type ReactNode, useRef, useState } from 'react';
import type { CatalogueEntry } from '../../contract/views.ts';
import { useHost } from '../context.tsx';
import { Switch } from '../parts/controls.tsx';
import {
  commandLines,
  commandsOf,
  type Edit,
  numberOf,
  type Path,
  pathLines,
  pathsOf,
} from './edits.ts';

export interface Form {
  readonly models: readonly CatalogueEntry[];
  /** The user's value, with unsaved edits. */
  own(path: Path): unknown;
  /** What applies when the field is clear. */
  usual(path: Path): unknown;
  /** Whether the last save was refused for this field, which has not been edited since. */
  isRefused(path: Path): boolean;
  edit(...edits: Edit[]): void;
}

interface Props {
  readonly form: Form;
  readonly path: Path;
  readonly label: string;
}

export function NumberInput({
  form,
  path,
  label,
  blank = '',
}: Props & { blank?: string }): ReactNode {
  const [typed, setTyped] = useState(String(form.own(path) ?? ''));
  const isPrice = path[0] === 'prices';
  return (
    <input
      className="sy-input"
      inputMode="decimal"
      aria-label={label}
      aria-invalid={typeof numberOf(typed, isPrice) === 'string' || form.isRefused(path)}
      placeholder={String(form.usual(path) ?? blank)}
      value={typed}
      onChange={({ target }) => {
        setTyped(target.value);
        form.edit([path, numberOf(target.value, isPrice)]);
      }}
    />
  );
}

export function CommandInput({ form, path, label }: Props): ReactNode {
  const [typed, setTyped] = useState(String(form.own(path) ?? ''));
  return (
    <textarea
      className="sy-input sy-mono"
      rows={1}
      spellCheck={false}
      aria-label={label}
      aria-invalid={form.isRefused(path)}
      placeholder={String(form.usual(path) ?? '')}
      value={typed}
      onChange={({ target }) => {
        setTyped(target.value);
        form.edit([path, target.value.trim() || undefined, { was: form.own(path) }]);
      }}
    />
  );
}

export const isEmptyList = (value: unknown): boolean => Array.isArray(value) && value.length === 0;

export function LinesInput({ form, path, label }: Props): ReactNode {
  const arePaths = ['tests', 'reports', 'protected'].includes(path.join());
  const text = (value: unknown): string =>
    !Array.isArray(value) ? '' : arePaths ? pathLines(value) : commandLines(value);
  // A saved list replaces the default list, so the text starts with the default's entries.
  const [typed, setTyped] = useState(text(form.own(path) ?? form.usual(path)));
  const was = form.own(path);
  // An empty list switches the default off, and no list leaves it on. A cleared field means what it last did.
  const blank = useRef<unknown>(undefined);
  if (!text(was)) blank.current = was;
  return (
    <textarea
      className="sy-input sy-mono"
      rows={3}
      spellCheck={false}
      aria-label={label}
      aria-invalid={form.isRefused(path)}
      placeholder={isEmptyList(was) ? '' : text(form.usual(path))}
      value={typed}
      onChange={({ target }) => {
        setTyped(target.value);
        form.edit([
          path,
          (arePaths ? pathsOf : commandsOf)(target.value) ?? blank.current,
          { was },
        ]);
      }}
    />
  );
}

/** With a switch that tells `checks: []` from no setting, since both leave the field empty. */
export function ChecksInput({ form, label }: Omit<Props, 'path'>): ReactNode {
  const { t } = useHost();
  const path = ['checks'];
  const was = form.own(path);
  const isOff = isEmptyList(was ?? form.usual(path));
  return (
    <>
      <LinesInput form={form} path={path} label={label} />
      {(isOff || (was ?? form.usual(path)) === undefined) && (
        <Switch
          label={t('settings.findTests')}
          isOn={!isOff}
          onChange={(isOn) => form.edit([path, isOn ? undefined : [], { was }])}
        />
      )}
    </>
  );
}

export const Field = ({
  label,
  hint,
  children,
}: {
  label: ReactNode;
  hint?: string;
  children: ReactNode;
}): ReactNode => (
  <div className="sy-field">
    <div className="sy-field-name">
      <p>{label}</p>
      {hint && <p className="sy-dim sy-text">{hint}</p>}
    </div>
    {children}
  </div>
);
