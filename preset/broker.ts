/** What the preset adds to an agent: tool definitions only. The `sisyphus` service holds all state. */

import type { Context } from '../lib/host/host-types.ts';
import { cancelWork, continueWork, forwardHelp, goWork, runPlan } from './tools/dispatch.ts';
import { needHelp } from './tools/need-help.ts';
import { note } from './tools/note.ts';
import { deepReview, readDiffTool, submitReviewTool } from './tools/review.ts';
import { listSubagents, orchestrationStatus } from './tools/status.ts';

export const name = 'sisyphus-broker';
export const inject = ['sisyphus', 'tools', 'systemPrompt'];

export function apply(ctx: Context): void {
  ctx.sisyphus.mount(ctx, [
    goWork,
    runPlan,
    continueWork,
    forwardHelp,
    cancelWork,
    orchestrationStatus,
    listSubagents,
    deepReview,
    needHelp,
    note,
    readDiffTool,
    submitReviewTool,
  ]);
}
