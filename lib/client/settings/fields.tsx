import { type ReactNode, useState } from 'react';
import type { CatalogueEntry } from '../../contract/views.ts';
import { type Edit, linesOf, numberOf, type Path } from './edits.ts';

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
  return (
    <input
      className="sy-input"
      inputMode="decimal"
      aria-label={label}
      aria-invalid={typeof numberOf(typed) === 'string' || form.isRefused(path)}
      placeholder={String(form.usual(path) ?? blank)}
      value={typed}
      onChange={({ target }) => {
        setTyped(target.value);
        form.edit([path, numberOf(target.value)]);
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
        form.edit([path, target.value.trim() || undefined]);
      }}
    />
  );
}

export function LinesInput({ form, path, label }: Props): ReactNode {
  const text = (value: unknown): string => (Array.isArray(value) ? value.join('\n') : '');
  // A saved list replaces the default list, so the text starts with the default's entries.
  const [typed, setTyped] = useState(text(form.own(path) ?? form.usual(path)));
  return (
    <textarea
      className="sy-input sy-mono"
      rows={3}
      spellCheck={false}
      aria-label={label}
      aria-invalid={form.isRefused(path)}
      placeholder={text(form.usual(path))}
      value={typed}
      onChange={({ target }) => {
        setTyped(target.value);
        form.edit([path, linesOf(target.value)]);
      }}
    />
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
