/** The command that failed and the end of its output, which is where tools put their verdict. */

import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { type Coded, coded } from '../../contract/messages.ts';
import type { FailedCheck } from '../../contract/records.ts';
import type { CheckView, TaskDetail } from '../../contract/views.ts';
import { isOpen } from '../board.ts';
import { type Translate, useHost } from '../context.tsx';
import { worded } from '../format.ts';
import { Banner } from '../parts/banner.tsx';
import { Section } from '../parts/section.tsx';

/** The check that the task failed over, or is being reworked for. */
export function failingCheck(task: TaskDetail): CheckView | undefined {
  const last = task.checks.at(-1);
  const stands = isOpen(task) || task.cause === 'check_failed';
  return stands && last && !last.passed ? last : undefined;
}

export const checkEnding = (
  t: Translate,
  { ending, codedEnding }: Pick<CheckView, 'ending' | 'codedEnding'>,
): string => (codedEnding ? worded(t, codedEnding) : ending);

interface FailureProps {
  readonly title: string;
  readonly check: Pick<CheckView, 'command' | 'ending' | 'codedEnding' | 'output'>;
  /** Why the command could not run. */
  readonly whyNot?: Coded;
}

function Failure({ title, check, whyNot }: FailureProps): ReactNode {
  const { t } = useHost();
  const output = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    output.current?.scrollTo(0, output.current.scrollHeight);
  }, [check.output]);
  return (
    <Section title={title} aside={<span className="sy-dim sy-bad">{checkEnding(t, check)}</span>}>
      {check.command && <pre className="sy-code">$ {check.command}</pre>}
      {whyNot && <Banner tone="warning">{worded(t, whyNot)}</Banner>}
      {check.output && (
        <pre ref={output} className="sy-code sy-bounded">
          {check.output.trimEnd()}
        </pre>
      )}
    </Section>
  );
}

export function CheckFailure({ task, check }: { task: TaskDetail; check: CheckView }): ReactNode {
  const { t } = useHost();
  // Only the task's reason says why a command could not run.
  const hasNotRun = task.attempts.at(-1)?.stages.at(-1)?.outcome === 'not_run';
  return (
    <Failure
      title={t(isOpen(task) ? 'check.lastFailed' : 'cause.check_failed')}
      check={{ ...check, command: check.command ?? task.check }}
      whyNot={hasNotRun ? task.coded.reason : undefined}
    />
  );
}

export function FinalFailure({ check }: { check: FailedCheck }): ReactNode {
  const { t } = useHost();
  const whyNot = check.error ? coded(check.error) : undefined;
  return <Failure title={t('final.title')} check={check} whyNot={whyNot} />;
}
