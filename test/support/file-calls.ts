/** Lets a test act between the synchronous file calls of the code under test. */

import fs from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';

const WRITING = [
  ...['renameSync', 'unlinkSync', 'mkdirSync', 'rmdirSync', 'writeFileSync', 'symlinkSync'],
  ...['chmodSync', 'utimesSync', 'appendFileSync', 'truncateSync', 'linkSync'],
] as const;

/** Calls `before` ahead of each call that writes, until the result is called. It may throw. */
export function beforeWrites(before: (call: string, paths: string[]) => void): () => void {
  const originals = WRITING.map((name) => [name, fs[name]] as const);
  let isInside = false;
  for (const [name, original] of originals) {
    fs[name] = (...args) => {
      if (isInside) return original(...args);
      isInside = true;
      try {
        before(name, args.slice(0, name === 'renameSync' ? 2 : 1).map(String));
        return original(...args);
      } finally {
        isInside = false;
      }
    };
  }
  syncBuiltinESMExports();
  return () => {
    for (const [name, original] of originals) fs[name] = original;
    syncBuiltinESMExports();
  };
}

/** Acts once, just before a landing puts this file in place. */
export function whenWriting(path: string, act: () => void): void {
  const stop = beforeWrites((call, [, target]) => {
    if (call !== 'renameSync' || target !== path) return;
    stop();
    act();
  });
}
