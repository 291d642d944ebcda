/** Has the tests of a check's command read, each time that it is started. */

import { join, relative } from 'node:path';
import type { Checkout } from '../../checkout/checkout.ts';
import { makeAlike } from '../../checkout/likeness.ts';
import { gitCallsIn } from '../../core/model/git-calls.ts';
import { failedIn } from '../../core/model/tests.ts';
import type { JobContext } from '../../engine/job.ts';
import { checkoutSite } from '../../engine/site.ts';
import type { Ignored } from '../../git/snapshots/ignored.ts';
import { textOfFile } from '../../system/entries.ts';
import { showOwnFolder } from '../command/own-folder.ts';
import type { Watch } from '../command/run.ts';
import { adjust, OWN_FOLDER } from '../excuses/adjustments.ts';
import type { TreeRequest } from '../request.ts';
import { GIT_TRACE } from './probes.ts';
import { readTests } from './read.ts';
import { watchReports } from './reports.ts';

/** The exit code of these may stand for more than one runner's tests. */
const IS_COMPOUND =
  /[;&|\n]|^\s*(\w+=\S*\s+)*(\S*\.sh|npm|pnpm|yarn|bun|make|just|(ba|z)?sh|turbo|tox|\S*gradlew?|\S*mvnw?)(\s|$)/;
const RUNNERS_FAILURE = 1;
/** What runners print about being probed. */
const PROBES_NOISE =
  /warning: `--logfile` is deprecated\n?|Test results written to: \S*probes\S*\n?/g;

export function watchTests(
  context: JobContext,
  checkout: Checkout,
  request: TreeRequest,
  command: string,
  { user, hasInstalled }: { user: Ignored; hasInstalled: boolean },
): Watch {
  const { tree, terms, isLenient, variation, seconds, trusted, adjustments = [] } = request;
  const site = checkoutSite(context.parent, checkout);
  let listReports = async (): Promise<string[]> => [];
  const trace = join(checkout.root, GIT_TRACE);
  let began = 0;
  let { directory } = site;
  return {
    seconds,
    ...variation,
    ...(trusted && { trusted, isCutOff: true }),
    adjustments,
    async begin() {
      await makeAlike(checkout, user);
      if (adjustments.includes(OWN_FOLDER)) {
        const layer = { tree, user, isPrepared: hasInstalled || !!terms.setup };
        const written = await showOwnFolder(context, checkout, request, layer);
        directory = join(written, relative(checkout.root, site.directory));
      }
      listReports = await watchReports(site.directory, directory, command, terms.reports);
      began = context.clock.now();
      const probes = await context.probes.install(checkout, {
        isLenient,
        focus: variation?.focus,
        keepsGit: adjustments.includes(OWN_FOLDER),
      });
      return { ...(await adjust(checkout, adjustments)), ...probes };
    },
    async end(ended, stdout) {
      const calls = gitCallsIn(textOfFile(trace), [checkout.root, checkout.repository.root]);
      const output = ended.output.replace(PROBES_NOISE, '');
      const result = {
        ...ended,
        output,
        seconds: (context.clock.now() - began) / 1_000,
        ...(calls.length > 0 && { gitCalls: { [command]: calls } }),
      };
      if (ended.exitCode === null) return result;
      const reading = readTests(
        checkout.root,
        { ...site, directory },
        { stdout, reports: await listReports() },
      );
      // A runner that has crashed may have written half a report. The check has failed all the same.
      const found = await (ended.exitCode === 0 ? reading : reading.catch(() => undefined));
      if (!found) return result;
      const { tests, isUnprobed } = found;
      const readings = [{ command, tests, output }];
      const isAssumedLenient =
        isLenient &&
        isUnprobed &&
        ended.exitCode === RUNNERS_FAILURE &&
        !IS_COMPOUND.test(command) &&
        failedIn(tests).length > 0;
      return isAssumedLenient
        ? { ...result, readings, isAssumedLenient, exitCode: 0 }
        : { ...result, readings };
    },
  };
}
