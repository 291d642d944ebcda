/**
 * A linter of `git diff --cached` or of `main...HEAD` finds nothing in a change that is only edits.
 * So a command that has asked git for either must also pass with the change held in that way.
 */

import { HELD_AS } from '../../checkout/git-directory.ts';
import { isPass } from '../../core/model/check.ts';
import { readsCommits, readsStaged } from '../../core/model/git-calls.ts';
import type { Judge } from '../blame.ts';
import { committedAmong } from '../prepare.ts';
import { keptAdjustments } from './adjustments.ts';
import { committingAsNeeded } from './committed.ts';

/** Judges each command with the change where that looks for it in git. */
export const asGitIsAsked =
  (judge: Judge): Judge =>
  async (context, request) => {
    const verdict = await committingAsNeeded(judge)(context, request);
    const { repository, tree, onto, adjustments = keptAdjustments(repository) } = request;
    if ('error' in verdict || !isPass(verdict) || tree === onto) return verdict;
    for (const [at, command] of request.commands.entries()) {
      const calls = verdict.gitCalls?.[command] ?? [];
      // With that call alone, it only asserts that nothing is staged.
      const mayBeStaged = calls.length > 1 || !committedAmong(context, request).includes(command);
      const isAsked = {
        staged: mayBeStaged && calls.some(readsStaged),
        'on a branch': calls.some(readsCommits),
      };
      for (const way of HELD_AS.filter((each) => isAsked[each])) {
        const commands = request.commands.slice(0, at + 1);
        const held = { ...request, commands, adjustments: [...adjustments, way] };
        const result = await judge(context, held);
        if (!isPass(result)) return result;
      }
    }
    return verdict;
  };
