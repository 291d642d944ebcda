/** How well a writer's check shows that its change is right. */

import type { ReactNode } from 'react';
import type { TaskDetail } from '../../contract/views.ts';
import type { Proof } from '../../contract/vocabulary.ts';
import { useHost } from '../context.tsx';
import { worded } from '../format.ts';
import { Paths } from '../parts/paths.tsx';
import { Section } from '../parts/section.tsx';

export function ProofTag({ proof }: { proof: Proof }): ReactNode {
  const { t } = useHost();
  return (
    <span className="sy-tag" data-tag={proof} title={t(`proof.${proof}Hint`)}>
      {t(`proof.${proof}`)}
    </span>
  );
}

export function ProofRecord({ task }: { task: TaskDetail }): ReactNode {
  const { t } = useHost();
  const { proof, testsChanged } = task;
  const { unprovenBecause } = task.coded;
  if (!proof) return null;
  // The hint says that the check passes, which no longer holds.
  const isBroken = proof === 'unproven' && task.finalFailure;
  return (
    <Section title={t('proof.title')} aside={<ProofTag proof={proof} />}>
      {!isBroken && <p>{t(`proof.${proof}Hint`)}</p>}
      {unprovenBecause && (
        <p className="sy-text sy-dim">
          {t('proof.because', { reason: worded(t, unprovenBecause) })}
        </p>
      )}
      <Paths label={t('proof.tests')} paths={testsChanged} />
    </Section>
  );
}
