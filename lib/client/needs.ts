import type { NeedView } from '../contract/views.ts';
import type { Translate } from './context.tsx';

/** A few words for each kind of need that there is. */
export const needTexts = (t: Translate, needs: readonly NeedView[]): string[] =>
  [...Map.groupBy(needs, ({ kind }) => kind)].map(([kind, alike]) => {
    const count = alike.reduce((sum, need) => sum + (need.kind === 'held' ? need.count : 1), 0);
    return t(`needs.${kind}`, { count });
  });
