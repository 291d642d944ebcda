import type { ReactNode } from 'react';
import type { HelpView } from '../../contract/views.ts';
import { SHOWN } from '../../core/limits.ts';
import { isForUser } from '../board.ts';
import { useHost } from '../context.tsx';
import { act } from '../feed.ts';
import { moment } from '../format.ts';
import { MessageForm } from '../parts/controls.tsx';
import { Icon } from '../parts/icon.tsx';
import { Section, useFirst } from '../parts/section.tsx';
import { useReply } from '../requests.ts';
import type { BoardProps } from './board-props.ts';
import { TaskLink } from './task-list.tsx';

/** The snapshot shortens a long help request, so this fetches the full text for the user to answer. */
function WholeContent({ parentId, help }: { parentId: string; help: HelpView }): ReactNode {
  const { value } = useReply('task', { parentId, id: help.taskId });
  return value?.help?.content ?? help.content;
}

export function HelpRequest({ parentId, view, help }: BoardProps & { help: HelpView }): ReactNode {
  const { t, language } = useHost();
  const mayBeCut = help.content.length > SHOWN.reason * 0.9;
  return (
    <article className="sy-help sy-stack" data-urgent={isForUser(view, help) ? '' : undefined}>
      <div className="sy-row">
        <Icon name="waiting" />
        <TaskLink parentId={parentId} id={help.taskId} />
        <span className="sy-dim">
          {help.agent} · {t(`intent.${help.intent}`)} · {moment(language, help.askedAt)}
          {help.helperId && ` · ${t('help.forwarded', { id: help.helperId })}`}
        </span>
      </div>
      <p className="sy-text sy-bounded">
        {mayBeCut ? <WholeContent parentId={parentId} help={help} /> : help.content}
      </p>
      {help.answered ? (
        <p className="sy-dim">{t('help.answered')}</p>
      ) : (
        <MessageForm
          draftKey={`${parentId} help ${help.id}`}
          label={t('help.answer')}
          submit={t('action.answer')}
          onSend={(prompt) => act({ parentId, action: 'continue', id: help.id, prompt })}
        />
      )}
    </article>
  );
}

export function HelpRequests({ parentId, view }: BoardProps): ReactNode {
  const { t } = useHost();
  const urgency = (help: HelpView): number => Number(isForUser(view, help));
  const [requests, more] = useFirst(
    view.helpRequests.toSorted((a, b) => urgency(b) - urgency(a)),
    5,
  );
  if (requests.length === 0) return null;
  return (
    <Section title={t('help.title')} count={view.helpRequests.length}>
      {requests.map((help) => (
        <HelpRequest key={help.id} parentId={parentId} view={view} help={help} />
      ))}
      {more}
    </Section>
  );
}
