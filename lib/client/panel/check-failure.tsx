/** The command that failed and the end of its output, which is where tools put their verdict. */

import { type ReactNode, useLayoutEffect, useRef } from 'react';
import type { CheckView, TaskDetail } from '../../contract/views.ts';
import { isOpen } from '../board.ts';
import { type Translate, useHost } from '../context.tsx';
import { Section } from '../parts/section.tsx';

/** The check that the task failed over, or is being reworked for. */
export function failingCheck(task: TaskDetail): CheckView | undefined {
  const last = task.checks.at(-1);
  const stands = isOpen(task) || task.cause === 'check_failed';
  return stands && last && !last.passed ? last : undefined;
}

export const checkEnding = (t: Translate, { ending, exitCode }: CheckView): string =>
  ending === `exit code ${exitCode}` ? t('check.exit', { code: String(exitCode) }) : ending;

export function CheckFailure({ task, check }: { task: TaskDetail; check: CheckView }): ReactNode {
  const { t } = useHost();
  const output = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    output.current?.scrollTo(0, output.current.scrollHeight);
  }, [check.output]);
  return (
    <Section
      title={t(isOpen(task) ? 'check.lastFailed' : 'cause.check_failed')}
      aside={<span className="sy-dim sy-bad">{checkEnding(t, check)}</span>}
    >
      <pre className="sy-code">$ {check.command ?? task.check}</pre>
      {check.output && (
        <pre ref={output} className="sy-code sy-bounded">
          {check.output.trimEnd()}
        </pre>
      )}
    </Section>
  );
}
