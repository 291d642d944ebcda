/** What the user approves of a task. */

import { isOrder } from './notice.ts';
import type { Task } from './task.ts';

/** Changes whenever what the task would do changes. It guards against a race, not a forger, so FNV-1a will do. */
export function termsOf(task: Task): string {
  const { agent, prompt, gates, writes, tries, model, fanOut, setup, target, attempts, inbox } =
    task;
  const orders = inbox.filter(isOrder).map(({ text }) => text);
  const text = JSON.stringify([
    agent,
    prompt,
    gates,
    writes,
    tries,
    model,
    fanOut,
    setup,
    target?.commitsTo,
    attempts.length,
    orders,
  ]);
  let hash = 0x811c9dc5;
  for (let at = 0; at < text.length; at += 1)
    hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return `${text.length}-${hash >>> 0}`;
}
