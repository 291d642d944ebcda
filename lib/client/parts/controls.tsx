import { Button as HostButton } from '@deepseek-ai/dsh-client-ui-primitives';
import { type ComponentProps, type ReactNode, useEffect, useRef, useState } from 'react';
import { useHost } from '../context.tsx';
import { useDraft } from '../drafts.ts';
import { useOperation } from '../requests.ts';
import { ErrorBanner } from './banner.tsx';
import { onEscape } from './escape.ts';

type ButtonProps = ComponentProps<typeof HostButton>;

/**
 * Unless it `repeats`, it ignores the second click of a double click. By then the first may have been
 * answered, and another button may have taken this one's place.
 */
export const Button = ({
  repeats,
  onClick,
  ...props
}: ButtonProps & { repeats?: boolean }): ReactNode => (
  <HostButton
    type="button"
    variant="outline"
    size="sm"
    {...props}
    onClick={(event) => (event.detail > 1 && !repeats ? event.preventDefault() : onClick?.(event))}
  />
);

interface ConfirmProps extends Omit<ButtonProps, 'onClick'> {
  readonly question: string;
  readonly onConfirm: () => void;
}

/** For what cannot be undone. It asks in place and focuses "No", so a stray Enter is harmless. */
export function ConfirmButton({ question, onConfirm, ...props }: ConfirmProps): ReactNode {
  const { t } = useHost();
  const [stage, setStage] = useState<'idle' | 'asking' | 'answered'>('idle');
  if (stage !== 'asking')
    return (
      <Button {...props} autoFocus={stage === 'answered'} onClick={() => setStage('asking')} />
    );
  const confirm = (): void => {
    setStage('answered');
    onConfirm();
  };
  return (
    <fieldset
      className="sy-row sy-confirm"
      aria-label={question}
      onKeyDown={onEscape(() => setStage('answered'))}
    >
      <span>{question}</span>
      <Button variant="primary" onClick={confirm}>
        {t('action.yes')}
      </Button>
      <Button autoFocus onClick={() => setStage('answered')}>
        {t('action.no')}
      </Button>
    </fieldset>
  );
}

interface MessageProps {
  readonly draftKey: string;
  readonly label: string;
  readonly submit: string;
  /** Sent when nothing is typed. Without it, text is required. */
  readonly whenBlank?: string;
  /** For a form that the user has just opened. */
  readonly takesFocus?: boolean;
  readonly onSend: (text: string) => Promise<unknown>;
}

/** Enter sends and Shift+Enter breaks the line, as in the host's composer. A refusal keeps the text. */
export function MessageForm({
  draftKey,
  label,
  submit,
  whenBlank,
  takesFocus,
  onSend,
}: MessageProps): ReactNode {
  const [text, setText] = useDraft(draftKey);
  const form = useRef<HTMLFormElement>(null);
  const { run, isBusy, error } = useOperation();
  useEffect(() => {
    if (takesFocus) form.current?.querySelector('textarea')?.focus();
  }, [takesFocus]);
  const message = text.trim() ? text : whenBlank;
  return (
    <form
      ref={form}
      className="sy-stack"
      onSubmit={(event) => {
        event.preventDefault();
        if (message) void run(() => onSend(message).then(() => setText('')));
      }}
    >
      <div className="sy-message">
        <textarea
          className="sy-input"
          rows={1}
          aria-label={label}
          placeholder={label}
          value={text}
          onChange={(event) => setText(event.target.value)}
          onKeyDown={(event) => {
            if (event.key !== 'Enter' || event.shiftKey || event.nativeEvent.isComposing) return;
            event.preventDefault();
            form.current?.requestSubmit();
          }}
        />
        <Button type="submit" variant="primary" disabled={!message || isBusy}>
          {submit}
        </Button>
      </div>
      <ErrorBanner error={error} />
    </form>
  );
}

interface SwitchProps {
  readonly label: string;
  readonly isOn: boolean;
  readonly onChange: (isOn: boolean) => void;
}

export const Switch = ({ label, isOn, onChange }: SwitchProps): ReactNode => (
  <button
    type="button"
    role="switch"
    className="sy-switch"
    aria-checked={isOn}
    onClick={() => onChange(!isOn)}
  >
    <span className="sy-switch-track" />
    {label}
  </button>
);
