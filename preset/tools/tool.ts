import type { Tool } from '../../lib/app/tool.ts';

/** Lets the arguments' type be inferred from their schemas. */
export const tool = <Args>(definition: Tool<Args>): Tool<Args> => definition;
