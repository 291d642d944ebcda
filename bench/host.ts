import { readFileSync } from 'node:fs';
import { loadavg } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parse } from 'yaml';
import { startWeb, type WebHost, writeFiles } from '../testkit/dsh.ts';
import { ROOT, scratchEnv, WHEEL } from '../testkit/hosts.ts';
import { dsh, installedHome } from '../testkit/install.ts';
import { type Figure, figure } from './figures.ts';

/** The host's `standard` preset, with `workflow` allowed the four children that our slots allow. */
export const STANDARD = 'standard-four';

const NPM_STANDARD = 'node_modules/@deepseek-ai/dsh/config/agent-presets/standard/agent.cordis.yml';

function withFourAgents(yaml: string): string {
  const changed = yaml.replace(
    /(dsh-workflow-(?:worker-thread|ptc)'\n +config:\n)( +)/g,
    '$1$2maxConcurrentAgents: 4\n$2',
  );
  if (changed === yaml) throw new Error("The host's standard preset has changed shape.");
  return changed;
}

/** From host 0.1.7 on, a preset is a row of the profile. */
function presetRow(home: string): object {
  const customTags = [
    { tag: 'tag:yaml.org,2002:js', resolve: (source: string) => ({ __jsExpr: source }) },
  ];
  const profile = withFourAgents(dsh(scratchEnv(home), '--profile', 'web', '--dump-config'));
  const rows: { id: string; config?: object }[] = parse(profile, { customTags });
  const row = rows.find(({ id }) => id === 'preset-standard');
  if (!row) throw new Error(`Host ${WHEEL} has no standard preset to compare with. Use another.`);
  return { ...row, id: `preset-${STANDARD}`, config: { ...row.config, id: STANDARD } };
}

export function benchHost(env?: Record<string, string>): Promise<WebHost> {
  const home = installedHome();
  const plugins = [fileURLToPath(new URL('./probe.mjs', import.meta.url))];
  if (WHEEL) return startWeb({ home, env, plugins, patch: [{ insert: [presetRow(home)] }] });
  const composition = withFourAgents(readFileSync(join(ROOT, NPM_STANDARD), 'utf8'));
  writeFiles(home, { [`.agent-presets/${STANDARD}/agent.cordis.yml`]: composition });
  return startWeb({ home, env, plugins });
}

/** Runs a part on a host of its own. The load shows whether the machine was busy with other work. */
export async function onHost(
  part: (host: WebHost) => Promise<Figure[]>,
  env?: Record<string, string>,
): Promise<Figure[]> {
  const before = loadavg()[0]?.toFixed(1);
  const host = await benchHost(env);
  try {
    return [...(await part(host)), figure('Load average before that', `${before}`)];
  } finally {
    await host.close();
  }
}
