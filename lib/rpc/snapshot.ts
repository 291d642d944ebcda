import { boardView } from '../core/views.ts';
import type { ParentId } from '../core/vocabulary.ts';
import type { Runtime } from '../runtime/plugin.ts';
import type { ParentView, Snapshot } from './contract.ts';

const LATEST_PARENTS = 50;
const HISTORY = { ofOne: 100, ofEach: 20 };

type Source = Pick<Runtime, 'boards' | 'ledger' | 'settings' | 'now' | 'warnings'> & {
  readonly engine: Pick<Runtime['engine'], 'isLive'>;
};

export function snapshot(
  source: Source,
  parentId: ParentId | undefined,
  since: number | undefined,
): Snapshot {
  const { boards, ledger, settings, engine, now } = source;
  const seq = ledger.seq();
  if (since === seq) return { seq };
  const limit = parentId ? HISTORY.ofOne : HISTORY.ofEach;
  const views = (parentId ? [parentId] : ledger.currentParents(LATEST_PARENTS)).flatMap(
    (id): [string, ParentView][] => {
      const board = boards.peek(id);
      if (!board) return [];
      const { tasks: history, next: historyNext } = ledger.history(id, { limit });
      return [
        [
          id,
          {
            ...boardView(board, settings.config, now()),
            history,
            historyNext,
            live: engine.isLive(id),
          },
        ],
      ];
    },
  );
  const warnings = [...(settings.problem ? [settings.problem] : []), ...source.warnings];
  return { seq, parents: Object.fromEntries(views), warnings };
}
