/** What conflicts cost in model requests, with the default slots. */

import type { WebHost } from '../testkit/dsh.ts';
import { bash, type Request } from '../testkit/model.ts';
import { Repository } from '../testkit/repository.ts';
import { goWork } from '../testkit/session.ts';
import { type Figure, figure } from './figures.ts';
import { onHost } from './host.ts';
import { patiently } from './watch.ts';

interface Cost {
  readonly rounds: number;
  readonly failed: number;
  readonly isWhole: boolean;
}

/** `edit` gives the command with which a writer makes its change, and with which it resolves a conflict. */
async function race(host: WebHost, count: number, edit: (id: string) => string): Promise<Cost> {
  const ids = Array.from({ length: count }, (_, index) => `w${index}x`);
  const repo = Repository.create({ list: 'start\n' });
  const session = await host.open({ workspace: repo.root });
  let runs = 0;
  for (const id of ids)
    session.child(`Write ${id}`).always(({ results }: Request) => {
      if (results.length > 0) return 'Written.';
      runs += 1;
      return bash(edit(id));
    });
  await session.respond(ids.map((id) => goWork('hermes', `Write ${id}`, { id })));
  const ended = await patiently('the writers', async () => {
    const { history = [] } = (await session.board()) ?? {};
    return history.length === count && history;
  });
  const words = repo.read('list')?.split(/\s+/) ?? [];
  return {
    rounds: runs - count,
    failed: ended.filter(({ status }) => status !== 'done').length,
    isWhole: ids.every((id) => words.filter((word) => word === id).length === 1),
  };
}

const inOneLine = (id: string): string => `words=$(git show HEAD:list); echo "$words ${id}" > list`;
const appended = (id: string): string => `echo ${id} >> list`;

const said = ({ rounds, failed, isWhole }: Cost): string =>
  `${rounds} round(s) of resolving, ${failed} failed${isWhole ? '' : '; an edit was lost'}`;

export const benchConflicts = (): Promise<Figure[]> =>
  onHost(async (host) => {
    const figures: Figure[] = [];
    for (const count of [8, 40]) {
      const cost = await race(host, count, inOneLine);
      const isMet = cost.isWhole && cost.failed === 0 && cost.rounds < count;
      figures.push(
        figure(
          `${count} writers of one line`,
          said(cost),
          `at most ${count - 1}, and none fails`,
          isMet,
        ),
      );
    }
    const cost = await race(host, 40, appended);
    return [
      ...figures,
      figure(
        '40 entries in one changelog',
        said(cost),
        'no round',
        cost.isWhole && cost.rounds === 0,
      ),
    ];
  });
