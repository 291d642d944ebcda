/** Every tool that an adapter offers. */

import { cancelWork, continueWork, forwardHelp, goWork } from '../app/tools/dispatch.ts';
import { needHelp } from '../app/tools/need-help.ts';
import { note } from '../app/tools/note.ts';
import { deepReview, readDiffTool, submitReviewTool } from '../app/tools/review.ts';
import { listSubagents, orchestrationStatus } from '../app/tools/status.ts';
import type { Tool } from '../app/tools/tool.ts';
import { runPlan } from './tool.ts';

export const TOOLS: readonly Tool[] = [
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
];
