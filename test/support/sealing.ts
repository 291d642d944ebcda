import { probe } from '../../lib/adapters/sandbox/sealing/probe.ts';

/** A test's `skip` option. */
export const skipUnsealed =
  !(await probe()).node &&
  'checks cannot have a network of their own here, so they take turns; install bubblewrap to run this';
