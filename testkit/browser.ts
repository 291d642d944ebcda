/** Chromium on the real host's WebUI. */

import { copyFileSync, existsSync, realpathSync, renameSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import {
  type Browser,
  type BrowserContextOptions,
  chromium,
  type Locator,
  type Page,
} from 'playwright-core';
import { type HostOptions, startWeb, type WebHost, writeFiles } from './dsh.ts';
import { WHEEL } from './hosts.ts';
import { installedHome, scratch } from './install.ts';
import { Session } from './session.ts';

const executablePath = ['chromium', 'chromium-browser', 'google-chrome']
  .flatMap((name) => (process.env.PATH ?? '').split(delimiter).map((path) => join(path, name)))
  .find(existsSync);

const MISSING = 'there is no chromium on PATH; install it to run the browser tests';

/** A suite's `skip` option. Where a browser is required the suite runs, and fails. */
export const skip = !executablePath && process.env.SISYPHUS_REQUIRE_BROWSER !== '1' && MISSING;

const QUIET_FLAGS = [
  ...['--disable-gpu', '--disable-quic', '--no-first-run', '--disable-sync'],
  ...['--disable-background-networking', '--disable-component-update'],
];

/**
 * Homes share installed files by hard links, and each new link changes the file's ctime. dsh 0.2 takes
 * that for a rebuild and reloads the module in mid-test, so this home gets a copy of its own.
 */
function unshareClient(home: string): void {
  const path = realpathSync(join(home, 'profiles/web/node_modules/dsh-sisyphus/dist/client.js'));
  copyFileSync(path, `${path}.own`);
  renameSync(`${path}.own`, path);
}

/** Skips the host's welcome dialog, and works around the packaging faults of the PyPI builds. */
function readyForBrowser(options: HostOptions): HostOptions {
  const home = options.home ?? installedHome();
  unshareClient(home);
  const patch = [...(options.patch ?? [])];
  if (WHEEL?.startsWith('0.2'))
    patch.push({ id: 'ui-settings-general', config: { welcomeNoticeVersion: '2026-09-28.1' } });
  else
    writeFiles(home, { 'settings.yaml': 'ui-onboarding:\n  welcomeNoticeVersion: 2026-08-13.1\n' });
  const repair = JSON.stringify(join(import.meta.dirname, 'wheel-repair.cjs'));
  const env = { ...(WHEEL && { NODE_OPTIONS: `--require ${repair}` }), ...options.env };
  return { ...options, home, patch, env };
}

export class WebUi {
  readonly host: WebHost;
  readonly workspace: string;
  /** Console errors, uncaught exceptions, dialogs, and requests to anywhere but the host. */
  readonly faults: string[] = [];
  readonly #browser: Browser;
  readonly #workspaceId: string;
  #hasSessions = false;

  constructor(host: WebHost, browser: Browser, workspace: string, workspaceId: string) {
    this.host = host;
    this.workspace = workspace;
    this.#browser = browser;
    this.#workspaceId = workspaceId;
  }

  static async start(options: HostOptions = {}): Promise<WebUi> {
    if (!executablePath) throw new Error(`Cannot start a browser: ${MISSING}.`);
    const [host, browser] = await Promise.all([
      startWeb(readyForBrowser(options)),
      chromium.launch({ executablePath, args: QUIET_FLAGS }),
    ]);
    const path = writeFiles(join(scratch('work'), 'shop'), { 'README.md': '# Shop\n' });
    const { workspace } = await host.api('workspace.create', { path });
    return new WebUi(host, browser, path, workspace.workspaceId);
  }

  /** A new session, which the sidebar lists under this title once it has a message. */
  async session(title: string): Promise<Session> {
    this.#hasSessions = true;
    const { sessionId } = await this.host.api('session.create', {
      workspaceId: this.#workspaceId,
      agentPreset: 'sisyphus',
    });
    if (title) await this.host.api('session.rename', { sessionId, title });
    return new Session(this.host, sessionId, this.workspace);
  }

  async page(options: BrowserContextOptions = {}): Promise<Page> {
    const viewport = { width: 1440, height: 900 };
    const page = await this.#browser.newPage({ locale: 'en-US', viewport, ...options });
    page.setDefaultTimeout(Number(process.env.SISYPHUS_PATIENCE_MS ?? 60_000));
    page.on('console', (line) => {
      // The host logs this when its sidebar is closed while a session is still opening there.
      if (/^Sidebar Session opening failed: .* is released/.test(line.text())) return;
      if (line.type() === 'error') this.faults.push(`${line.text()} ${line.location().url}`);
    });
    page.on('pageerror', (error) => this.faults.push(String(error.stack)));
    page.on('dialog', (dialog) => this.faults.push(`dialog: ${dialog.message()}`));
    page.on('request', (request) => {
      const { protocol, origin } = new URL(request.url());
      if (protocol.startsWith('http') && origin !== this.host.url) this.faults.push(request.url());
    });
    await page.goto(this.host.loginUrl);
    // A page that is starting adopts any blank session, and dsh 0.2 then resets its preset.
    // Let the page open its own session first, so that it cannot adopt one that a test creates.
    if (!this.#hasSessions) await page.getByRole('treeitem', { selected: true }).waitFor();
    return page;
  }

  async close(): Promise<void> {
    await Promise.all([this.#browser.close(), this.host.close()]);
  }
}

/** Opens a session's Orchestration tab and returns the panel. The sidebar lists only the newest few. */
export async function openPanel(
  page: Page,
  title: string,
  tab = 'Orchestration',
): Promise<Locator> {
  await page.getByRole('treeitem').getByText(title, { exact: true }).click();
  await page.getByRole('navigation').getByText(title, { exact: true }).waitFor();
  await page.getByRole('tab', { name: tab }).click();
  return page.getByRole('region', { name: tab });
}

/** The newer hosts fold away the tool calls of a turn that has ended. */
export async function unfoldCalls(page: Page): Promise<void> {
  const unfold = (name: RegExp): Promise<void> =>
    page.getByRole('button', { name, expanded: false }).first().click();
  if (WHEEL) await unfold(/^Completed in|tool calls/);
  if (WHEEL?.startsWith('0.2')) await unfold(/^Called tools/);
}

export async function openSettings(page: Page): Promise<void> {
  if (WHEEL?.startsWith('0.2')) {
    await page.getByRole('button', { name: /^(Account menu|账.菜单)$/ }).click();
    await page.getByRole('menuitem', { name: /^(Settings|设置)/ }).click();
  } else await page.getByRole('button', { name: /^(Settings|设置)$/ }).click();
  await page.getByRole('dialog').getByText('Sisyphus', { exact: true }).click();
}
