import { coded, inEnglish } from '../../contract/messages.ts';
import type { ParentView, Snapshot } from '../../contract/rpc.ts';
import type { HistoryPage, TaskPreview } from '../../contract/views.ts';
import type { ParentId } from '../../contract/vocabulary.ts';
import { boardView } from '../../core/views.ts';
import { sleep } from '../../engine/clock.ts';
import type { App } from '../app.ts';
import { summaryOf } from './summary.ts';

const LATEST_PARENTS = 50;
/** A child's end is several commits in quick succession, which one reply should carry. */
const GATHER_MS = 20;
const HISTORY = { ofOne: 100, ofEach: 20 };

/** Settles soon after this host's next commit, or after `waitMs`. At once, if `since` is out of date. */
export async function untilChanged(
  { boards, ledger, clock }: App,
  since: number | undefined,
  waitMs: number,
): Promise<void> {
  if (waitMs === 0 || since !== ledger.seq()) return;
  const committed = Promise.withResolvers<void>();
  const stop = boards.onCommit(() => committed.resolve());
  await Promise.race([
    committed.promise.then(() => sleep(clock, GATHER_MS, { inBackground: true })),
    sleep(clock, waitMs, { inBackground: true }),
  ]);
  stop();
}

export function snapshotsOf(app: App): (parentId?: ParentId, since?: number) => Snapshot {
  const { boards, ledger, settings, roles, engine, clock, replies } = app;
  let announced = '[]';

  /** Warnings, rate limits, dialogs and replies are not in the ledger, so a change in them moves `seq` from here. */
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

  function earlierThan(id: ParentId, { tasks, next: before }: HistoryPage): TaskPreview[] {
    if (before === undefined) return [];
    const limit = HISTORY.ofOne - tasks.filter(({ owner, group }) => !owner && !group).length;
    const top = limit > 0 ? ledger.history(id, { only: 'top', limit, before }) : undefined;
    if (top && top.next === undefined) return [...top.tasks];
    const query = { only: 'failures', limit: HISTORY.ofOne, before: top?.next ?? before } as const;
    return [...(top?.tasks ?? []), ...ledger.history(id, query).tasks];
  }

  const isAsking = (id: ParentId): boolean =>
    engine.live(id)?.parent.attention().need?.key === 'dialog';

  function viewOf(id: ParentId, isAlone: boolean): [string, ParentView][] {
    const board = boards.peek(id);
    if (!board) return [];
    const view = boardView(board, settings.config, clock.now());
    const page = ledger.history(id, { limit: isAlone ? HISTORY.ofOne : HISTORY.ofEach });
    const earlier = isAlone ? earlierThan(id, page) : [];
    const live = engine.live(id) !== undefined;
    const isClosed =
      !live && board.tasks.size > 0 && !ledger.owned().some((owned) => owned.id === id);
    const parent: ParentView = {
      ...view,
      history: page.tasks,
      earlier,
      live,
      needs: [
        ...view.needs,
        ...(isClosed ? [{ kind: 'closed' } as const] : []),
        ...(isAsking(id) ? [{ kind: 'dialog' } as const] : []),
      ],
      summary: summaryOf(ledger, board, view, isAlone ? [...page.tasks, ...earlier] : []),
    };
    return [[id, parent]];
  }

  const currentParents = (): ParentId[] => [
    ...new Set([...ledger.currentParents(LATEST_PARENTS), ...ledger.haltedParents()]),
  ];

  return (parentId, since) => {
    // The plugin is not told when the user mends a file, so one that was bad is read again.
    if (settings.problem) settings.reload();
    if (roles.problems.length > 0) roles.reload();
    const problems = settings.problem ? [settings.problem] : [];
    const byText = new Map(
      [...problems, ...roles.problems, ...app.warnings.coded].map((each) => [
        inEnglish(each),
        coded(each),
      ]),
    );
    const warnings = [...byText.keys()];
    const rateLimits = app.rateLimits.current;
    const isAnnounced = announce([
      ...warnings,
      ...rateLimits,
      ...boards
        .allHeld()
        .map((board) => board.parentId)
        .filter(isAsking),
      ...(replies.count > 0 ? [replies.count] : []),
    ]);
    const seq = ledger.seq();
    if (isAnnounced && since === seq) return { seq };
    const views = parentId
      ? viewOf(parentId, true)
      : currentParents().flatMap((id) => viewOf(id, false));
    return {
      seq,
      warnings,
      rateLimits,
      parents: Object.fromEntries(views),
      codedWarnings: [...byText.values()],
      ...(parentId && replies.of(parentId)),
    };
  };
}
