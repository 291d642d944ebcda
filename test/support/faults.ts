import { fileURLToPath } from 'node:url';
import type { WebHost } from '../../testkit/dsh.ts';

export const FAULTS = fileURLToPath(new URL('./faults.mjs', import.meta.url));

export const faults = (host: WebHost, action: string, payload: object = {}) =>
  host.call('/faults', action, payload);

/** Makes a fault strike `times` times where the label or session id holds `match`. */
export const arm = (host: WebHost, fault: string, match: string, times = 1) =>
  faults(host, 'arm', { fault, match, times });
