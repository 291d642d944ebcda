/** Why a save was refused, with each field called what the page calls it. */

import type { Issue } from '../../contract/rpc.ts';
import type { Translate } from '../context.tsx';
import { en, type Key } from '../locales/en.ts';
import type { Path } from './edits.ts';

function labelOf(t: Translate, path: Path): string {
  const [first = '', second = '', third = ''] = path;
  const word = (key: string): string => (Object.hasOwn(en, key) ? t(key as Key) : path.join('.'));
  switch (first) {
    case 'budget':
    case 'taskBudget':
      return `${t(`settings.${first}`)}: ${word(`unit.${second}`)}`;
    case 'prices':
      return `${second}: ${word(`price.${third}`)}`;
    case 'providerSlots':
      return t('settings.providerSlots', { provider: second });
    case 'roles':
      return second;
    case 'reviewModels':
      return word(`settings.${second}`);
    default:
      return word(`settings.${first}`);
  }
}

export const issuesText = (t: Translate, issues: readonly Issue[]): string =>
  [
    t('issue.title'),
    ...issues.map(({ path, rule, limit = 0 }) =>
      t(`issue.${rule}`, { name: labelOf(t, path), limit: limit.toLocaleString('en') }),
    ),
  ].join(' ');
