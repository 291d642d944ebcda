import type { ReactNode } from 'react';
import { useHost } from '../context.tsx';
import { errorText } from '../format.ts';
import { Icon } from './icon.tsx';

interface Props {
  readonly tone: 'info' | 'warning' | 'failed';
  readonly children: ReactNode;
}

export const Banner = ({ tone, children }: Props): ReactNode => (
  <div className="sy-banner" data-tone={tone} role={tone === 'failed' ? 'alert' : 'status'}>
    <Icon name={tone} />
    <div className="sy-text">{children}</div>
  </div>
);

export function ErrorBanner({ error }: { error: unknown }): ReactNode {
  const { t } = useHost();
  return error ? <Banner tone="failed">{errorText(t, error)}</Banner> : null;
}
