import type { Job } from '../runtime/job.ts';

export async function conductDeepReview(_job: Job): Promise<void> {
  throw new Error('deep review is not available in this version');
}
