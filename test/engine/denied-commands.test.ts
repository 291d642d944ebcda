import assert from 'node:assert/strict';
import { test } from 'node:test';
import fc from 'fast-check';
import { DEFAULTS } from '../../lib/config/layers.ts';
import { deniedPattern } from '../../lib/engine/policy/denied-commands.ts';

const denied = (script: string) => deniedPattern(script, DEFAULTS.deniedCommands);

test('a denied command is found wherever a child would ordinarily put it', () => {
  const scripts = [
    'git push',
    'git  push --force origin main 2>&1 | tail',
    'npm test && git push',
    'cd x; git push',
    'git add .\ngit push',
    'git add .\r\ngit push\r\n',
    "# it's time\ngit push",
    'git \\\n  push',
    '(git push)',
    'echo $(git push)',
    'echo `git push`',
    'if true; then git push; fi',
    'GIT_TRACE=1 sudo /usr/bin/git push',
    'timeout 60 git push',
    'git -C repo -c a=b --no-pager push',
    'git.exe push',
    'bash -lc "cd x && git push"',
    'bash <<EOF\ngit push\nEOF',
    'cat <<EOF > a\ntext\nEOF\ngit push',
    'git commit -m "one\n\ntwo" && git push',
    'echo $\u007b} ; git push',
  ];
  assert.deepEqual(
    scripts.filter((script) => denied(script) !== 'git push'),
    [],
  );
});

test('options match in any order, and within a cluster', () => {
  assert.equal(denied('git reset HEAD~1 --hard'), 'git reset --hard');
  assert.equal(denied('git clean -xdf'), 'git clean -f');
  assert.equal(denied('git checkout -- .'), 'git checkout .');
  assert.equal(denied('pnpm --filter app publish'), 'pnpm publish');
  assert.equal(denied('cargo +stable publish'), 'cargo publish');
});

test('harmless relatives, and mere mentions, are let through', () => {
  const scripts = [
    'git stash push',
    'git reset --soft HEAD~1',
    'git clean -n',
    'git branch -d merged',
    'git checkout -b fix',
    'git log --grep push',
    'npm run publish-docs',
    'echo git push',
    'grep -r "git push" docs',
    'ls # git push',
    'git commit -m "Explain releases\n\ngit push comes last"',
    "cat > README.md <<'EOF'\nRelease with:\n\nnpm publish\nEOF",
    "echo 'run `git push`'",
  ];
  assert.deepEqual(scripts.filter(denied), []);
});

test("the user's own patterns may name a whole program, or only options", () => {
  assert.equal(deniedPattern('terraform plan', ['terraform']), 'terraform');
  assert.equal(deniedPattern('rm -fr build', ['rm -r -f']), 'rm -r -f');
  assert.equal(deniedPattern('rm -f a', ['rm -r -f']), undefined);
  assert.equal(deniedPattern('git push', []), undefined);
});

test('broken shell syntax is neither an error nor a false alarm', () => {
  const unit = fc.constantFrom(...'\'"`\\$(){}<>|&;#*\n '.split(''), 'sh ', 'eval ', '<<E\n', 'E');
  const property = fc.property(fc.string({ unit, size: 'medium' }), (script) => !denied(script));
  fc.assert(property, { seed: 1, numRuns: 500 });
});
