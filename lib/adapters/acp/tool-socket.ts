/** Gives an agent our tools. It starts a small program as an MCP server, which passes all on to a socket of ours. */

import { once } from 'node:events';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { createServer, type Socket } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import type { McpServer } from '@agentclientprotocol/sdk';
import type { Offer } from '../mcp/server.ts';
import { loadServer, serveTools } from '../mcp/server.ts';
import { someNode } from '../sandbox/sealing/probe.ts';

const PIPE = `const socket = require('node:net').connect(process.argv[2]);
process.stdin.pipe(socket).on('close', () => process.exit()).pipe(process.stdout);
`;

export interface ToolSocket {
  /** The agent must be able to read it. */
  readonly folder: string;
  readonly server: McpServer;
  close(): Promise<void>;
}

export async function openToolSocket(offer: Offer): Promise<ToolSocket> {
  const isWindows = process.platform === 'win32';
  // Not in the data folder or TMPDIR: a socket's path may have only 107 bytes.
  const folder = await mkdtemp(join(isWindows ? tmpdir() : '/tmp', 'dsh-sisyphus-run-'));
  const [program, path] = [
    join(folder, 'tools.cjs'),
    isWindows ? `\\\\.\\pipe\\${basename(folder)}` : join(folder, 'tools'),
  ];
  const sockets = new Set<Socket>();
  const listener = createServer((socket) => {
    sockets.add(socket.on('error', () => {}));
    serveTools(offer, socket, socket).catch(() => socket.destroy());
  });
  const close = async (): Promise<void> => {
    listener.close();
    for (const socket of sockets) socket.destroy();
    await rm(folder, { recursive: true, force: true });
  };
  try {
    await Promise.all([
      writeFile(program, PIPE),
      once(listener.listen(path), 'listening'),
      loadServer(),
    ]);
    return {
      folder,
      close,
      server: { name: 'sisyphus', command: someNode(), args: [program, path], env: [] },
    };
  } catch (error) {
    await close();
    throw error;
  }
}
