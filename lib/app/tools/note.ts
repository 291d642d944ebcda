import { z } from 'zod';
import { id, optional } from '../../contract/arguments.ts';
import { LIMITS } from '../../core/limits.ts';
import { isOpen } from '../../core/model/task.ts';
import { keepLesson, postNote } from '../notes.ts';
import { tool } from './tool.ts';

const common = z.strictObject({
  text: z.string().describe(`Up to ${LIMITS.note} characters`),
  to: optional(id).describe('One task, instead of all'),
});

export const note = tool<{ text: string; to?: string; keep?: boolean }>({
  name: 'note',
  description: "Share a short fact that this session's other tasks need.",
  args: {
    parent: common.extend({
      keep: optional(z.boolean()).describe('Also keep it as a lesson for later sessions here'),
    }),
    worker: common,
  },
  run: (call, { text, to, keep }) =>
    call.execute((draft) => {
      if (keep) keepLesson(draft, call.parent.workspace, text);
      const posted = postNote(draft, call.ref, text, to);
      const hasEnded = posted.to && !isOpen(draft.task(posted.to));
      const caveat = hasEnded
        ? ` ${posted.to} has ended, so it is undelivered unless that task runs again.`
        : '';
      return { text: `${keep ? 'Noted and kept.' : 'Noted.'}${caveat}`, taskId: posted.to };
    }),
});
