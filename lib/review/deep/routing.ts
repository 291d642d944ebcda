/** Who reviews which share of the diff, and with what instructions, tools and model. */

import type { ReviewerSetup } from '../../core/model/spec.ts';
import { envelope } from '../../core/text/envelope.ts';
import { type BuiltIn, type Definition, EFFORTS, STANDALONE } from './definitions.ts';
import type { PlacedReviewer } from './project-rules.ts';
import type { Seat } from './seat.ts';
import type { Share } from './shares.ts';
import type { TaggedChange } from './tags.ts';

export interface Assignment extends Seat {
  readonly setup: ReviewerSetup;
}

interface Routing {
  readonly shares: readonly Share[];
  /** Tags of the review as a whole, which count for every share. */
  readonly tags: readonly string[];
  readonly builtIns: readonly BuiltIn[];
  readonly project: readonly PlacedReviewer[];
  readonly allowsShell: boolean;
}

export const seatLabel = ({ reviewer, extensions }: Seat): string =>
  [reviewer, ...extensions].join(' / ');

/** Reviewers that share a child get the most that any asks for. A shell also needs `allowsShell`. */
export function setupFor(
  members: readonly Definition[],
  instructions: string,
  allowsShell: boolean,
): ReviewerSetup {
  const asked = new Set(members.flatMap(({ tools }) => tools));
  if (!allowsShell) asked.delete('bash');
  return {
    instructions,
    tools: [...asked],
    tier: members.some(({ reasoning }) => reasoning === 'flagship') ? 'flagship' : 'workhorse',
    effort: EFFORTS.findLast((level) => members.some(({ effort }) => effort === level)),
  };
}

const labelOf = ({ name, folder }: PlacedReviewer): string =>
  folder ? `${name} (${folder.slice(0, -1)})` : name;

function rulesOf(reviewer: PlacedReviewer, all: readonly PlacedReviewer[]): string {
  const { name, folder, best_for, value, body } = reviewer;
  const nearer = all.filter(
    (other) => other.name === name && other.folder !== folder && other.folder.startsWith(folder),
  );
  const except = nearer.map((other) => other.folder).join(' ') || undefined;
  const attributes = { reviewer: labelOf(reviewer), under: folder || undefined, except };
  return envelope('brief', attributes, `Best for: ${best_for}\nValue: ${value}\n\n${body}`);
}

const EXTENSIONS =
  'The project adds the rules below: apply them too. Begin the issue of a finding that comes ' +
  "from one with its reviewer's name in square brackets.";
const ON_ITS_OWN = "Review only by the project's rules below.";

function assignmentsFor(routing: Routing, { changes }: Share, share: number): Assignment[] {
  const { builtIns, project, allowsShell } = routing;
  const tagsOf = (some: readonly TaggedChange[]): string[] => [
    ...routing.tags,
    ...some.flatMap(({ tags }) => tags),
  ];
  const inShare = new Set(changes);
  const triggered = project.filter(({ trigger, changes: all }) => {
    const own = all.filter((change) => inShare.has(change));
    if (own.length === 0 && changes.length > 0) return false;
    return trigger === 'always' || tagsOf(own).includes(trigger.slice('tag:'.length));
  });
  const suffix = routing.shares.length > 1 ? `.${share + 1}` : '';
  const tags = new Set(tagsOf(changes));

  const extended = builtIns.flatMap((builtIn) => {
    const extensions = triggered.filter((reviewer) => reviewer.extends === builtIn.name);
    if (extensions.length === 0 && ![builtIn.name, ...builtIn.tags].some((tag) => tags.has(tag)))
      return [];
    const added = extensions.map((reviewer) => rulesOf(reviewer, project));
    const instructions = [builtIn.body, ...(added.length > 0 ? [EXTENSIONS, ...added] : [])];
    return {
      name: builtIn.name + suffix,
      reviewer: builtIn.name,
      extensions: extensions.map(labelOf),
      share,
      setup: setupFor([builtIn, ...extensions], instructions.join('\n\n'), allowsShell),
    };
  });
  const alone = triggered
    .filter((reviewer) => reviewer.extends === STANDALONE)
    .map((reviewer) => {
      const namesakes = project.filter(({ name }) => name === reviewer.name);
      const place = namesakes.length > 1 ? `:${namesakes.indexOf(reviewer) + 1}` : '';
      const instructions = `${ON_ITS_OWN}\n\n${rulesOf(reviewer, project)}`;
      return {
        name: reviewer.name + place + suffix,
        reviewer: labelOf(reviewer),
        extensions: [],
        share,
        setup: setupFor([reviewer], instructions, allowsShell),
      };
    });
  return [...extended, ...alone];
}

export const route = (routing: Routing): Assignment[] =>
  routing.shares.flatMap((share, index) => assignmentsFor(routing, share, index));
