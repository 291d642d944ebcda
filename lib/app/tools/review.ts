import { z } from 'zod';
import { id, listOf, oneOf, optional } from '../../contract/arguments.ts';
import type { Finding } from '../../contract/records.ts';
import { CONFIDENCES, FINDING_KINDS } from '../../contract/vocabulary.ts';
import { LIMITS } from '../../core/limits.ts';
import { PAGES_IN_PACKET } from '../../core/text/to-reviewer.ts';
import { ownStage } from '../call.ts';
import { type Opened, readDiff, reviewDeeply, submitFindings } from '../review.ts';
import { tool } from './tool.ts';

const finding = z.strictObject({
  kind: oneOf(FINDING_KINDS),
  location: z.string().trim().max(500).describe('path:line'),
  issue: z.string().trim().min(1).max(4_000).describe('What is wrong, and the evidence'),
  confidence: oneOf(CONFIDENCES),
});

const decidedFinding = finding.extend({
  merges: z.array(z.int()).max(LIMITS.findings).describe('Numbers of the findings it stands for'),
  fix: optional(z.boolean()).describe('Required, except for a highlight'),
  reason: optional(z.string().trim().max(2_000)).describe(
    'Why to fix it or not; required with fix',
  ),
});

const submission = (item: z.ZodType<Finding>): z.ZodType<{ findings: Finding[] }> =>
  z.strictObject({ findings: z.array(item).max(LIMITS.findings) });

export const submitReviewTool = tool({
  name: 'submit_review',
  description: 'Hand in all your findings, or none if there are none. Ends your turn.',
  args: { lead: submission(decidedFinding), reviewer: submission(finding) },
  run(call, { findings }) {
    call.execute((draft) => submitFindings(draft, ownStage(call).id, findings));
    return { text: 'Submitted.', taskId: call.ref?.id, endsTurn: true };
  },
});

export const readDiffTool = tool({
  name: 'read_diff',
  description: 'Show one page of the diff under review.',
  args: { reviewer: z.strictObject({ page: z.int().min(1) }) },
  isFor: ({ diff }) => (diff?.pages.length ?? 0) > PAGES_IN_PACKET,
  run: async (call, { page }) => ({ text: await readDiff(call, page), taskId: call.ref?.id }),
});

const tag = z
  .string()
  .trim()
  .toLowerCase()
  .max(LIMITS.id)
  .overwrite((name) => name.replace(/^tag:/, '').replace(/[\s_]+/g, '-'));

const OPENED: Readonly<Record<Opened['how'], string>> = {
  started: 'Its report arrives as a notice.',
  stored: 'This was reviewed before, so the stored report follows; again reviews afresh.',
  underWay: 'That same review is already under way.',
};

export const deepReview = tool({
  name: 'deep_review',
  description:
    'Have independent reviewers examine a git change. One report arrives later. It fixes nothing.',
  args: {
    parent: z.strictObject({
      base: optional(id).describe('Default: the default branch'),
      head: optional(id).describe('Default: the working tree'),
      pr: optional(id).describe('Pull request number or URL, instead'),
      requirements: optional(z.string().trim()).describe(
        'What the user asked of the change; without it the review is incomplete',
      ),
      tags: optional(listOf(tag)).describe('Extra topics, such as security'),
      again: optional(z.boolean()).describe('Ignore a stored report'),
    }),
  },
  async run(call, request) {
    const { id: taskId, how } = await reviewDeeply(call, request);
    return { text: `Accepted ${taskId}. ${OPENED[how]}`, taskId };
  },
});
