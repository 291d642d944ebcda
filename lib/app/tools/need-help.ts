import { z } from 'zod';
import { oneOf } from '../../contract/arguments.ts';
import { INTENTS } from '../../contract/vocabulary.ts';
import { ownStage } from '../call.ts';
import { askHelp } from '../help.ts';
import { tool } from './tool.ts';

export const needHelp = tool({
  name: 'need_help',
  description:
    'Ask Sisyphus for what you cannot get or decide yourself. Ends your turn; you resume with the answer.',
  args: {
    worker: z.strictObject({
      intent: oneOf(INTENTS),
      content: z.string().describe('What you need, why, and what you tried'),
    }),
  },
  run(call, { intent, content }) {
    const help = call.execute((draft) => askHelp(draft, ownStage(call).id, intent, content));
    return {
      text: `Sent as ${help.id}. The answer will follow.`,
      taskId: call.ref?.id,
      endsTurn: true,
    };
  },
});
