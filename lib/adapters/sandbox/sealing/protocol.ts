/** What the plugin and the relay in a sealed run say to each other, over two sockets in the run's folder. */

export const RELAY_FILE = 'relay.mjs';
/** Carries lines of JSON: lists of addresses to the relay, and reports back. */
export const CONTROL_SOCKET = 'control';
/** Takes one connection for each that is relayed. It begins with its address, as JSON. */
export const TUNNEL_SOCKET = 'tunnel';
export const ADDRESS_BYTES = 64;

export interface Address {
  readonly host: string;
  readonly port: number;
}

export interface Report {
  /** Something tried to reach beyond the machine. */
  readonly needsNetwork: boolean;
  /** Something called a port on which nothing listened. */
  readonly wasRefused: boolean;
  /** If so, the ports that were in use, as by a server of the command's own. */
  readonly used: readonly number[];
  /** The ports that only root may listen on, and that the relay therefore lacks. */
  readonly privileged: readonly number[];
}
