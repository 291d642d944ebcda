/** Idle parents as `.jsonl.zst` files: a header line, then each of their rows. */

import { hash } from 'node:crypto';
import { existsSync } from 'node:fs';
import { open, readdir, readFile, rm } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { z } from 'zod';
import type { Data } from '../contract/records.ts';
import type { ParentId } from '../contract/vocabulary.ts';
import { messageOf, Refusal } from '../core/refusal.ts';
import { setAsideReason } from './damage/lost.ts';
import { type Flaw, setAside, warnOfFlaws } from './damage/set-aside.ts';
import type { Database } from './database.ts';
import { privateDirectory } from './files.ts';
import { FORMAT } from './format.ts';
import { currentName, upgradeParent } from './migrations.ts';
import { readerOf, Unreadable } from './rows.ts';
import { saveNotice } from './save.ts';

const ROWS_PER_FRAME = 500;
const EXTENSION = '.jsonl.zst';

/** Each table that holds a parent's rows: the column that names the parent, and the rows' order. */
const TABLES = {
  parents: { parent: 'id', order: 'rowid' },
  format_1_events: { parent: 'parent_id', order: 'revision' },
  events: { parent: 'parent_id', order: 'revision' },
  plans: { parent: 'parent_id', order: 'id' },
  tasks: { parent: 'parent_id', order: 'rowid' },
  notices: { parent: 'parent_id', order: 'rowid' },
} as const;
type Table = keyof typeof TABLES;
const TABLE_NAMES = Object.keys(TABLES) as [Table, ...Table[]];

const headerSchema = z.object({ format: z.int().min(1), parentId: z.string(), rows: z.int() });
const lineSchema = z.object({
  table: z.enum(TABLE_NAMES),
  values: z.array(z.union([z.string(), z.number(), z.null()])),
});
const readLine = readerOf(lineSchema);

// Loaded on first use: most runs never touch an archive, and the module is a native addon.
async function zstd(): Promise<typeof import('@mongodb-js/zstd')> {
  try {
    return (await import('@mongodb-js/zstd')).default;
  } catch (error) {
    throw new Refusal(
      'ledger_failed',
      `Archives need @mongodb-js/zstd, which does not load on ${process.platform}-${process.arch}: ` +
        `${messageOf(error).split('\n')[0]}. Install the plugin again, or use an x64 build of Node.`,
      { cause: error },
    );
  }
}

const directoryOf = (db: Database): string => join(dirname(db.path), 'archive');

async function writeRows(db: Database, parentId: ParentId, path: string): Promise<void> {
  const { compress } = await zstd();
  const file = await open(path, 'w', 0o600);
  const writeFrame = async (lines: readonly object[]): Promise<void> => {
    const text = lines.map((line) => `${JSON.stringify(line)}\n`).join('');
    await file.appendFile(await compress(Buffer.from(text)));
  };
  try {
    const tables = TABLE_NAMES.map((table) => {
      const { parent, order } = TABLES[table];
      const sql = `SELECT ${order} AS id FROM ${table} WHERE ${parent} = ? ORDER BY 1`;
      return { table, ids: db.all<{ id: number | string }>(sql, parentId).map(({ id }) => id) };
    });
    // A file that is cut off between two frames still decompresses, so the header counts the rows.
    const count = tables.reduce((sum, { ids }) => sum + ids.length, 0);
    await writeFrame([{ format: FORMAT, parentId, rows: count }]);
    for (const { table, ids } of tables) {
      const { parent, order } = TABLES[table];
      for (let start = 0; start < ids.length; start += ROWS_PER_FRAME) {
        const rows = db.all<object>(
          `SELECT * FROM ${table} WHERE ${parent} = ?
           AND ${order} IN (SELECT value FROM json_each(?)) ORDER BY ${order}`,
          parentId,
          JSON.stringify(ids.slice(start, start + ROWS_PER_FRAME)),
        );
        await writeFrame(rows.map((row) => ({ table, values: Object.values(row) })));
      }
    }
    await file.sync();
  } finally {
    await file.close();
  }
}

/** The rows go only once the file is safe, and only if nobody used the parent meanwhile. */
async function archive(
  db: Database,
  parentId: ParentId,
  revision: number,
  idleSince: number,
): Promise<void> {
  const stem = hash('sha256', parentId).slice(0, 24);
  // Two hosts may archive at once, so each writes a file of its own.
  const name = `${stem}-${crypto.randomUUID().slice(0, 8)}${EXTENSION}`;
  const path = join(privateDirectory(directoryOf(db)), name);
  let moved = false;
  try {
    await writeRows(db, parentId, path);
    moved = db.transaction(() => {
      const sql =
        'SELECT 1 FROM parents WHERE id = ? AND revision = ? AND updated_at < ? AND owner IS NULL';
      if (!db.get(sql, parentId, revision, idleSince)) return false;
      removeParent(db, parentId);
      db.run('INSERT INTO archives VALUES (?, ?)', parentId, name);
      db.touch();
      return true;
    });
  } finally {
    if (!moved) await rm(path, { force: true });
  }
}

export function removeParent(db: Database, parentId: ParentId): void {
  for (const table of TABLE_NAMES)
    db.run(`DELETE FROM ${table} WHERE ${TABLES[table].parent} = ?`, parentId);
}

export async function archiveIdle(
  db: Database,
  idleSince: number,
  signal?: AbortSignal,
): Promise<void> {
  const idle = db.all<{ id: ParentId; revision: number }>(
    'SELECT id, revision FROM parents WHERE updated_at < ? AND owner IS NULL',
    idleSince,
  );
  for (const { id, revision } of idle) {
    if (signal?.aborted) return;
    await archive(db, id, revision, idleSince);
  }
}

export const archiveOf = (db: Database, parentId: ParentId): string | undefined =>
  db.get<{ file: string }>('SELECT file FROM archives WHERE parent_id = ?', parentId)?.file;

interface Contents {
  readonly parentId: string;
  readonly format: number;
  readonly rows: readonly Data<typeof lineSchema>[];
  readonly flaws: readonly Flaw[];
}

function parse(text: string): Contents {
  const [first = '', ...lines] = text.trimEnd().split('\n');
  const { format, parentId, rows: count } = headerSchema.parse(JSON.parse(first));
  if (format > FORMAT)
    throw new Error(`it has format ${format}, which needs a newer version of dsh-sisyphus`);
  if (lines.length !== count) throw new Error(`it holds ${lines.length} of its ${count} rows`);
  const flaws: Flaw[] = [];
  const rows = lines.flatMap((line, index) => {
    const row = readLine(line);
    if (!(row instanceof Unreadable)) return row;
    flaws.push({ kind: 'archive line', key: String(index + 2), problem: row.problem, line });
    return [];
  });
  if (!rows.some(({ table }) => table === 'parents'))
    throw new Error("the session's own record is damaged");
  return { parentId, format, rows, flaws };
}

async function read(path: string): Promise<Contents> {
  const { decompress } = await zstd();
  try {
    return parse((await decompress(await readFile(path))).toString());
  } catch (error) {
    throw new Refusal(
      'ledger_failed',
      `This session's tasks are archived in ${path}, which cannot be read: ${messageOf(error)}. ` +
        'Restore that file from a backup, or go on in a new session.',
      { cause: error },
    );
  }
}

/** Brings a parent back whole. Does nothing unless it is archived. */
export async function restore(db: Database, parentId: ParentId): Promise<void> {
  const name = archiveOf(db, parentId);
  if (!name) return;
  const path = join(directoryOf(db), name);
  const contents = await read(path).catch((error: unknown) => {
    if (archiveOf(db, parentId) === name) throw error;
    // Someone else restored it first, and removed the file.
    return undefined;
  });
  if (!contents) return;
  const { format, rows, flaws } = contents;
  db.transaction(() => {
    if (db.run('DELETE FROM archives WHERE parent_id = ? AND file = ?', parentId, name) === 0)
      return;
    for (const { table, values } of rows) {
      const places = values.map(() => '?').join();
      db.run(`INSERT INTO ${currentName(table, format)} VALUES (${places})`, ...values);
    }
    upgradeParent(db, parentId, format);
    for (const flaw of flaws) {
      const id = `aside-${setAside(db, parentId, flaw)}`;
      const text = `${setAsideReason(flaw)} A task or a notice may be missing: check with orchestration_status.`;
      saveNotice(db, parentId, { id, at: Date.now(), text, wake: 'never' });
    }
    db.run('UPDATE parents SET updated_at = ? WHERE id = ?', Date.now(), parentId);
    db.touch();
  });
  warnOfFlaws(db, db.warnings, parentId);
  await rm(path, { force: true });
}

/** Lists the archives of parents that the ledger has never heard of: it replaced a damaged one. */
export async function adoptArchives(db: Database): Promise<void> {
  const directory = directoryOf(db);
  if (!existsSync(directory)) return;
  const listed = new Set(
    db.all<{ file: string }>('SELECT file FROM archives').map(({ file }) => file),
  );
  for (const name of await readdir(directory)) {
    if (listed.has(name) || !name.endsWith(EXTENSION)) continue;
    // An unlisted file that cannot be read was never finished, so the ledger kept its rows.
    const contents = await read(join(directory, name)).catch(() => undefined);
    if (!contents) continue;
    db.run(
      `INSERT OR IGNORE INTO archives
       SELECT ?1, ?2 WHERE NOT EXISTS (SELECT 1 FROM parents WHERE id = ?1)`,
      ...[contents.parentId, name],
    );
  }
}
