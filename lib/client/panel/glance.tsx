/** The three things that a user comes to see: what needs them, what landed, and how well it is proven. */

import type { ReactNode } from 'react';
import { PROOFS } from '../../contract/vocabulary.ts';
import { countsOf } from '../board.ts';
import { useHost } from '../context.tsx';
import { needTexts } from '../needs.ts';
import { Icon, type IconName } from '../parts/icon.tsx';
import type { BoardProps } from './board-props.ts';
import { TaskLink } from './task-list.tsx';

interface AnswerProps {
  readonly title: string;
  readonly icon: IconName;
  readonly answer: string;
  readonly children?: ReactNode;
}

const Answer = ({ title, icon, answer, children }: AnswerProps): ReactNode => (
  <section
    className="sy-answer"
    aria-label={title}
    data-urgent={icon === 'warning' ? '' : undefined}
  >
    <h3 className="sy-dim">{title}</h3>
    <p className="sy-verdict">
      <Icon name={icon} />
      {answer}
    </p>
    <div className="sy-dim sy-text">{children}</div>
  </section>
);

function Needs({ view }: Pick<BoardProps, 'view'>): ReactNode {
  const { t } = useHost();
  const { needsYou, failed } = countsOf(view);
  const texts = [...needTexts(t, view.needs), ...(failed ? [t('glance.failed', { failed })] : [])];
  const answer = needsYou
    ? t('glance.needs', { count: needsYou })
    : t(failed ? 'glance.noneBlocks' : 'glance.nothing');
  return (
    <Answer
      title={t('glance.needsYou')}
      icon={texts.length > 0 ? 'warning' : 'done'}
      answer={answer}
    >
      {texts.join(' · ')}
    </Answer>
  );
}

export function Glance({
  parentId,
  view,
  onLanded,
}: BoardProps & { onLanded: () => void }): ReactNode {
  const { t } = useHost();
  const { landed, broken, plans } = view.summary;
  const { proven = 0, unfinished = 0 } = landed;
  const total = Object.values(landed).reduce((sum, count) => sum + count, 0);
  const doubts = [
    ...PROOFS.flatMap((proof) =>
      proof !== 'proven' && landed[proof] ? `${t(`proof.${proof}`)} ${landed[proof]}` : [],
    ),
    ...(unfinished > 0 ? [`${t('glance.unfinished')} ${unfinished}`] : []),
  ];
  const [lastChecked] = plans
    .filter(({ finalCheck }) => finalCheck)
    .sort((a, b) => b.startedAt - a.startedAt);
  const hasNotRun = Boolean(lastChecked?.finalFailure?.error);
  const isBroken = view.needs.some(({ kind }) => kind === 'broken');
  const failsOwnCheck = Boolean(lastChecked?.failsOwnCheck) && (hasNotRun || isBroken);
  const isAlarming = failsOwnCheck || isBroken || Boolean(landed.tests_changed);
  return (
    <div className="sy-glance">
      <Needs view={view} />
      <Answer
        title={t('glance.tree')}
        icon="landing"
        answer={total > 0 ? t('glance.landed', { count: total }) : t('glance.noneLanded')}
      >
        {total > 0 && (
          <button type="button" className="sy-link" onClick={onLanded}>
            {t('glance.showLanded')}
          </button>
        )}
      </Answer>
      <Answer
        title={t('glance.proof')}
        icon={
          isAlarming ? 'warning' : total > 0 && proven === total && !view.isStale ? 'done' : 'info'
        }
        answer={total > 0 ? t('glance.proven', { proven, total }) : t('glance.noProof')}
      >
        {doubts.join(' · ')}
        {failsOwnCheck && <p>{t(hasNotRun ? 'final.notRun' : 'final.own')}</p>}
        {broken.length > 0 && (
          <p className="sy-row">
            {t('glance.broken')}
            {broken.map((id) => (
              <TaskLink key={id} parentId={parentId} id={id} />
            ))}
          </p>
        )}
      </Answer>
    </div>
  );
}
