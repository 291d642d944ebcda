/** What has been found out about some commands in a workspace. It is kept beside the project's snapshots. */

import { hash } from 'node:crypto';
import { join } from 'node:path';
import type { JobContext } from '../../engine/job.ts';
import type { TreeRequest } from '../request.ts';

export type Noted = Pick<TreeRequest, 'repository' | 'commands'>;

export const noteOf = (
  kind: 'missed' | 'terminal-run' | 'committed',
  { parent }: JobContext,
  { repository, commands }: Noted,
): string =>
  join(
    repository.shadow.directory,
    `${kind}-${hash('sha1', JSON.stringify([parent.workspace, commands]))}`,
  );
