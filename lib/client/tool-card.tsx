/** Our tool calls in the chat: one line like the host's own, with the task's live status. */

import { type ComponentType, type ReactNode, useState } from 'react';
import { useHost, useParentId } from './context.tsx';
import { useTask } from './feed.ts';
import { showTab, type ToolBlock } from './host.ts';
import { Button } from './parts/controls.tsx';
import { Icon } from './parts/icon.tsx';
import { Status } from './parts/status.tsx';
import { select } from './selection.ts';

/** The arguments that sum up a call of each tool. */
const SUMMARIES = {
  go_work: ['id', 'agent', 'prompt'],
  run_plan: ['plan'],
  continue: ['id', 'prompt'],
  forward: ['from', 'target', 'prompt'],
  cancel_work: ['id'],
  orchestration_status: ['id'],
  list_subagents: [],
  deep_review: ['pr', 'base', 'head', 'requirements'],
  need_help: ['content'],
  note: ['to', 'text'],
  submit_review: [],
} as const;

type ToolName = keyof typeof SUMMARIES;
export const TOOLS = Object.keys(SUMMARIES) as ToolName[];

function argumentsOf(block: ToolBlock): Record<string, unknown> {
  try {
    return { ...JSON.parse(block.call?.argsRaw ?? block.argsRaw ?? '') };
  } catch {
    // The arguments are still streaming, or are not JSON, which the host reports as the call's error.
    return {};
  }
}

function textOf(value: unknown): string {
  if (typeof value !== 'object' || value === null) return String(value ?? '');
  if (!Array.isArray(value))
    return Object.entries(value)
      .map(([key, item]) => `${key}: ${textOf(item)}`)
      .join('\n');
  return value.map(textOf).join(typeof value[0] === 'object' ? '\n\n' : ', ');
}

interface Props {
  readonly sessionId: string;
  readonly block?: ToolBlock;
}

function Card({ name, sessionId, block = {} }: Props & { name: ToolName }): ReactNode {
  const { t } = useHost();
  const [isOpen, setOpen] = useState(false);
  const parentId = useParentId(sessionId);
  const taskId = block.meta?.taskId;
  const task = useTask(parentId, name === 'go_work' || name === 'deep_review' ? taskId : undefined);
  const args = argumentsOf(block);
  const output = block.content?.map(({ text }) => text).join('\n');
  const summary = SUMMARIES[name].map((key) => textOf(args[key]).slice(0, 300)).filter(Boolean);
  return (
    <div className="sy sy-call" data-tool={name}>
      <button
        type="button"
        className="sy-call-row"
        aria-expanded={isOpen}
        onClick={() => setOpen(!isOpen)}
      >
        <Icon name={isOpen ? 'open' : block.isError ? 'failed' : 'plan'} />
        <span className="sy-call-title">{t(`tool.${name}`)}</span>
        <span className={block.isError ? 'sy-line sy-bad' : 'sy-line'}>
          {block.isError ? output : summary.join(' · ')}
        </span>
        {task?.verdict && <span className="sy-status">{t(`verdict.${task.verdict}`)}</span>}
        {task && <Status task={task} />}
      </button>
      {isOpen && (
        <div className="sy-call-body">
          <dl className="sy-facts">
            {Object.entries(args).map(([key, value]) => (
              <div key={key}>
                <dt>{key}</dt>
                <dd className="sy-text">{textOf(value)}</dd>
              </div>
            ))}
          </dl>
          {output && <p className="sy-text sy-dim">{output}</p>}
          {taskId && (
            <Button
              onClick={(event) => {
                select(parentId, taskId);
                showTab(t('tab'), event.currentTarget);
              }}
            >
              {t('action.showTask')}
            </Button>
          )}
        </div>
      )}
    </div>
  );
}

export const toolCard =
  (name: ToolName): ComponentType<Props> =>
  ({ sessionId, block }) => <Card name={name} sessionId={sessionId} block={block} />;
