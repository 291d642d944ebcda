/** What the user must know of a writer's work that its diff does not show. */

import type { ReactNode } from 'react';
import type { TaskDetail } from '../../contract/views.ts';
import { useHost } from '../context.tsx';
import { Banner } from '../parts/banner.tsx';
import { Paths } from '../parts/paths.tsx';

export function Aftermath({ task }: { task: TaskDetail }): ReactNode {
  const { t } = useHost();
  const { noLongerIgnored, updatePackages, leftBehind } = task;
  return (
    <>
      {noLongerIgnored && (
        <Banner tone="warning">
          <Paths label={t('detail.noLongerIgnored')} paths={noLongerIgnored} />
        </Banner>
      )}
      {updatePackages && (
        <Banner tone="info">
          {t('detail.updatePackages')} <code className="sy-mono">{updatePackages}</code>
        </Banner>
      )}
      <Paths label={t('detail.leftBehind')} paths={leftBehind} />
    </>
  );
}
