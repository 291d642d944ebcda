/** The notices that wait in the ledger for the orchestrator. */

import { type ReactNode, useState } from 'react';
import type { ParentView } from '../../contract/rpc.ts';
import { useHost } from '../context.tsx';
import { moment } from '../format.ts';
import { Section, useFirst } from '../parts/section.tsx';

export function Undelivered({ view }: { view: ParentView }): ReactNode {
  const { t, language } = useHost();
  const [notices, more] = useFirst(view.undelivered, 5);
  const [isOpen, setIsOpen] = useState(false);
  if (notices.length === 0) return null;
  return (
    <Section title={t('undelivered.title')} count={view.undelivered.length}>
      {/* They are written for a model, and repeat what the panel shows better. */}
      <details onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}>
        <summary className="sy-dim">{t('undelivered.hint')}</summary>
        {isOpen && (
          <>
            <ul className="sy-list">
              {notices.map(({ id, at, text }) => (
                <li key={id} className="sy-entry">
                  <span className="sy-line sy-mono" title={text}>
                    {text}
                  </span>
                  <span className="sy-dim">{moment(language, at)}</span>
                </li>
              ))}
            </ul>
            {more}
          </>
        )}
      </details>
    </Section>
  );
}
