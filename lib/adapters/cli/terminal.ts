/** The command line's output. A terminal gets a line of progress that is redrawn, and a log only plain lines. */

import type { Terminal } from './headless.ts';

const REDRAW_MS = 500;
const CLEAR_LINE = '\r\x1b[2K';

export class ProcessTerminal implements Terminal {
  readonly reportFile = process.env.SISYPHUS_REPORT || undefined;
  readonly #ended = Promise.withResolvers<number>();
  readonly #began = performance.now();
  #progress?: () => string;
  #isDrawn = false;

  constructor() {
    // A reader such as `head` may go, and the work must still end in order.
    for (const stream of [process.stdout, process.stderr]) stream.on('error', () => {});
    // It also keeps the process alive while only timers in the background are due.
    setInterval(() => this.#draw(), REDRAW_MS);
  }

  /** The code of the first `exitWith`. */
  get ended(): Promise<number> {
    return this.#ended.promise;
  }

  follow(progress: () => string): void {
    if (process.stderr.isTTY && process.env.TERM !== 'dumb') this.#progress = progress;
  }

  #draw(): void {
    const text = this.#progress?.();
    if (!text) return;
    const line = `${Math.round((performance.now() - this.#began) / 1000)} s: ${text}`;
    process.stderr.write(CLEAR_LINE + line.slice(0, (process.stderr.columns || 80) - 1));
    this.#isDrawn = true;
  }

  #clear(): void {
    if (this.#isDrawn) process.stderr.write(CLEAR_LINE);
    this.#isDrawn = false;
  }

  /** Exactly these characters. */
  write(text: string): void {
    this.#clear();
    process.stdout.write(text);
  }

  readonly out = (text: string): void => this.write(`${text}\n`);

  readonly err = (text: string): void => {
    this.#clear();
    process.stderr.write(`${text}\n`);
  };

  exitWith(code: number): void {
    this.#progress = undefined;
    this.#clear();
    this.#ended.resolve(code);
  }

  /** A pipe takes its output bit by bit, and an exit would cut that off. */
  async flush(): Promise<void> {
    for (const stream of [process.stdout, process.stderr])
      await new Promise((resolve) => stream.write('', resolve));
  }
}
