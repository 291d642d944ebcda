/** The tools that a child on an outside agent gets. */

import { callOf } from '../../app/call.ts';
import { invoke } from '../../app/tools/invoke.ts';
import { jsonSchemaOf } from '../../app/tools/schema.ts';
import { audienceOf } from '../../app/tools/tool.ts';
import type { Job } from '../../engine/job.ts';
import type { Site } from '../../engine/ports.ts';
import { TOOLS } from '../../plans/tools.ts';
import type { ServedTool } from '../mcp/server.ts';

/** `onConcluded` is called once it has asked for help, or handed in its review. */
export function toolsOfChild(job: Job, site: Site, onConcluded: () => void): ServedTool[] {
  const { task, parent } = job;
  const call = callOf(job, { ...job, origin: { plan: task.plan, workspace: parent.workspace } });
  return TOOLS.flatMap((tool) => {
    const schema = tool.args[audienceOf(task)];
    if (!schema || tool.isFor?.(task) === false) return [];
    const run = async (input: unknown): Promise<string> => {
      job.signal.throwIfAborted();
      const { text, endsTurn } = await invoke(call, tool, schema, input, site);
      if (endsTurn) onConcluded();
      return endsTurn ? `${text} End your turn now, with no other call.` : text;
    };
    return {
      name: tool.name,
      description: tool.description,
      parameters: jsonSchemaOf(schema),
      run,
    };
  });
}
