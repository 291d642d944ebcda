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

/** It holds the tree on which the command was found to need its changes committed. See committed.ts. */
export const noteOnCommitting = (
  context: JobContext,
  { repository }: Noted,
  command: string,
): string => noteOf('committed', context, { repository, commands: [command] });
