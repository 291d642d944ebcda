/** The plan that is compared with the host's own tools: four chains of three tasks. */

import { call, type Reply } from '../testkit/model.ts';

export const CHAINS = [0, 1, 2, 3];
export const LINKS = [0, 1, 2];
export const ORCHESTRATOR_MS = 300;
/** How long the model takes for one request of a child, in each chain. */
export const CHAIN_MS = [300, 500, 700, 900];

/** `brief` is an expression of the chain `c`, the link `l`, and the previous link's result `p`. */
export const workflowOf = (brief: string): Reply =>
  call('workflow', {
    script: `return pipeline([${CHAINS}],...[${LINKS}].map(l=>(p,c)=>agent(${brief})))`,
    meta: { name: 'plan', description: 'Four chains' },
  });
