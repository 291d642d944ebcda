import type { Context } from '../host-types.ts';

type Roots = Context['agentPresets']['roots'];

/** Shows older hosts a folder of presets, until the plugin unloads. */
export function addPresetRoot(ctx: Context, liveRoots: Roots, path: string): void {
  // The host's launcher overwrites roots that a profile sets, so the live list is changed.
  const roots = liveRoots as Roots[number][];
  const root = { path, trust: 'system' } as const;
  ctx.effect(() => {
    roots.push(root);
    return () => void roots.splice(roots.indexOf(root), 1);
  });
}
