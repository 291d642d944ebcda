import type { Context, MessageSource, PluginSource } from '../host-types.ts';

/** From this session format on, a message whose source has the kind `plugin` fails its turn. */
const NAMES_PLUGIN_IN_KIND = 4;

/**
 * Gives a source as the host's session format stores it. A host migrates each session that it opens
 * to its own format, and messages are made only for live agents, so any of those tells the format.
 */
export function sourceFor(agents: Context['agents']): (source: PluginSource) => MessageSource {
  let format: number | undefined;
  return (source) => {
    format ??= agents.list()[0]?.session.header.version;
    if ((format ?? 0) < NAMES_PLUGIN_IN_KIND) return source;
    const { plugin, ...rest } = source;
    // The older typings cannot express this kind.
    return { ...rest, kind: `plugin:${plugin}` } as unknown as MessageSource;
  };
}
