/** Writers on the real host, whose children do their work with one shell command. */

import { bash } from '../../testkit/model.ts';
import { goWork, type Session } from '../../testkit/session.ts';

export const writer = (id: string, more: object = {}) =>
  goWork('hermes', `Write ${id}`, { id, check: 'true', ...more });

/** The child runs a command. Returns what it printed, and the request that is then waiting. */
export async function runs(parent: Session, id: string, command: string) {
  const child = parent.child(`Write ${id}`);
  const { news } = await child.answer(bash(command));
  const next = await child.next();
  return { output: next.results.join(''), news, next };
}

export async function does(parent: Session, id: string, command: string) {
  const { output, next } = await runs(parent, id, command);
  next.reply(`Did ${id}.`);
  return output;
}

/** Dispatches a writer whose child runs the command, and waits for the task to end that way. */
export async function ends(parent: Session, id: string, command: string, more = {}, as = 'done') {
  await parent.act(writer(id, more));
  await does(parent, id, command);
  return parent.reaches(id, as);
}
