/** The command that failed and the end of its output, which is where tools put their verdict. */

import { type ReactNode, useLayoutEffect, useRef } from 'react';
import { coded, MESSAGES } from '../../contract/messages.ts';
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

export const checkEnding = (t: Translate, { ending }: CheckView): string =>
  worded(t, coded(ending));

export function CheckFailure({ task, check }: { task: TaskDetail; check: CheckView }): ReactNode {
  const { t } = useHost();
  const output = useRef<HTMLPreElement>(null);
  useLayoutEffect(() => {
    output.current?.scrollTo(0, output.current.scrollHeight);
  }, [check.output]);
  // Only the task's reason says why a command could not run.
  const whyNot = check.ending === MESSAGES['end.notRun'] && !isOpen(task) && task.coded.reason;
  return (
    <Section
      title={t(isOpen(task) ? 'check.lastFailed' : 'cause.check_failed')}
      aside={<span className="sy-dim sy-bad">{checkEnding(t, check)}</span>}
    >
      <pre className="sy-code">$ {check.command ?? task.check}</pre>
      {whyNot && <Banner tone="warning">{worded(t, whyNot)}</Banner>}
      {check.output && (
        <pre ref={output} className="sy-code sy-bounded">
          {check.output.trimEnd()}
        </pre>
      )}
    </Section>
  );
}
