// Preloaded into the scripts that start hosts, so that stopping `npm run …` stops those hosts too.
import { constants } from 'node:os';

const shell = process.ppid;

// Death by a signal would skip the exit handlers, which end the hosts and remove the scratch folders.
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => {
    const hasOwnHandler = process.listenerCount(signal) > 1;
    if (!hasOwnHandler) process.exit(128 + constants.signals[signal]);
  });
}

function isShellGone() {
  // Windows gives an orphan no new parent.
  if (process.platform !== 'win32') return process.ppid !== shell;
  try {
    return !process.kill(shell, 0);
  } catch {
    return true;
  }
}

// npm passes a signal only to the shell that runs the script, and dash then dies without passing it on.
const watch = setInterval(() => {
  if (!isShellGone()) return;
  clearInterval(watch);
  process.emit('SIGTERM');
}, 200).unref();

await import('tsx');
