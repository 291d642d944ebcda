import { type ReactNode, useState } from 'react';
import { useHost } from '../context.tsx';
import { Button } from './controls.tsx';

interface Props {
  readonly title: string;
  readonly count?: number;
  readonly aside?: ReactNode;
  readonly children: ReactNode;
}

export const Section = ({ title, count, aside, children }: Props): ReactNode => (
  <section className="sy-stack" aria-label={title}>
    <header className="sy-heading">
      <h3>
        {title} {count !== undefined && <span className="sy-dim">{count}</span>}
      </h3>
      {aside}
    </header>
    {children}
  </section>
);

/** The first items of a long list, and the button that shows more of it. */
export function useFirst<Item>(items: readonly Item[], step: number): [Item[], ReactNode] {
  const { t } = useHost();
  const [limit, setLimit] = useState(step);
  const more = items.length > limit && (
    <div>
      <Button variant="ghost" onClick={() => setLimit(limit * 3)}>
        {t('action.more', { count: items.length - limit })}
      </Button>
    </div>
  );
  return [items.slice(0, limit), more];
}
