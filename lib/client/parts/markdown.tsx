import { MarkdownText, writeClipboard } from '@deepseek-ai/dsh-client-ui-primitives';
import { memo, type ReactNode, useMemo, useState } from 'react';
import { useHost } from '../context.tsx';
import { Button } from './controls.tsx';
import { withoutImages } from './without-images.ts';

export const Markdown = memo(({ text }: { text: string }): ReactNode => {
  const { t } = useHost();
  // dsh 0.1.0 reads `codeLabels`, and later versions `labels`.
  const wording = useMemo(() => {
    const code = { copyLabel: t('action.copy'), copiedLabel: t('copy.done') };
    return { codeLabels: code, labels: { code, footnotes: t('detail.footnotes') } };
  }, [t]);
  return (
    <div className="sy-markdown">
      {[...withoutImages(text).entries()].map(([index, document]) => (
        <MarkdownText key={index} text={document} {...wording} />
      ))}
    </div>
  );
});

export function CopyButton({ text }: { text: string }): ReactNode {
  const { t } = useHost();
  const [outcome, setOutcome] = useState<'done' | 'failed'>();
  return (
    <Button
      aria-live="polite"
      onClick={async () => setOutcome((await writeClipboard(text)) ? 'done' : 'failed')}
      onBlur={() => setOutcome(undefined)}
    >
      {t(outcome ? `copy.${outcome}` : 'action.copy')}
    </Button>
  );
}
