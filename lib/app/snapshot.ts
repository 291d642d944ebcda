import type { ParentView, Snapshot } from '../contract/rpc.ts';
import type { ParentId } from '../contract/vocabulary.ts';
import { boardView } from '../core/views.ts';
import type { App } from './app.ts';

const LATEST_PARENTS = 50;
const HISTORY = { ofOne: 100, ofEach: 20 };

export function snapshotsOf(app: App): (parentId?: ParentId, since?: number) => Snapshot {
  const { boards, ledger, settings, roles, engine, clock } = app;
  let announced = '[]';

  /** Warnings and rate limits are not in the ledger, so a change in them has to move `seq` from here. */
  function announce(news: readonly unknown[]): boolean {
    const text = JSON.stringify(news);
    try {
      if (text !== announced) ledger.touch();
      announced = text;
      return true;
    } catch {
      // The ledger takes no writes, which is when warnings matter most: every reply carries them.
      return false;
    }
  }

  function viewOf(id: ParentId, limit: number): [string, ParentView][] {
    const board = boards.peek(id);
    if (!board) return [];
    const { tasks: history, next: historyNext } = ledger.history(id, { limit });
    const live = engine.live(id) !== undefined;
    return [
      [id, { ...boardView(board, settings.config, clock.now()), history, historyNext, live }],
    ];
  }

  return (parentId, since) => {
    // The user mends a file behind the plugin's back, so a file that was bad is read again.
    if (settings.problem) settings.reload();
    if (roles.problems.length > 0) roles.reload();
    const problems = settings.problem ? [settings.problem] : [];
    const warnings = [...new Set([...problems, ...roles.problems, ...app.warnings.current])];
    const rateLimits = app.rateLimits.current;
    const isAnnounced = announce([...warnings, ...rateLimits]);
    const seq = ledger.seq();
    if (isAnnounced && since === seq) return { seq };
    const views = parentId
      ? viewOf(parentId, HISTORY.ofOne)
      : ledger.currentParents(LATEST_PARENTS).flatMap((id) => viewOf(id, HISTORY.ofEach));
    return { seq, parents: Object.fromEntries(views), warnings, rateLimits };
  };
}
