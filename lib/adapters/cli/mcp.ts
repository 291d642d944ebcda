/** `sisyphus mcp`. */

import { rolesIn } from '../../app/project.ts';
import { EXIT_CODES } from '../../contract/report.ts';
import { sleep } from '../../engine/clock.ts';
import type { Ports } from '../../engine/ports.ts';
import { McpOrchestrator } from '../mcp/orchestrator.ts';
import { serveTools } from '../mcp/server.ts';
import type { CliCommand, Invocation } from './command.ts';
import { RUNNER_OPTION } from './command.ts';
import type { StoredSession } from './standalone.ts';
import { attach, newSessionId, sessionsOf } from './standalone.ts';

/** A client that reconnects starts the new server while the old one is still ending. */
const HANDOVER_MS = 3_000;
/** Within this time a client may ask again for work that has ended. */
const RECENT_MS = 3_600_000;

/** The session that a client has left unfinished, or else a new one. Another client's stays theirs. */
async function openSession(invocation: Invocation): Promise<Ports> {
  const { app, workspace } = invocation;
  const own = (): StoredSession[] =>
    sessionsOf(invocation, 'mcp-').filter(
      ({ id }) => app.boards.peek(id)?.head.workspace === workspace,
    );
  const until = app.clock.now() + HANDOVER_MS;
  while (own()[0]?.isTaken && app.clock.now() < until) await sleep(app.clock, 100);
  const left = own().find(({ isTaken }) => !isTaken);
  const board = left && app.boards.peek(left.id);
  const isLive =
    board &&
    (board.tasks.size > 0 ||
      board.inbox.some(({ wake }) => wake !== 'never') ||
      app.clock.now() - board.head.updatedAt < RECENT_MS);
  return attach(invocation, isLive ? board.parentId : newSessionId('mcp'));
}

export const mcp: CliCommand = {
  about:
    "Serve the orchestrator's tools on standard input and output, to Claude Code, Codex or an editor",
  options: { runner: RUNNER_OPTION },
  async run(invocation) {
    const { app, workspace, signal } = invocation;
    const orchestrator = new McpOrchestrator(app, () => openSession(invocation));
    const instructions = app.prompts.forParent(rolesIn(app, workspace).all, 'mcp');
    await serveTools({ tools: orchestrator.tools, instructions }, process.stdin, process.stdout);
    await new Promise((resolve) => {
      process.stdin.on('end', resolve).on('close', resolve);
      signal.addEventListener('abort', resolve);
    });
    return EXIT_CODES.done;
  },
};
