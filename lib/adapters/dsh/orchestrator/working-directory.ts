/** From host 0.2 on an agent can change its working directory. A parent's tasks do not follow it. */

import { isRecord } from '../../../core/records.ts';
import type { Bridge } from '../bridge.ts';
import { remark } from '../conversation/delivery.ts';
import type { Members } from '../members.ts';

const STAYING =
  'Tasks and their checks still start in the workspace. Give paths relative to it, in briefs too.';

export function remindOfWorkspace(bridge: Bridge, members: Members): void {
  bridge.ctx.on('tools/result', ({ name, agent, arguments: args }, { isError }) => {
    const hasMoved = name === 'working_directory' && !isError && isRecord(args) && 'cd' in args;
    if (hasMoved && members.known(agent)?.kind === 'parent') agent?.inject(remark(bridge, STAYING));
  });
}
