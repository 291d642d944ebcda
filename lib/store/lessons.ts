/** Lessons per workspace, found by full-text search. */

import { z } from 'zod';
import type { Lesson } from '../contract/records.ts';
import type { StoredLesson } from '../contract/views.ts';
import { SHOWN } from '../core/limits.ts';
import { setAsideAndRemove } from './damage/set-aside.ts';
import type { Database } from './database.ts';
import { firstIssueOf } from './rows.ts';

const MOST_PER_WORKSPACE = 200;
const MOST_IN_ALL = 5_000;
const MOST_PER_BRIEF = 3;
const MOST_QUERY_TERMS = 500;
const MOST_QUERY_CHARACTERS = 8_000;
/** A fact is filed under a whole brief, with which most other briefs share some word. */
const LEAST_SHARED_TERMS: Readonly<Record<Lesson['layer'], number>> = { heuristic: 1, fact: 2 };

/** Words that nearly every brief holds, and which therefore say nothing about a match. */
const COMMON = new Set(
  `a about add after all also always an and any are as at be been before but by can change changed
  changes code constraint constraints context do does don done each end file files first fix for from
  goal has have how if in into is it its js lib make makes making md may must need needs never new no
  none not of on only or other our py report run running runs should so src state task tasks than that
  the their them then there these they this to ts tsx use used uses using was we were what when where
  which will with without work you your
  一个 一下 不能 不要 之前 之后 以及 任务 但是 使用 修改 其他 可以 因为 如果 实现 完成 已经 应该 当前 必须
  我们 所以 所有 执行 报告 或者 文件 时候 没有 添加 然后 状态 目标 相关 确保 约束 背景 要求 运行 这个 这些
  进行 通过 问题 需要 项目 代码 上下 下文`.split(/\s+/),
);

/** A pair of characters with one of these particles spans two words, so it is no term. */
const PARTICLE = /[的了]/;

const UNSPACED = /[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]+/gu;

const bigrams = (run: string): string => {
  const characters = [...run];
  const pairs = characters.slice(1).map((character, index) => characters[index] + character);
  return ` ${pairs.join(' ')} `;
};

/** FTS5 splits on spaces, which Chinese lacks, so its runs become overlapping pairs. */
const wordsOf = (text: string): string[] =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(UNSPACED, bigrams)
    .match(/[\p{L}\p{M}\p{N}]+/gu) ?? [];

const termsOf = (text: string): string[] =>
  [...new Set(wordsOf(text))].filter(
    (word) => word.length > 1 && !COMMON.has(word) && !PARTICLE.test(word),
  );

/** Drops case, spacing and a sentence's punctuation. Other signs count: `a < b` is not `a > b`. */
export const fingerprintOf = (text: string): string =>
  text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s,;!?。、]|\.(?!\S)/g, '');

const lessonSchema = z.object({ layer: z.enum(['fact', 'heuristic']), text: z.string().min(1) });

/** Sets aside each row that is no lesson, and returns the others. */
const parsed = <Row extends { id: number }>(db: Database, rows: Row[]): Row[] =>
  rows.filter((row) => {
    const { error } = lessonSchema.safeParse(row);
    if (error)
      setAsideAndRemove(db, { kind: 'lesson', key: String(row.id), ...firstIssueOf(error) });
    return !error;
  });

/** A lesson that is already there only counts once more. */
export function fileLesson(db: Database, workspace: string, lesson: Lesson, at: number): void {
  const row = db.get<{ id: number; times: number }>(
    `INSERT INTO lessons VALUES (NULL, ?1, ?2, ?3, ?4, 1, ?5)
     ON CONFLICT DO UPDATE SET times = times + 1, at = ?5 RETURNING id, times`,
    ...[workspace, fingerprintOf(lesson.text), lesson.layer, lesson.text, at],
  );
  if (row?.times !== 1) return;
  db.run(
    'INSERT INTO lesson_terms (rowid, terms) VALUES (?, ?)',
    row.id,
    termsOf(lesson.about).join(' '),
  );
  // Facts go before heuristics, since a heuristic was kept on purpose.
  db.run(
    `DELETE FROM lessons WHERE id IN (SELECT id FROM lessons WHERE workspace = ?
       ORDER BY layer = 'heuristic' DESC, at DESC, id DESC LIMIT -1 OFFSET ?)`,
    ...[workspace, MOST_PER_WORKSPACE],
  );
  db.run(
    'DELETE FROM lessons WHERE id IN (SELECT id FROM lessons ORDER BY at DESC LIMIT -1 OFFSET ?)',
    MOST_IN_ALL,
  );
}

/**
 * The terms to search for. Chinese gives too many, so only those on file are kept. English ones all
 * stay, since the index stems them.
 */
function queryFor(db: Database, workspace: string, brief: string): string[] {
  const filed = db.all<{ terms: string }>(
    `SELECT terms FROM lessons JOIN lesson_terms ON lessons.id = lesson_terms.rowid
     WHERE workspace = ?`,
    workspace,
  );
  if (filed.length === 0) return [];
  const known = new Set(filed.flatMap(({ terms }) => terms.split(' ')));
  return termsOf(brief.slice(0, MOST_QUERY_CHARACTERS))
    .filter((term) => known.has(term) || /^[a-z]/.test(term))
    .slice(0, MOST_QUERY_TERMS);
}

/** The few best matches for a brief, within the size budget. */
export function matchLessons(db: Database, workspace: string, brief: string): string[] {
  const terms = queryFor(db, workspace, brief);
  if (terms.length === 0) return [];
  const rows = db.all<Pick<StoredLesson, 'id' | 'layer' | 'text'> & { marked: string }>(
    `SELECT id, layer, text, highlight(lesson_terms, 0, '*', '') AS marked
     FROM lesson_terms JOIN lessons ON lessons.id = lesson_terms.rowid
     WHERE lesson_terms MATCH ? AND workspace = ? ORDER BY rank, at DESC`,
    terms.map((term) => `"${term}"`).join(' OR '),
    workspace,
  );
  let room: number = SHOWN.lessons;
  return parsed(db, rows)
    .filter(({ layer, marked }) => marked.split('*').length - 1 >= LEAST_SHARED_TERMS[layer])
    .slice(0, MOST_PER_BRIEF)
    .map(({ text }) => text)
    .filter((text) => {
      room -= text.length;
      return room >= 0;
    });
}

export const listLessons = (db: Database, workspace: string): StoredLesson[] =>
  parsed(
    db,
    db.all<StoredLesson>(
      'SELECT id, layer, text, times, at FROM lessons WHERE workspace = ? ORDER BY at DESC',
      workspace,
    ),
  );

export const deleteLesson = (db: Database, workspace: string, id: number): boolean =>
  db.run('DELETE FROM lessons WHERE workspace = ? AND id = ?', workspace, id) > 0;
