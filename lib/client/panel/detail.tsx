/** One task in full, with what the user can do to it. */

import { type ReactNode, useEffect, useRef } from 'react';
import { sessionOfChild } from '../../contract/vocabulary.ts';
import { isFailure, isOpen } from '../board.ts';
import { useHost } from '../context.tsx';
import { useQuestion } from '../dependants.ts';
import { act } from '../feed.ts';
import { remark, worded } from '../format.ts';
import { openChild } from '../host.ts';
import { messageKind } from '../message-kind.ts';
import { Banner, ErrorBanner } from '../parts/banner.tsx';
import { Button, ConfirmButton, MessageForm } from '../parts/controls.tsx';
import { onEscape } from '../parts/escape.ts';
import { Icon } from '../parts/icon.tsx';
import { Status } from '../parts/status.tsx';
import { useOperation, useReply } from '../requests.ts';
import { select, useSought } from '../selection.ts';
import { isUnstarted } from '../task-edit.ts';
import { canUndo, writerInPlace } from '../whereabouts.ts';
import type { BoardProps, DetailProps } from './board-props.ts';
import { CheckFailure, FinalFailure, failingCheck } from './check-failure.tsx';
import { Edit } from './edit.tsx';
import { Dismiss } from './failures.tsx';
import { HelpRequest } from './help.tsx';
import { TaskRecord } from './record.tsx';
import { useReveal } from './reveal.ts';
import { Steps } from './steps.tsx';

const RETRY_PROMPT = 'Try again.';
/** A result of this many characters gets most of the window. */
const LONG_RESULT = 1_000;

interface ActionsProps extends DetailProps {
  /** Must move the focus, because the focused Cancel or Undo button is about to disappear. */
  readonly onEnded: () => void;
}

function Actions({ parentId, task, onEnded }: ActionsProps): ReactNode {
  const { t, ctx } = useHost();
  const { run, error } = useOperation();
  const { id, childId } = task;
  const kind = messageKind(task);
  const cancelQuestion = useQuestion('cancel', parentId, id);
  return (
    <div className="sy-stack">
      <div className="sy-row">
        {childId && !sessionOfChild(childId) && (
          <Button onClick={() => run(() => openChild(ctx, parentId, childId))}>
            {t('action.transcript')}
          </Button>
        )}
        {isUnstarted(task) && <Edit parentId={parentId} task={task} />}
        {(task.wait?.kind === 'branch' || task.wait?.kind === 'git') && (
          <ConfirmButton
            question={t('confirm.land')}
            onConfirm={() => run(() => act({ parentId, action: 'land', id }).then(onEnded))}
          >
            {t('action.land')}
          </ConfirmButton>
        )}
        {isOpen(task) && (
          <ConfirmButton
            question={cancelQuestion}
            onConfirm={() => run(() => act({ parentId, action: 'cancel', id }).then(onEnded))}
          >
            {t('action.cancel')}
          </ConfirmButton>
        )}
        {isFailure(task) && <Dismiss parentId={parentId} id={id} />}
        {canUndo(task) && (
          <ConfirmButton
            question={t('confirm.undo')}
            onConfirm={() => run(() => act({ parentId, action: 'undo', id }).then(onEnded))}
          >
            {t('action.undo')}
          </ConfirmButton>
        )}
      </div>
      <ErrorBanner error={error} />
      {kind && (
        <MessageForm
          draftKey={`${parentId} task ${id}`}
          label={t(`message.${kind}`)}
          submit={t(`action.${kind}`)}
          whenBlank={kind === 'retry' || kind === 'retryFailures' ? RETRY_PROMPT : undefined}
          onSend={(prompt) =>
            act({ parentId, action: 'continue', id, prompt }).then(task.progress && onEnded)
          }
        />
      )}
    </div>
  );
}

export function Detail({ parentId, view, id }: BoardProps & { id: string }): ReactNode {
  const { t } = useHost();
  const { value: task, error } = useReply('task', { parentId, id }, view.updatedAt);
  const pane = useRef<HTMLElement>(null);
  const opener = useRef(document.activeElement);
  useEffect(() => pane.current?.focus({ preventScroll: true }), []);
  useReveal(pane, useSought(parentId));
  const help = view.helpRequests.find(({ taskId }) => taskId === id);
  const obstacle = task?.stage === 'land' && writerInPlace(view.active);
  const check = task && failingCheck(task);
  const isWide = task?.kind === 'deep_review' || (task?.result?.length ?? 0) > LONG_RESULT;
  const close = (): void => {
    select(parentId, undefined);
    const panel = pane.current?.closest('.sy-panel');
    // Wait a frame: in a narrow window, the button that opened the pane is hidden until it closes.
    requestAnimationFrame(() => {
      // That button may no longer exist, in which case the task's current row takes the focus.
      const target = panel?.contains(opener.current)
        ? opener.current
        : panel?.querySelector(`[data-task="${CSS.escape(id)}"]`);
      if (target instanceof HTMLElement) target.focus();
    });
  };
  return (
    <aside
      ref={pane}
      className="sy-detail"
      data-wide={isWide ? '' : undefined}
      aria-label={t('detail.title', { id })}
      tabIndex={-1}
      onKeyDown={onEscape(close)}
    >
      <header className="sy-detail-head">
        <div>
          <h2 className="sy-text">{id}</h2>
          {task && (
            <p className="sy-row">
              <Status task={task} />
              <span className="sy-dim">{remark(t, task)}</span>
            </p>
          )}
          <Steps steps={task?.steps} />
        </div>
        <Button variant="ghost" aria-label={t('action.close')} onClick={close}>
          <Icon name="close" />
        </Button>
      </header>
      <ErrorBanner error={error} />
      {check && <CheckFailure task={task} check={check} />}
      {task?.finalFailure && <FinalFailure check={task.finalFailure} />}
      {task?.coded.reason && !task.wait && !check && (
        <Banner tone={task.status === 'failed' ? 'warning' : 'info'}>
          {worded(t, task.coded.reason)}
        </Banner>
      )}
      {obstacle && <Banner tone="info">{t('wait.inPlace', { id: obstacle.id })}</Banner>}
      {help && <HelpRequest key={help.id} parentId={parentId} view={view} help={help} />}
      {task && <Actions parentId={parentId} task={task} onEnded={() => pane.current?.focus()} />}
      {task && <TaskRecord parentId={parentId} task={task} />}
    </aside>
  );
}
