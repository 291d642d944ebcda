// The 0.1.5 wheel cannot list the presets inside its executable, but can read one whose path is known.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

export function apply(ctx) {
  const manifest = createRequire(process.argv[1]).resolve(
    '@deepseek-ai/dsh-agent-presets/package.json',
  );
  const folder = join(process.env.DSH_HOME, '.agent-presets', 'standard');
  mkdirSync(folder, { recursive: true });
  writeFileSync(
    join(folder, 'agent.cordis.yml'),
    readFileSync(join(dirname(manifest), 'presets/standard/agent.cordis.yml')),
  );
  ctx.provide('standardCopied', {});
}
