/** Files that only their owner can read, and locks on them. */

import { chmodSync, closeSync, existsSync, mkdirSync, openSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';

export const SQLITE_BUSY = 5;
export const BUSY_TIMEOUT_MS = 5_000;

export function sqliteCode(error: unknown): number | undefined {
  const code = error instanceof Error && 'errcode' in error ? error.errcode : undefined;
  return typeof code === 'number' ? code & 0xff : undefined;
}

/** A database file and SQLite's side files, as far as they exist. */
export const filesOf = (path: string): string[] =>
  ['', '-wal', '-shm', '-journal'].map((suffix) => path + suffix).filter(existsSync);

export function privateDirectory(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  chmodSync(path, 0o700);
  return path;
}

/** SQLite gives its side files the mode of the main file. */
export function privateFile(path: string): string {
  // Closing a file drops every lock that this process has on it, so one that exists is not opened.
  if (!existsSync(path)) closeSync(openSync(path, 'a', 0o600));
  chmodSync(path, 0o600);
  return path;
}

/** Locks a file until the result is closed or the process ends, however it ends. */
export function lockFile(path: string, timeout: number): DatabaseSync {
  const lock = new DatabaseSync(privateFile(path), { timeout });
  try {
    lock.exec('PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE');
    return lock;
  } catch (error) {
    lock.close();
    throw error;
  }
}

/** As `lockFile`, but undefined at once if another process has the lock. */
export function tryLockFile(path: string): DatabaseSync | undefined {
  try {
    return lockFile(path, 0);
  } catch (error) {
    if (sqliteCode(error) === SQLITE_BUSY) return undefined;
    throw error;
  }
}
