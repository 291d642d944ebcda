import { z } from 'zod';
import type { Data } from '../../contract/records.ts';

export const noticeSchema = z.object({
  id: z.string(),
  at: z.number(),
  text: z.string(),
  /** Stands in for `text` when a delivery is already long, or a dependant got the text. */
  line: z.string().optional(),
  /**
   * When it wakes its reader: at once, when no task of `plan` can advance, or never, in which case it
   * waits for a step that happens anyway.
   */
  wake: z.enum(['now', 'plan', 'never']),
  plan: z.string().optional(),
  /** What it is about, so that it can be found again: see `topics` in inbox.ts. */
  topic: z.string().optional(),
  /** The id of the message that last carried it. */
  offeredAs: z.string().optional(),
});
/** Text for the parent or a child, which waits in the ledger until that reader's log holds it. */
export type Notice = Data<typeof noticeSchema>;

/** A notice that a child must act on, unlike a note. */
export const isOrder = ({ wake }: Notice): boolean => wake === 'now';
