/** Writes plan.schema.json, by which editors check and complete a plan file. */

import { writeFileSync } from 'node:fs';
import { z } from 'zod';
import { planFileSchema } from '../lib/contract/task-request.ts';

writeFileSync(
  'plan.schema.json',
  `${JSON.stringify(z.toJSONSchema(planFileSchema, { target: 'draft-7' }), undefined, 2)}\n`,
);
