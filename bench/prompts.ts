/** The text that is sent with every request: the orchestrator's, and a child's. */

import type { WebHost } from '../testkit/dsh.ts';
import { call, type Request } from '../testkit/model.ts';
import { Repository } from '../testkit/repository.ts';
import { goWork } from '../testkit/session.ts';
import { type Figure, figure, times, whole } from './figures.ts';
import { onHost, STANDARD } from './host.ts';

const prefixOf = ({ system, tools }: Pick<Request, 'system' | 'tools'>): string =>
  system + JSON.stringify(tools);

/** In the order in which a provider reads it, and so caches it. */
const textOf = (request: Request): string =>
  prefixOf(request) + request.messages.map(({ text }) => text).join('');

function sharedPart(one: string, other: string): number {
  let length = 0;
  while (length < one.length && one[length] === other[length]) length += 1;
  return length / Math.max(one.length, other.length);
}

function ofOrchestrator(ours: readonly Request[], standard: Request): Figure[] {
  const [first = standard] = ours;
  const ownTools = first.tools.filter(({ name }) => !standard.toolNames.includes(name));
  const ownPrompt = first.system
    .split('\n\n')
    .filter((paragraph) => !standard.system.includes(paragraph.split('/')[0] ?? ''));
  const added = prefixOf({ system: ownPrompt.join('\n\n'), tools: ownTools }).length;
  const [total, theirs] = [prefixOf(first).length, prefixOf(standard).length];
  const isStable = ours.every((request) => prefixOf(request) === prefixOf(first));
  return [
    figure(
      'Prompt and tool schemas that we add',
      `${whole(added)} characters`,
      'at most 8,000',
      added <= 8_000,
    ),
    figure(
      "The orchestrator's prompt and schemas",
      `${whole(total)} characters; \`standard\` ${whole(theirs)}`,
      "below `standard`'s",
      total < theirs,
    ),
    figure(
      'Those from request to request',
      isStable ? 'identical' : 'change',
      'identical',
      isStable,
    ),
  ];
}

const briefOf = (name: string): string => `${name}: change the module.`.padEnd(200, ' And so on.');

async function measure(host: WebHost): Promise<Figure[]> {
  const workspace = Repository.create({ 'a.txt': '' }).root;
  const [ours, standard] = [
    await host.open({ workspace }),
    await host.open({ workspace, preset: STANDARD }),
  ];
  await ours.act(
    ...['First', 'Second'].map((name) =>
      goWork('hephaestus', briefOf(name), { check: 'npm test' }),
    ),
  );
  const asked = await standard.respond(
    call('subagent', { description: 'Third', prompt: briefOf('Third') }),
  );
  const [first, second, theirs] = await Promise.all([
    ours.child('First').next(),
    ours.child('Second').next(),
    standard.child('Third').next(),
  ]);
  const [own, other] = [prefixOf(first).length, prefixOf(theirs).length];
  const shared = sharedPart(textOf(first), textOf(second));
  return [
    ...ofOrchestrator(ours.self.requests, asked),
    figure(
      "A writer's prompt and schemas",
      `${whole(own)} characters; a \`subagent\` child's ${whole(other)} (${times(own / other)})`,
      'at most 0.7×',
      own <= 0.7 * other,
    ),
    figure(
      'Shared start of the first requests of two writers, in different checkouts',
      `${(100 * shared).toFixed(1)}%`,
      'at least 90%',
      shared >= 0.9,
    ),
  ];
}

export const benchPrompts = (): Promise<Figure[]> => onHost(measure);
