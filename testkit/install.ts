/** Packs the plugin, and installs it into scratch homes outside the checkout as a user would. */

import { execFileSync, execSync } from 'node:child_process';
import {
  cpSync,
  existsSync,
  linkSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  realpathSync,
  rmSync,
  symlinkSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { basename, dirname, join } from 'node:path';
import { dshCommand, ROOT, scratchEnv, WHEEL, withTools } from './hosts.ts';

const scratches: string[] = [];
process.on('exit', () => {
  if (process.env.SISYPHUS_KEEP) return;
  for (const directory of scratches)
    rmSync(directory, { recursive: true, force: true, maxRetries: 3 });
});

/** The host's sandbox lets any command write to /tmp, so nothing there would show confinement. */
const OUTSIDE_TMP = existsSync('/var/tmp') ? '/var/tmp' : tmpdir();

/** Removed at exit, unless SISYPHUS_KEEP is set. */
export function scratch(name: string, within = OUTSIDE_TMP): string {
  const directory = realpathSync(mkdtempSync(join(within, `sisyphus-${name}-`)));
  scratches.push(directory);
  return directory;
}

/** In code mode a wheel runs itself in its sandbox, which hides /tmp, and a clone may lie there. */
export function dshCommandOutsideTmp(): [string, ...string[]] {
  if (!WHEEL) return dshCommand();
  const [program] = dshCommand();
  const copy = scratch('wheel');
  cpSync(dirname(program), copy, { recursive: true });
  return [join(copy, basename(program))];
}

export function dsh(env: NodeJS.ProcessEnv, ...args: string[]): string {
  const [program, ...prefix] = dshCommand();
  return execFileSync(program, [...prefix, ...args], {
    env,
    cwd: tmpdir(),
    encoding: 'utf8',
    stdio: 'pipe',
  });
}

/** Builds the source as it is now into the `dist` of another folder. */
export function buildInto(folder: string): void {
  execFileSync(process.execPath, [join(ROOT, 'scripts/build.mjs'), join(folder, 'dist')]);
}

/** Builds in a private copy: dist/ is in git, and other runs in this folder may be packing too. */
export function pack(destination: string): string {
  const copy = scratch('package');
  const { files }: { files: string[] } = JSON.parse(
    readFileSync(join(ROOT, 'package.json'), 'utf8'),
  );
  for (const file of ['package.json', 'LICENSE', ...files.filter((each) => each !== 'dist')])
    cpSync(join(ROOT, file), join(copy, file), { recursive: true });
  buildInto(copy);
  // Through a shell, since on Windows npm is a batch file.
  const name = execSync('npm pack --silent', { cwd: copy, env: withTools(), encoding: 'utf8' });
  const tarball = join(destination, name.trim());
  cpSync(join(copy, name.trim()), tarball);
  return tarball;
}

/** A home with the plugin in both profiles. Test processes share it through SISYPHUS_TEMPLATE. */
export function templateHome(): string {
  if (process.env.SISYPHUS_TEMPLATE) return process.env.SISYPHUS_TEMPLATE;
  const home = scratch('template');
  const tarball = pack(home);
  for (const profile of ['web', 'headless'])
    dsh(scratchEnv(home), 'plugin', '--profile', profile, 'add', tarball);
  process.env.SISYPHUS_TEMPLATE = home;
  return home;
}

/** Installed packages are never written to, so they are linked instead of copied. */
function linkTree(from: string, to: string): void {
  mkdirSync(to);
  for (const entry of readdirSync(from, { withFileTypes: true })) {
    const [source, target] = [join(from, entry.name), join(to, entry.name)];
    if (entry.isDirectory()) linkTree(source, target);
    else if (entry.isSymbolicLink()) symlinkSync(readlinkSync(source), target);
    else linkSync(source, target);
  }
}

export function installedHome(): string {
  const home = scratch('home');
  for (const profile of ['web', 'headless']) {
    const from = join(templateHome(), 'profiles', profile);
    const to = join(home, 'profiles', profile);
    const modules = join(from, 'node_modules');
    cpSync(from, to, { recursive: true, filter: (path) => path !== modules });
    if (existsSync(modules)) linkTree(modules, join(to, 'node_modules'));
  }
  return home;
}
