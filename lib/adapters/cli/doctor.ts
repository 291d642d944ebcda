/** `sisyphus doctor`: what works on this machine, and what to do about the rest. */

import { bindWriter } from '../../app/admission/writers.ts';
import { openUsersCall } from '../../app/call.ts';
import { loadSettings } from '../../app/settings.ts';
import { requireRepository } from '../../app/workspace.ts';
import { configuredModels } from '../../config/configured-models.ts';
import { PROJECT_FOLDER, readProject } from '../../config/project.ts';
import { allRunners, programOfRunner, runnerNamed } from '../../config/runners.ts';
import { inEnglish } from '../../contract/messages.ts';
import { EXIT_CODES } from '../../contract/report.ts';
import { untilAborted } from '../../core/abort.ts';
import { type CheckResult, isPass, testsOf } from '../../core/model/check.ts';
import { commandsOf, NO_GATES } from '../../core/model/spec.ts';
import { countRun, failedIn, skippedIn } from '../../core/model/tests.ts';
import { messageOf } from '../../core/refusal.ts';
import { lines, listed, tail } from '../../core/text/excerpt.ts';
import { lackOfGit } from '../../git/repository.ts';
import { gitText } from '../../git/run.ts';
import { repositoryRoot } from '../../git/snapshots/shadow.ts';
import { printable } from '../../plans/summary.ts';
import { forgetPasses } from '../../verify/excuses/last-pass.ts';
import { evaluateSuite } from '../../verify/suite.ts';
import { tryRunner } from '../acp/runners.ts';
import type { CliCommand, Invocation } from './command.ts';
import { forgetProof } from './prove.ts';
import { attach, newSessionId } from './standalone.ts';

/** Resolves to what it found, and rejects with what to do. */
type Examination = readonly [subject: string, examine: () => Promise<string>, isOptional?: boolean];

const fail = (problem: string): never => {
  throw new Error(problem);
};

async function examineGit({ workspace: cwd }: Invocation): Promise<string> {
  const lack = await lackOfGit(cwd);
  return lack ? fail(`${lack}. Update git.`) : gitText(['version'], { cwd });
}

async function examineSandbox({ confiner, sealer }: Invocation): Promise<string> {
  await confiner.require();
  if (confiner.isOff) return 'off, by your settings: agents and checks have all your rights';
  const { node } = await sealer.prepare();
  return `${process.platform === 'darwin' ? 'Seatbelt' : 'bubblewrap'}; checks ${node ? 'run side by side, each on its own loopback' : 'take turns'}`;
}

async function examineSettings({ app, workspace }: Invocation): Promise<string> {
  const { problems } = loadSettings(app);
  if (problems.length > 0) fail(lines(...problems));
  readProject(workspace, repositoryRoot(workspace));
  for (const { runner } of configuredModels(app.settings.config, app.roles.all))
    if (runner) runnerNamed(app.settings.config, runner);
  return `sound, in ${app.dataDirectory}`;
}

function describeTests(commands: readonly string[], result: CheckResult): string {
  const name = `\`${commands.join('; ')}\``;
  if ('error' in result) return fail(`${name} cannot run in a checkout: ${result.error}`);
  const tests = testsOf(result);
  const [ran, failed, [dropped] = []] = [
    countRun(tests),
    result.blame?.known ?? failedIn(tests),
    result.dropped,
  ];
  if (dropped || !isPass(result) || (ran > 0 && ran === failed.length)) {
    const how =
      dropped?.reason ??
      (isPass(result) ? 'no test passes' : `it ends with ${inEnglish(result.ending)}`);
    const what = dropped ? `\`${dropped.command}\`` : name;
    return fail(
      lines(
        `${what} judges nothing in a checkout: ${how}. Mend it, or set \`checks\` or \`setup\`.`,
        tail(result.output, 600),
      ),
    );
  }
  const skipped = skippedIn(tests);
  const skips = skipped.length > 0 ? `; skipped there: ${listed(skipped)}` : '';
  if (failed.length > 0)
    return `${name} runs; ${failed.length} of ${ran} test(s) fail in a checkout, and so judge no change: ${listed(failed)}${skips}`;
  return `${name} passes; ${ran > 0 ? `${ran} test(s) read by name` : 'no test can be read, so its exit code decides'}${skips}`;
}

/** Runs the project's tests on the user's files in a checkout, as a task's check would. */
async function examineTests(invocation: Invocation): Promise<string> {
  const { app, workspace, signal } = invocation;
  if (!repositoryRoot(workspace))
    return 'not looked for, since this folder is in no git repository';
  const id = newSessionId('prove');
  try {
    await attach(invocation, id);
    const call = await openUsersCall(app, id, signal);
    const terms = await bindWriter(call, { access: 'write', gates: NO_GATES, isGiven: true });
    const commands = commandsOf(terms.gates);
    if (commands.length === 0)
      return fail(
        `No test command was found, so changes would land unchecked. Set \`checks\` in ${PROJECT_FOLDER}/settings.yaml.`,
      );
    const repository = await requireRepository(app, workspace);
    const { tree } = await repository.look();
    const isAccepted = invocation.options.accept !== undefined;
    if (isAccepted) forgetPasses(repository);
    const request = { purpose: 'proof', repository, terms, tree, onto: tree, isAccepted } as const;
    return describeTests(commands, await evaluateSuite(call, { ...request, mayFail: () => true }));
  } finally {
    forgetProof(invocation, id);
  }
}

function examinations(invocation: Invocation): Examination[] {
  const { app, workspace, signal } = invocation;
  const { config } = app.settings;
  const named = new Set([
    ...Object.keys(config.runners),
    ...configuredModels(config, app.roles.all).map(({ runner }) => runner),
  ]);
  const runners = allRunners(config).filter(
    (runner) => named.has(runner.name) || programOfRunner(runner),
  );
  const host = runners.find(({ name }) => name === 'dsh');
  const dsh = host && programOfRunner(host);
  return [
    ['Node', async () => process.version],
    ['git', () => examineGit(invocation)],
    ['sandbox', () => examineSandbox(invocation)],
    ['settings', () => examineSettings(invocation)],
    ['tests', () => examineTests(invocation)],
    ...runners.map(
      (runner): Examination => [
        `runner ${runner.name}`,
        async () =>
          `${(await tryRunner(invocation, runner, workspace)) ?? 'it'} opens a session; its model was not called`,
        !named.has(runner.name),
      ],
    ),
    ...(runners.length > 0
      ? []
      : [['runners', async () => 'none is installed; `prove` and `land` need none'] as const]),
    [
      'dsh plugin',
      async () =>
        dsh ? invocation.tryHost(dsh, signal) : 'not tried, since there is no dsh on the PATH',
    ],
  ];
}

export const doctor: CliCommand = {
  about: 'Say what works on this machine, and what to do about the rest. It costs no tokens',
  options: { accept: { about: 'Let changes land though some tests cannot pass in a check' } },
  async run(invocation) {
    const { terminal, signal } = invocation;
    let code: number = EXIT_CODES.done;
    for (const [subject, examine, isOptional] of examinations(invocation)) {
      terminal.follow(() => subject);
      const line = await untilAborted(examine(), signal).then(
        (found) => `ok    ${subject}: ${found}`,
        (error: unknown) => {
          if (!isOptional) code = EXIT_CODES.failed;
          return `${isOptional ? 'note' : 'FAIL'}  ${subject}: ${messageOf(error)}`;
        },
      );
      terminal.out(printable(line).replaceAll('\n', '\n      '));
      if (signal.aborted) break;
    }
    return code;
  },
};
