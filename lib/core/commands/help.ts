/** A help request, from the end of the run that asked until its answer is on the way. */

import type { TaskId } from '../../contract/vocabulary.ts';
import type { Draft } from '../draft.ts';
import { post, topics, withdraw } from '../inbox.ts';
import { SHOWN } from '../limits.ts';
import { openTasks } from '../model/board.ts';
import type { Task } from '../model/task.ts';
import { head, lines } from '../text/excerpt.ts';
import { helperAnswer } from '../text/to-child.ts';
import { answerUndelivered, helpEnvelope, helperGone } from '../text/to-parent.ts';

const askersOf = (draft: Draft, id: TaskId): Task[] =>
  openTasks(draft.board).filter((task) => task.help?.helperId === id);

/** Parks the task and tells the parent. `problem` says why an answer did not reach the child. */
export function awaitHelp(draft: Draft, task: Task, problem: string): void {
  const { help } = task;
  if (!help) return;
  const topic = topics.help(help.id);
  const isAnswered = !problem && task.inbox.some((notice) => notice.topic === topic);
  if (isAnswered) return;
  draft.emit({ type: 'help_awaited', id: task.id });
  const trouble = problem && answerUndelivered(task, problem);
  post(draft, undefined, {
    text: lines(helpEnvelope(task, help), trouble),
    line: lines(helpEnvelope(task, help, head(help.content, SHOWN.preview)), trouble),
    wake: 'now',
    plan: task.plan,
    topic,
  });
}

/** Hands an answer to a task that asked. Its request stays open until the child has it. */
export function answerHelp(draft: Draft, asker: Task, text: string): void {
  if (!asker.help) return;
  const topic = topics.help(asker.help.id);
  withdraw(draft, undefined, topic);
  draft.emit({ type: 'help_answered', id: asker.id });
  post(draft, asker.id, { text, wake: 'now', topic });
}

/** Hands a task's report to every task whose request it was working on. */
export function answerAskers(draft: Draft, helper: Task): void {
  for (const asker of askersOf(draft, helper.id)) {
    if (asker.help) answerHelp(draft, asker, helperAnswer(helper, asker.help));
  }
}

/** Unassigns the requests that a task will not answer after all, and returns their ids. */
export function releaseAskers(draft: Draft, id: TaskId): string[] {
  return askersOf(draft, id).flatMap((asker) => {
    draft.emit({ type: 'help_assigned', id: asker.id });
    return asker.help?.id ?? [];
  });
}

/** Tells the parent that a request which it forwarded is unanswered, or the asker would wait for ever. */
export function raiseAgain(draft: Draft, helpId: string, text = helperGone(helpId)): void {
  post(draft, undefined, {
    text,
    wake: 'now',
    plan: draft.find(helpId)?.plan,
    topic: topics.help(helpId),
  });
}
