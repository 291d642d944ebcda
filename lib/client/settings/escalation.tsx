/** The model that takes over a role's task for its last round of rework. */

import type { ReactNode } from 'react';
import type { Binding } from '../../contract/settings.ts';
import { useHost } from '../context.tsx';
import { BindingInput } from './binding.tsx';
import type { Form } from './fields.tsx';

interface Props {
  readonly form: Form;
  readonly name: string;
  readonly fromFile?: Binding;
}

export function Escalation({ form, name, fromFile }: Props): ReactNode {
  const { t } = useHost();
  const path = ['roles', name, 'escalate'];
  const model = form.own([...path, 'model']) ?? form.usual([...path, 'model']) ?? fromFile?.model;
  return (
    <details className="sy-escalation" data-role={name}>
      <summary className="sy-dim">
        {t('settings.escalate', { model: String(model ?? t('settings.sameModel')) })}
      </summary>
      <BindingInput
        form={form}
        path={path}
        name={t('settings.lastRound', { name })}
        blank={t('settings.sameModel')}
        fromFile={fromFile}
      />
    </details>
  );
}
