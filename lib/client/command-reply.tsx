/** The answer to `/sisyphus`: in full in the chat, or above the message box when no chat shows it. */

import { type ReactNode, useEffect, useRef } from 'react';
import { coded, inEnglish } from '../contract/messages.ts';
import { useHost } from './context.tsx';
import { useFeed } from './feed.ts';
import { moment, worded } from './format.ts';
import type { CommandNode } from './host.ts';
import { useOnScreen } from './on-screen.ts';
import { Patch } from './panel/patch.tsx';
import { Banner } from './parts/banner.tsx';
import { Button } from './parts/controls.tsx';
import { Icon } from './parts/icon.tsx';
import { SharedMap, useShared } from './shared-map.ts';

const LOADED_AT = Date.now();

/** By session: the time of the latest reply that the user has seen. */
const seen = new SharedMap<number>();

interface ReplyProps {
  readonly sessionId: string;
  readonly text: string;
  readonly isError: boolean;
}

function Reply({ sessionId, text, isError }: ReplyProps): ReactNode {
  const { t } = useHost();
  const { codedReplies = [] } = useFeed(sessionId);
  if (text.startsWith('diff --git ')) return <Patch patch={text} />;
  const message = worded(t, codedReplies.find((each) => inEnglish(each) === text) ?? coded(text));
  if (isError) return <Banner tone="failed">{message}</Banner>;
  return (
    <p className="sy-text" role="status">
      {message}
    </p>
  );
}

export function CommandCard({
  sessionId,
  node: { args, outcome },
}: {
  sessionId: string;
  node: CommandNode;
}): ReactNode {
  const { t } = useHost();
  const { reply } = useFeed(sessionId);
  const shownAt = reply && reply.text === outcome?.text ? reply.at : undefined;
  const card = useRef<HTMLDivElement>(null);
  // Newer hosts fold the card away when the turn during which the command was given ends.
  useEffect(() => {
    if (!shownAt || !card.current) return undefined;
    let wasInView = false;
    const observer = new IntersectionObserver((entries) => {
      const isInView = entries.at(-1)?.isIntersecting ?? false;
      const isFolded = card.current?.checkVisibility?.() === false;
      if (isInView) seen.set(sessionId, shownAt);
      else if (wasInView && isFolded) seen.set(sessionId, LOADED_AT);
      wasInView = isInView;
    });
    observer.observe(card.current);
    return () => observer.disconnect();
  }, [sessionId, shownAt]);
  return (
    <div ref={card} className="sy sy-reply sy-stack">
      <p className="sy-line sy-mono sy-dim">/sisyphus {args?.trim()}</p>
      {outcome ? (
        <Reply sessionId={sessionId} text={outcome.text ?? ''} isError={outcome.kind === 'error'} />
      ) : (
        <p className="sy-dim">{t('status.running')}</p>
      )}
    </div>
  );
}

export function UnseenReply({ sessionId }: { sessionId: string }): ReactNode {
  const { t, language } = useHost();
  const { reply } = useFeed(sessionId);
  // A blank session has no header, and so no badge to say this.
  useOnScreen(sessionId);
  const seenAt = useShared(seen, sessionId) ?? LOADED_AT;
  if (!reply || reply.at <= seenAt) return null;
  return (
    <section className="sy sy-reply sy-docked" aria-label={t('reply.title')}>
      <div className="sy-stack">
        <p className="sy-mono sy-dim">/sisyphus · {moment(language, reply.at)}</p>
        <Reply sessionId={sessionId} text={reply.text} isError={reply.isError} />
      </div>
      <Button
        variant="ghost"
        aria-label={t('reply.close')}
        onClick={() => seen.set(sessionId, reply.at)}
      >
        <Icon name="close" />
      </Button>
    </section>
  );
}
