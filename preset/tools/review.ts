import { z } from 'zod';
import { submitReview } from '../../lib/core/commands/gates.ts';
import { LIMITS } from '../../lib/core/limits.ts';
import { CONFIDENCES, FINDING_KINDS } from '../../lib/core/vocabulary.ts';
import { oneOf, ownTask, tool } from './arguments.ts';

const finding = z.strictObject({
  kind: oneOf(FINDING_KINDS),
  location: z.string().trim().max(500).describe('path:line'),
  issue: z.string().trim().min(1).max(4_000).describe('What is wrong, and the evidence'),
  confidence: oneOf(CONFIDENCES),
});

export const submitReviewTool = tool({
  name: 'submit_review',
  description: 'Hand in all your findings, or none if there are none. Ends your turn.',
  args: { reviewer: z.strictObject({ findings: z.array(finding).max(LIMITS.findings) }) },
  run(call, { findings }) {
    call.execute((draft) => submitReview(draft, ownTask(call), findings));
    return { text: 'Submitted.', taskId: call.taskId, endsTurn: true };
  },
});
