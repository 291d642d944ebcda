import type { CatalogueEntry } from '../../../contract/views.ts';
import { messageOf, quote } from '../../../core/refusal.ts';
import type { Catalogue } from '../../../engine/ports.ts';
import type { Context } from '../host-types.ts';

/** Asks the host each time, so a failed look-up is never remembered. */
export function catalogueOf(ctx: Context): Catalogue {
  const providers = (): string[] => ctx.llm.listProviders().map(({ id }) => id);

  const effortsOf = async (provider: string, model: string): Promise<string[]> =>
    (await ctx.llm.resolveModelInfo(provider, model)).reasoning?.efforts.map(({ id }) => id) ?? [];

  const entriesOf = async (provider: string): Promise<CatalogueEntry[]> =>
    Promise.all(
      (await ctx.llm.listModels(provider)).map(async ({ id, name }) => ({
        provider,
        model: id,
        name,
        efforts: await effortsOf(provider, id),
      })),
    );

  return {
    async list() {
      const failures: string[] = [];
      const lists = await Promise.all(
        providers().map((provider) =>
          entriesOf(provider).catch((error: unknown) => {
            failures.push(`${provider}: ${messageOf(error)}`);
            return [];
          }),
        ),
      );
      return { models: lists.flat(), failures };
    },

    providers,

    // The host's own tool for images refuses a model that does not declare them, too.
    canSee: async ({ provider, model }) =>
      (await ctx.llm.resolveModelInfo(provider, model)).inputModalities?.includes('image') ?? false,

    async providersOf(model) {
      const all = providers();
      const lists = await Promise.allSettled(all.map((provider) => ctx.llm.listModels(provider)));
      return all.filter((_, index) => {
        const list = lists[index];
        return list?.status === 'fulfilled' && list.value.some(({ id }) => id === model);
      });
    },

    // An unlisted model is no problem in itself: providers accept models that the host does not list.
    async problemWith({ provider, model, reasoningEffort }) {
      if (!providers().includes(provider)) {
        return `the host has no provider ${quote(provider)}, only ${providers().join(', ')}`;
      }
      try {
        const efforts = await effortsOf(provider, model);
        if (!reasoningEffort || efforts.includes(reasoningEffort)) return undefined;
        const known = efforts.length > 0 ? `only ${efforts.join(', ')}` : 'nor any other';
        return `${quote(model)} has no reasoning effort ${quote(reasoningEffort)}, ${known}`;
      } catch (error) {
        return `the host could not look up the model ${quote(model)} (${messageOf(error)})`;
      }
    },
  };
}
