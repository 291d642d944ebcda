/** How well a writer's check shows that its change is right. */

import type { ReactNode } from 'react';
import type { Suspicion } from '../../contract/records.ts';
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

const KINDS = ['fixed', 'broken', 'gone', 'known', 'flaky'] as const;

const placeOf = ({ path, line }: Pick<Suspicion, 'path' | 'line'>): string =>
  line ? `${path}:${line}` : path;

function TestEvidence({
  task: { tests, newFailures, mutants, oldCode, suspicions = [] },
}: {
  task: TaskDetail;
}): ReactNode {
  const { t } = useHost();
  const planted = mutants ? mutants.killed + mutants.survived.length : 0;
  return (
    <>
      {oldCode === 'exit_code' && <p className="sy-dim">{t('tests.exitCode')}</p>}
      {tests && <p className="sy-dim">{t('tests.ran', { count: tests.ran })}</p>}
      {KINDS.map((kind) => (
        <Paths
          key={kind}
          label={t(kind === 'fixed' && oldCode === 'unloaded' ? 'tests.unloaded' : `tests.${kind}`)}
          paths={tests?.[kind].filter((name) => !newFailures?.includes(name))}
        />
      ))}
      <Paths label={t('tests.added')} paths={newFailures} />
      {mutants && planted > 0 && (
        <p className="sy-dim">{t('tests.faults', { killed: mutants.killed, count: planted })}</p>
      )}
      <Paths label={t('tests.survived')} paths={mutants?.survived.map(placeOf)} />
      {[...Map.groupBy(suspicions, ({ kind }) => kind)].map(([kind, alike]) => (
        <Paths key={kind} label={t(`tests.${kind}`)} paths={[...new Set(alike.map(placeOf))]} />
      ))}
    </>
  );
}

export function ProofRecord({ task }: { task: TaskDetail }): ReactNode {
  const { t } = useHost();
  const { proof, testsChanged } = task;
  const { unprovenBecause } = task.coded;
  if (!proof)
    return (
      task.tests && (
        <Section title={t('tests.title')}>
          <TestEvidence task={task} />
        </Section>
      )
    );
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
      <TestEvidence task={task} />
    </Section>
  );
}

export function Caught({ task: { catches } }: { task: TaskDetail }): ReactNode {
  const { t } = useHost();
  if (catches.length === 0) return null;
  return (
    <Section title={t('caught.title')}>
      {[...catches.entries()].map(([index, { round, kind, names }]) => {
        const label = t('caught.round', { round, what: t(`caught.${kind}`) });
        return names.length > 0 ? (
          <Paths key={index} label={label} paths={[...new Set(names)]} />
        ) : (
          <p key={index} className="sy-dim">
            {label}
          </p>
        );
      })}
    </Section>
  );
}
