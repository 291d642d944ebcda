import type { Context } from '../host-types.ts';

/** Shows older hosts a folder of presets, until the plugin unloads. */
export function addPresetRoot(ctx: Context, path: string): void {
  // The host's launcher overwrites roots that a profile sets, so the live list is changed.
  const roots = ctx.agentPresets.roots as Context['agentPresets']['roots'][number][];
  const root = { path, trust: 'system' } as const;
  ctx.effect(() => {
    roots.push(root);
    return () => void roots.splice(roots.indexOf(root), 1);
  });
}
