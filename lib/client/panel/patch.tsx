/**
 * A patch, file by file, as text. The host's DiffBlock does not fit: it takes a file's old and new
 * text, and has no place for a rename, a mode or a binary file.
 */

import { memo, type ReactNode, useMemo, useState } from 'react';
import { useHost } from '../context.tsx';
import { useFirst } from '../parts/section.tsx';
import { filesIn, type PatchFile, withVisibleControls } from './patch-files.ts';

/** How much is drawn before the user asks for more. */
const AT_FIRST = { files: 20, openFiles: 5, lines: 200 };
const LONGEST_LINE = 2_000;

function Lines({ lines }: Pick<PatchFile, 'lines'>): ReactNode {
  const { t } = useHost();
  const [shown, more] = useFirst(lines, AT_FIRST.lines);
  return (
    <>
      <div className="sy-code sy-patch">
        {[...shown.entries()].map(([index, { kind, text }]) => (
          <div key={index} data-line={kind}>
            {withVisibleControls(text.slice(0, LONGEST_LINE))}
            {text.length > LONGEST_LINE && (
              <span className="sy-tag">
                {t('diff.longLine', { count: text.length - LONGEST_LINE })}
              </span>
            )}
          </div>
        ))}
      </div>
      {more}
    </>
  );
}

function File({ file, startsOpen }: { file: PatchFile; startsOpen: boolean }): ReactNode {
  const [isOpen, setIsOpen] = useState(startsOpen);
  return (
    <details
      className="sy-patch-file"
      open={isOpen}
      onToggle={({ currentTarget }) => setIsOpen(currentTarget.open)}
    >
      <summary className="sy-text">
        <span className="sy-mono sy-strong">{withVisibleControls(file.path)}</span>{' '}
        <span className="sy-dim sy-number">
          +{file.added} −{file.removed}
        </span>
      </summary>
      {isOpen && <Lines lines={file.lines} />}
    </details>
  );
}

export const Patch = memo(({ patch }: { patch: string }): ReactNode => {
  const files = useMemo(() => filesIn(patch), [patch]);
  const [shown, more] = useFirst(files, AT_FIRST.files);
  return (
    <>
      {[...shown.entries()].map(([index, file]) => (
        // A path comes twice if two attempts changed it.
        <File key={`${index} ${file.path}`} file={file} startsOpen={index < AT_FIRST.openFiles} />
      ))}
      {more}
    </>
  );
});
