import type { ReactNode } from 'react';
import { useHost } from '../context.tsx';
import { errorText } from '../format.ts';
import { Icon } from './icon.tsx';

interface Props {
  readonly tone: 'info' | 'warning' | 'failed';
  readonly action?: ReactNode;
  readonly children: ReactNode;
}

export const Notice = ({ tone, action, children }: Props): ReactNode => (
  <div className="sy-notice" data-tone={tone} role={tone === 'failed' ? 'alert' : 'status'}>
    <Icon name={tone} />
    <div className="sy-text">{children}</div>
    {action}
  </div>
);

export function ErrorNotice({ error }: { error: unknown }): ReactNode {
  const { t } = useHost();
  return error ? <Notice tone="failed">{errorText(t, error)}</Notice> : null;
}
