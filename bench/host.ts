import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { startWeb, type WebHost, writeFiles } from '../testkit/dsh.ts';
import { ROOT } from '../testkit/hosts.ts';
import { installedHome } from '../testkit/install.ts';

/** The host's `standard` preset, with `workflow` allowed the four children that our slots allow. */
export const STANDARD = 'standard-four';

export function benchHost(): Promise<WebHost> {
  const source = join(
    ROOT,
    'node_modules/@deepseek-ai/dsh/config/agent-presets/standard/agent.cordis.yml',
  );
  const composition = readFileSync(source, 'utf8').replace(
    /(dsh-workflow-worker-thread'\n +config:\n)( +)/,
    '$1$2maxConcurrentAgents: 4\n$2',
  );
  if (!composition.includes('maxConcurrentAgents: 4'))
    throw new Error(`${source} has changed shape.`);
  const home = writeFiles(installedHome(), {
    [`.agent-presets/${STANDARD}/agent.cordis.yml`]: composition,
  });
  return startWeb({ home, plugins: [fileURLToPath(new URL('./probe.mjs', import.meta.url))] });
}
