import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { test } from 'node:test';
import fc from 'fast-check';
import { endIdleShells, launch, TooMuchOutput } from '../../lib/system/launcher.ts';
import { programPath } from '../../lib/system/programs.ts';
import { scratch } from '../../testkit/install.ts';
import { until } from '../../testkit/wait.ts';

const folder = scratch('launcher');
const run = (name: string, args: string[], more = {}) =>
  launch({
    program: programPath(name),
    args,
    cwd: folder,
    inherited: { PATH: process.env.PATH },
    signal: new AbortController().signal,
    mostBytes: 1_000_000,
    ...more,
  });
const sh = (script: string, more = {}) => run('sh', ['-c', script], more);
const printed = async (script: string, more = {}) => String((await sh(script, more)).stdout);

function isRunning(pid: number): boolean {
  try {
    return !/^\d+ \(.*\) Z/.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));
  } catch {
    return false;
  }
}

const onLinux = { skip: process.platform !== 'linux' };
const WAYS = { 'through a shell': {}, directly: { mayTakeLong: true } };

test('arguments, variables and input arrive byte for byte, whatever a shell would make of them', async () => {
  const pieces = [...'\'"\\`$(){};|&<>*?~#!%-= \t\r\na0é中\u0081\u0088😀', '$(touch ran)', '\\c'];
  const text = fc.array(fc.constantFrom(...pieces)).map((each) => each.join(''));
  const script = 'printf "%s\\0" "$@" "$VALUE"; cat';
  await fc.assert(
    fc.asyncProperty(
      fc.array(text),
      text,
      fc.uint8Array({ maxLength: 300 }),
      async (args, VALUE, bytes) => {
        const input = Buffer.from(bytes);
        const exit = await run('sh', ['-c', script, 'sh', ...args], { env: { VALUE }, input });
        const expected = Buffer.concat([Buffer.from(`${[...args, VALUE].join('\0')}\0`), input]);
        assert.deepEqual(exit, { code: 0, stdout: expected, stderr: Buffer.alloc(0) });
      },
    ),
    { seed: 1, numRuns: 100 },
  );
  const everyByte = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
  assert.deepEqual((await run('cat', [], { input: everyByte })).stdout, everyByte);
  const large = Buffer.alloc(500_000, everyByte);
  assert.deepEqual((await run('cat', [], { input: large })).stdout, large);
  assert.equal(existsSync(join(folder, 'ran')), false);
  await assert.rejects(run('cat', ['a\0b']), /NUL|null bytes/);
});

test('nothing of one launch is left for the next', async () => {
  const cwd = join(folder, "it's -a $folder");
  mkdirSync(cwd);
  const script = 'echo "$ONE $TWO $(pwd)"';
  const first = { cwd, env: { ONE: '1' }, input: Buffer.from('never read\n') };
  assert.equal(await printed(script, first), `1  ${cwd}\n`);
  assert.equal(await printed(`${script}; cat`), `  ${folder}\n`);
  assert.equal(await printed(script, { inherited: { TWO: '2' } }), ` 2 ${folder}\n`);
});

for (const [way, more] of Object.entries(WAYS)) {
  test(`${way}, a program's exit code and both streams come back whole`, async () => {
    const exits = await Promise.all(
      [0, 1, 127, 128].map((code) =>
        sh(`head -c 500000 /dev/zero; printf 12 >&2; exit ${code}`, more),
      ),
    );
    assert.deepEqual(
      exits.map(({ code, stdout, stderr }) => [code, stdout.length, String(stderr)]),
      [0, 1, 127, 128].map((code) => [code, 500_000, '12']),
    );
    await assert.rejects(sh('true', { ...more, cwd: join(folder, 'gone') }), { code: 'ENOENT' });
  });

  test(
    `${way}, a program is stopped when it is not wanted or prints too much`,
    onLinux,
    async () => {
      const stop = new AbortController();
      const file = join(folder, way);
      const pidIn = () => existsSync(file) && Number(readFileSync(file, 'utf8'));
      const sleeping = sh(`echo $$ > '${file}'; exec sleep 600`, { ...more, signal: stop.signal });
      const sleeper = await until('the program', pidIn);
      stop.abort(new Error('Not wanted.'));
      await assert.rejects(sleeping, /Not wanted/);
      await until('it to end', () => !isRunning(sleeper));
      await assert.rejects(sh(`echo $$ > '${file}'; exec yes`, more), TooMuchOutput);
      await until('the flood to end', () => !isRunning(pidIn()));
      assert.equal(await printed('echo next', more), 'next\n');
    },
  );
}

test(
  'a shell serves many launches, is replaced if it is killed, and ends when asked',
  onLinux,
  async () => {
    endIdleShells();
    const shell = async () => Number(await printed('echo $PPID'));
    const first = await shell();
    assert.deepEqual([await shell(), first === process.pid], [first, false]);
    await assert.rejects(sh('kill -9 $PPID'), /the shell that ran it was killed/);
    const second = await shell();
    assert.notEqual(second, first);
    endIdleShells();
    await until('the shell to end', () => !isRunning(second));
  },
);

/** Runs a script in a process of its own, in which `shell(more)` prints its launcher's id. */
function inProcess(script: string): string {
  const preamble = `
    const { launch } = await import('${import.meta.resolve('../../lib/system/launcher.ts')}');
    const shell = (more) => launch({ program: '/bin/sh', args: ['-c', 'echo $PPID'], cwd: '/',
      inherited: {}, signal: new AbortController().signal, mostBytes: 99, ...more });`;
  const args = ['--import', 'tsx', '--input-type=module', '--eval', preamble + script];
  const limited = ['-c', 'ulimit -n 256; exec "$@"', 'sh', process.execPath, ...args];
  return execFileSync('sh', limited, { timeout: 50_000, encoding: 'utf8' });
}

test('a waiting shell neither keeps its process alive nor outlives it', onLinux, async () => {
  const shell = Number(inProcess('process.stdout.write((await shell()).stdout);'));
  assert.ok(shell > 0);
  await until('the shell to end', () => !isRunning(shell));
});

test('with no file descriptor left a launch fails, and its process lives on', onLinux, () => {
  const script = `
    const { openSync } = await import('node:fs');
    console.log('Codes:');
    try { for (;;) openSync('/dev/null'); } catch {}
    for (const mayTakeLong of [false, true])
      await shell({ mayTakeLong }).catch(({ code }) => console.log(code));`;
  assert.equal(inProcess(script), 'Codes:\nEMFILE\nEMFILE\n');
});

test(
  "a long launch is the host's own child, and no shell takes options from the host",
  onLinux,
  async () => {
    assert.equal(await printed('echo $PPID', { mayTakeLong: true }), `${process.pid}\n`);
    const inherited = { SHELLOPTS: 'errexit:xtrace', KEPT: '1' };
    const { code, stdout, stderr } = await run('printenv', ['KEPT', 'SHELLOPTS'], { inherited });
    assert.deepEqual([code, String(stdout), String(stderr)], [1, '1\n', '']);
  },
);
