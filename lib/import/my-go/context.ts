import type { Services } from '../../engine/job.ts';

/** What only the host can tell of dsh-my-go. */
export interface Predecessor {
  readonly ledgerPath: string;
  /** Its section of the host's settings, or its patch row's `config`. */
  settings(): unknown;
  /** The parent of each stored child session, by the child's id. */
  parentsOfChildren(): Promise<ReadonlyMap<string, string>>;
}

export interface Importer extends Services {
  readonly predecessor: Predecessor;
  readonly signal: AbortSignal;
}

export interface Report {
  readonly summary: string;
  readonly problems: readonly string[];
}
