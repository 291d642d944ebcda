/** Numbers, times and states in the user's language. */

import { describeHold, isHold } from '../contract/holds.ts';
import { type Coded, type CodedLine, MESSAGES } from '../contract/messages.ts';
import type { Usage } from '../contract/records.ts';
import type { TaskPreview } from '../contract/views.ts';
import type { Measure, Status } from '../contract/vocabulary.ts';
import { messageOf } from '../core/refusal.ts';
import { totalTokens } from '../core/usage.ts';
import { Refused, Unreachable } from './api.ts';
import { claimsOf } from './claims.ts';
import type { Translate } from './context.tsx';

const compact = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });

export const tokens = (count: number): string => compact.format(count);

const cost = (amount: number): string =>
  `$${amount > 0 && amount < 0.1 ? Number(amount.toPrecision(2)) : amount.toFixed(2)}`;

/** Says "at least" if some tokens had no price or were not counted. */
export function costOf(t: Translate, usage: Usage): string {
  if (!usage.unpriced && !usage.unmetered) return cost(usage.cost);
  if (usage.cost > 0) return t('usage.atLeast', { amount: cost(usage.cost) });
  return usage.unmetered ? t('usage.unknown') : '–';
}

/** `count` is a part of the usage's tokens. Some agents count none. */
export function tokensOf(t: Translate, usage: Usage, count = totalTokens(usage)): string {
  if (!usage.unmetered) return tokens(count);
  return count > 0 ? t('usage.atLeast', { amount: tokens(count) }) : t('usage.unknown');
}

export function duration(t: Translate, totalSeconds: number): string {
  if (totalSeconds < 9.95) return t('time.s', { s: Number(Math.max(0, totalSeconds).toFixed(1)) });
  const whole = Math.round(totalSeconds);
  const [h, m, s] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60, whole % 60];
  return h > 0 ? t('time.hm', { h, m }) : m > 0 ? t('time.ms', { m, s }) : t('time.s', { s });
}

export const amountOf = (t: Translate, measure: Measure, value: number): string =>
  measure === 'tokens' ? tokens(value) : measure === 'cost' ? cost(value) : duration(t, value);

export function moment(language: string, at: number): string {
  const isToday = new Date(at).toDateString() === new Date().toDateString();
  const day = isToday ? {} : ({ month: 'short', day: 'numeric' } as const);
  return new Date(at).toLocaleString(language, { ...day, hour: 'numeric', minute: '2-digit' });
}

/** A stored line may have a code from another version. */
function wordedLine(t: Translate, { text, code, values, parts = {} }: CodedLine): string {
  if (!code || !(code in MESSAGES)) return text;
  const inner = Object.entries(parts).map(([name, part]) => [name, worded(t, part)]);
  return t(code, { ...values, ...Object.fromEntries(inner) });
}

export const worded = (t: Translate, message: Coded): string =>
  message.map((line) => wordedLine(t, line)).join('\n');

export function errorText(t: Translate, error: unknown): string {
  if (error instanceof Refused) return worded(t, error.coded);
  if (!(error instanceof Unreachable)) return messageOf(error);
  if (!error.status) return t('link.lost');
  return error.status === 401 ? t('link.login') : t('link.refused', { status: error.status });
}

const IDS_SHOWN = 3;

function waitText(t: Translate, wait: NonNullable<TaskPreview['wait']>): string {
  if (isHold(wait)) return worded(t, describeHold(wait));
  if (wait.kind !== 'after') return t(`wait.${wait.kind}`, { id: 'id' in wait ? wait.id : '' });
  const more = wait.ids.length - IDS_SHOWN;
  const ids = wait.ids.slice(0, IDS_SHOWN).join(', ');
  return t('wait.after', { ids: more > 0 ? `${ids} +${more}` : ids });
}

export type Progress = Pick<
  TaskPreview,
  | 'status'
  | 'stage'
  | 'undone'
  | 'wait'
  | 'cause'
  | 'verdict'
  | 'gates'
  | 'review'
  | 'progress'
  | 'needsApproval'
  | 'dismissed'
  | 'strays'
>;

/** The status, or a closer word where one status covers cases that differ to the user. */
export function stateOf({
  status,
  stage,
  undone,
  wait,
  needsApproval,
}: Progress): Status | 'approval' | 'held' | 'landing' | 'proving' | 'racing' | 'undone' {
  if (wait && (wait.kind === 'held' || isHold(wait))) return 'held';
  if (needsApproval) return 'approval';
  if (undone) return 'undone';
  if (stage === 'prove') return 'proving';
  if (stage === 'race' && status === 'running') return 'racing';
  return stage === 'land' ? 'landing' : status;
}

export function progressText(t: Translate, progress: NonNullable<Progress['progress']>): string {
  const { size, done, failed, cancelled } = progress;
  return [
    failed > 0 && t('group.failed', { count: failed }),
    t('plan.progress', { done, total: size }),
    cancelled > 0 && t('group.cancelled', { count: cancelled }),
  ]
    .filter(Boolean)
    .join(' · ');
}

/** What adds most to a task's status: why it waits, why it failed, or what was verified. */
export function remark(t: Translate, task: Progress): string | undefined {
  if (task.progress && !task.undone) return progressText(t, task.progress);
  if (task.wait) return waitText(t, task.wait);
  if (task.stage === 'land') return t('wait.land');
  if (task.stage === 'prove' || task.stage === 'race') return t(`stage.${task.stage}`);
  if (task.undone) return undefined;
  if (task.cause)
    return (
      t(task.strays ? 'cause.strayed' : `cause.${task.cause}`) +
      (task.dismissed ? ` · ${t('status.dismissed')}` : '')
    );
  if (task.verdict) return t(`verdict.${task.verdict}`);
  if (!task.gates) return undefined;
  return claimsOf(task.gates)
    .map((key) => t(key))
    .join(' · ');
}

export const statusLine = (t: Translate, task: Progress): string =>
  [t(`status.${stateOf(task)}`), remark(t, task)].filter(Boolean).join(' · ');
