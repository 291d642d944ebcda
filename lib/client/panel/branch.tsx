/** Keeps the session's landed changes as commits on a new branch. */

import { type ReactNode, useEffect, useRef, useState } from 'react';
import type { Coded } from '../../contract/messages.ts';
import { useHost } from '../context.tsx';
import { useDraft } from '../drafts.ts';
import { act } from '../feed.ts';
import { worded } from '../format.ts';
import { Banner, ErrorBanner } from '../parts/banner.tsx';
import { Button } from '../parts/controls.tsx';
import { onEscape } from '../parts/escape.ts';
import { useOperation } from '../requests.ts';

interface Props {
  readonly parentId: string;
  readonly onClose: () => void;
}

export function BranchForm({ parentId, onClose }: Props): ReactNode {
  const { t } = useHost();
  const [typed, setTyped] = useDraft(`${parentId} branch`);
  const [account, setAccount] = useState<Coded>();
  const { run, isBusy, error } = useOperation();
  const field = useRef<HTMLInputElement>(null);
  useEffect(() => field.current?.focus(), []);
  const name = typed.trim();
  const create = async (): Promise<void> => {
    // The button is about to be disabled, which would lose the keyboard's focus.
    field.current?.focus();
    setAccount(undefined);
    setAccount(await act({ parentId, action: 'branch', name }));
    setTyped('');
  };
  return (
    <form
      className="sy-stack sy-branch"
      aria-label={t('branch.title')}
      onSubmit={(event) => {
        event.preventDefault();
        if (name) void run(create);
      }}
      onKeyDown={onEscape(onClose)}
    >
      <div className="sy-row">
        <input
          ref={field}
          className="sy-input sy-mono"
          maxLength={200}
          spellCheck={false}
          aria-label={t('branch.name')}
          placeholder={t('branch.name')}
          value={typed}
          onChange={({ target }) => setTyped(target.value)}
        />
        <Button type="submit" variant="primary" disabled={!name || isBusy}>
          {t('branch.create')}
        </Button>
        <span className="sy-dim">{t('branch.hint')}</span>
      </div>
      <ErrorBanner error={error} />
      {account && <Banner tone="info">{worded(t, account)}</Banner>}
    </form>
  );
}
