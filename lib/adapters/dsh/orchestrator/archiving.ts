/** Pauses the queue of a session that the user archives, where the host would have failed it. */

import { holdWhileArchived } from '../../../app/archived.ts';
import { asParentId, type ParentId } from '../../../contract/vocabulary.ts';
import { advancing } from '../../../core/schedule.ts';
import type { Bridge } from '../bridge.ts';
import type { Context } from '../host-types.ts';
import type { Children } from '../runner/children.ts';

interface Activity {
  readonly kind: string;
  readonly items?: readonly { id: string }[];
}

declare module '@deepseek-ai/cordis' {
  interface Events {
    /** What archiving would stop. If there is anything, the host asks the user first. */
    'workspace/session-activity'(
      payload: { sessionId: string },
      next: () => Promise<Activity[]>,
    ): Promise<Activity[]>;
    'workspace/session-stop'(payload: { sessionId: string }): void;
  }
}

interface Registry {
  readonly archivedSessionIds: readonly string[];
  readonly unarchiveSession?: unknown;
}

/** Older hosts only hide the session, and for good: its work goes on, and a pause would never end. */
function isArchived(ctx: Context, id: string): boolean {
  const registry: Registry | undefined = ctx.get('workspaceRegistry');
  return registry?.unarchiveSession !== undefined && registry.archivedSessionIds.includes(id);
}

export function followArchiving({ ctx, app }: Bridge, children: Children): void {
  const { boards, settings, clock } = app;
  const hold = (id: ParentId): void => {
    if (boards.held(id) && isArchived(ctx, id)) void boards.report(id, holdWhileArchived);
  };
  // Whatever sets work going later, such as the panel or a restart, is a commit too.
  ctx.effect(() => boards.onCommit(hold));

  // The host knows of running children, but not of checks or of tasks in the queue.
  ctx.on('workspace/session-activity', async ({ sessionId }, next) => {
    const others = await next();
    const board = boards.held(asParentId(sessionId));
    const tasks = board ? advancing(board, settings.config, clock.now()) : [];
    const items = tasks.map(({ id }) => ({ id }));
    return items.length > 0 ? [...others, { kind: 'Sisyphus', items }] : others;
  });

  // Before the host's own listener, whose way of stopping a child would fail its task.
  ctx.on(
    'workspace/session-stop',
    ({ sessionId }) => {
      hold(asParentId(sessionId));
      for (const agent of ctx.agents.list())
        if (agent.session.header.parentSession === sessionId)
          children.runOf(agent)?.stop({ kind: 'held' });
    },
    { prepend: true },
  );

  // A child that was still being started is not stopped, but has its first step rejected.
  ctx.on(
    'agent/pre-step',
    ({ agent }, next) => {
      const run = children.runOf(agent);
      if (run && isArchived(ctx, agent.session.header.parentSession ?? ''))
        run.stop({ kind: 'held' });
      return next();
    },
    { prepend: true },
  );
}
