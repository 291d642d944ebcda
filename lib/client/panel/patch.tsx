/**
 * A patch, file by file, as text. The host's DiffBlock does not fit: it takes a file's old and new
 * text, and has no place for a rename, a mode or a binary file.
 */

import { memo, type ReactNode, useMemo, useState } from 'react';
import { useHost } from '../context.tsx';
import { MessageForm } from '../parts/controls.tsx';
import { useFirst } from '../parts/section.tsx';
import type { PatchLine } from './patch-files.ts';
import { filesIn, type PatchFile, withVisibleControls } from './patch-files.ts';

/** How much is drawn before the user asks for more. */
const AT_FIRST = { files: 20, openFiles: 5, lines: 200 };
const LONGEST_LINE = 2_000;

/** What a task's pane adds to its diff. Paths are from the workspace. */
export interface Remarks {
  /** The workspace, from the repository's root. */
  readonly folder?: string;
  readonly unpinned: readonly { readonly path: string; readonly line: number }[];
  /** Absent if the task takes no message. */
  readonly comment?: {
    readonly draftKey: string;
    readonly submit: string;
    send(place: string, text: string): Promise<unknown>;
  };
}

function Line({
  path,
  line: { kind, text, number },
  remarks,
}: {
  path: string;
  line: PatchLine;
  remarks?: Remarks;
}): ReactNode {
  const { t } = useHost();
  const [isOpen, setIsOpen] = useState(false);
  const { comment, unpinned = [] } = remarks ?? {};
  const isUnpinned =
    kind !== 'removed' && unpinned.some((each) => each.path === path && each.line === number);
  const label = t(kind === 'removed' ? 'diff.commentOld' : 'diff.comment', { line: number ?? 0 });
  // A child chose the file's name, so it is quoted.
  const place = `${JSON.stringify(path)}, ${kind === 'removed' ? 'removed line' : 'line'} ${number}`;
  return (
    <>
      <div data-line={kind} data-unpinned={isUnpinned ? '' : undefined}>
        {comment && number !== undefined ? (
          <button
            type="button"
            className="sy-line-number"
            data-number={number}
            aria-label={label}
            title={label}
            aria-expanded={isOpen}
            onClick={() => setIsOpen(!isOpen)}
          />
        ) : (
          <span className="sy-line-number" data-number={number} />
        )}
        {withVisibleControls(text.slice(0, LONGEST_LINE))}
        {text.length > LONGEST_LINE && (
          <span className="sy-tag">
            {t('diff.longLine', { count: text.length - LONGEST_LINE })}
          </span>
        )}
        {isUnpinned && (
          <span className="sy-tag" data-tag="verify">
            {t('diff.unpinned')}
          </span>
        )}
      </div>
      {isOpen && comment && (
        <MessageForm
          draftKey={`${comment.draftKey} ${place}`}
          label={label}
          submit={comment.submit}
          takesFocus
          onSend={(words) => comment.send(place, words).then(() => setIsOpen(false))}
        />
      )}
    </>
  );
}

function Lines({
  file: { path, lines },
  remarks,
}: {
  file: PatchFile;
  remarks?: Remarks;
}): ReactNode {
  const [shown, more] = useFirst(lines, AT_FIRST.lines);
  return (
    <>
      <div className="sy-code sy-patch">
        {[...shown.entries()].map(([index, line]) => (
          <Line key={index} path={path} line={line} remarks={remarks} />
        ))}
      </div>
      {more}
    </>
  );
}

function File({
  file,
  startsOpen,
  remarks,
}: {
  file: PatchFile;
  startsOpen: boolean;
  remarks?: Remarks;
}): ReactNode {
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
      {isOpen && <Lines file={file} remarks={remarks} />}
    </details>
  );
}

export const Patch = memo(({ patch, remarks }: { patch: string; remarks?: Remarks }): ReactNode => {
  const folder = remarks?.folder;
  const files = useMemo(() => filesIn(patch, folder), [patch, folder]);
  const [shown, more] = useFirst(files, AT_FIRST.files);
  return (
    <>
      {[...shown.entries()].map(([index, file]) => (
        // A path comes twice if two attempts changed it.
        <File
          key={`${index} ${file.path}`}
          file={file}
          remarks={remarks}
          startsOpen={
            index < AT_FIRST.openFiles || !!remarks?.unpinned.some(({ path }) => path === file.path)
          }
        />
      ))}
      {more}
    </>
  );
});
