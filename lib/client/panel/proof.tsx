/** How well a writer's check shows that its change is right. */

import type { ReactNode } from 'react';
import type { TaskDetail } from '../../contract/views.ts';
import type { Proof } from '../../contract/vocabulary.ts';
import { isBroken } from '../claims.ts';
import { useHost } from '../context.tsx';
import { worded } from '../format.ts';
import { Paths } from '../parts/paths.tsx';
import { Section } from '../parts/section.tsx';

export function ProofTag({ proof, gates }: { proof: Proof; gates?: string }): ReactNode {
  const { t } = useHost();
  const hint = t(isBroken(gates) ? 'gates.broken' : `proof.${proof}Hint`);
  return (
    <span className="sy-tag" data-tag={proof} title={hint}>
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
  const isOutdated = proof === 'unproven' && task.finalFailure;
  return (
    <Section title={t('proof.title')} aside={<ProofTag proof={proof} gates={task.gates} />}>
      {!isOutdated && <p>{t(`proof.${proof}Hint`)}</p>}
      {unprovenBecause && (
        <p className="sy-text sy-dim">
          {t('proof.because', { reason: worded(t, unprovenBecause) })}
        </p>
      )}
      <Paths label={t('proof.tests')} paths={testsChanged} />
    </Section>
  );
}
