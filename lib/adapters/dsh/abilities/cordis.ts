/** What differs between the builds of cordis that hosts carry. */

import type { Context } from '../host-types.ts';

declare module '@deepseek-ai/cordis' {
  interface Events {
    'sisyphus/probe'(): void;
  }
}

/** Hosts after 0.2.2 keep the root under a symbol, and throw if it is read by name. */
export const rootOf = (ctx: Context): Context =>
  Reflect.get(ctx, Symbol.for('cordis.root')) ?? ctx.root;

/** A host that no longer knows the option `prepend` would ignore it without a word. */
export function canListenFirst(ctx: Context): boolean {
  const heard: string[] = [];
  const stops = [
    ctx.on('sisyphus/probe', () => void heard.push('plain')),
    ctx.on('sisyphus/probe', () => void heard.push('prepended'), { prepend: true }),
  ];
  ctx.emit('sisyphus/probe');
  for (const stop of stops) stop();
  return heard[0] === 'prepended';
}
