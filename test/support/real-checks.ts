/** Writers whose checks really run, with the runners of this machine and no sandbox. */

import { execFile } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import type { TestContext } from 'node:test';
import { environmentOf } from '../../lib/checkout/environment.ts';
import { plansInFinalCheck } from '../../lib/core/model/plan.ts';
import { Repository } from '../../testkit/repository.ts';
import { until } from '../../testkit/wait.ts';
import { Rig } from './rig.ts';
import { folderOf } from './writers.ts';

export async function realProject(t: TestContext, files: Record<string, string>, config = {}) {
  const repo = Repository.create(files);
  const rig = new Rig(t, { maxRework: 0, ...config });
  const parent = await rig.open('parent', repo.root);
  const commands: string[] = [];
  parent.runCommand = (command, seconds, signal, cwd, _isSealed, added) =>
    new Promise((resolve) => {
      commands.push(command);
      const { NODE_TEST_CONTEXT: _, ...inherited } = process.env;
      const { root } = rig.app.checkouts.holding(cwd);
      const env = {
        ...inherited,
        ...environmentOf(repo.root, root, inherited),
        ...added,
        CI: 'true',
      };
      const options = { cwd, env, signal, timeout: seconds * 1_000 };
      const child = execFile('bash', ['-c', command], options, (_error, stdout, stderr) =>
        resolve({
          exitCode: child.exitCode,
          ending: `exit code ${child.exitCode}`,
          stdout,
          stderr,
        }),
      );
    });

  /** In a change, `null` deletes a file. Returns the task once it has ended, or a child or reviewer is asked. */
  async function works(id: string, change: Record<string, string | null>) {
    const run = await parent.run(id);
    await run.write({});
    for (const [file, text] of Object.entries(change))
      if (text === null) rmSync(join(folderOf(run), file));
      else await run.write({ [file]: text });
    rig.clock.jump(1);
    const known = parent.runs.length;
    await run.report();
    const isAsked = ({ task }) => task.id === id || task.owner === id;
    const isOver = () =>
      parent.runs.slice(known).some(isAsked) || /done|failed/.test(parent.task(id).status);
    await until(() => `the verdict on ${id}; it is ${parent.state(id)}`, isOver, 240_000);
    return parent.task(id);
  }

  async function does(id: string, change: Record<string, string | null>, more: object) {
    await parent.dispatch(id, { agent: 'hermes', ...more });
    return works(id, change);
  }

  /** Until nothing but a child or a reviewer is left to move. */
  const settled = () =>
    until(
      'the gates',
      () => {
        const board = rig.app.boards.held(parent.id);
        const isInGate = ({ id }) =>
          parent.task(id).status === 'checking' ||
          (parent.task(id).status === 'running' && !parent.task(id).owner);
        return ![...board.tasks.values()].some(isInGate) && plansInFinalCheck(board).length === 0;
      },
      240_000,
    );

  return { repo, rig, parent, commands, works, does, settled };
}
