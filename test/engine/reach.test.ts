import assert from 'node:assert/strict';
import { test } from 'node:test';
import { reachOf } from '../../lib/engine/policy/reach.ts';

const SCRIPTS = { test: 'npm run lint && jest', lint: 'eslint .', format: 'prettier --write .' };
const ANY = 'any file';

for (const [command, reached] of [
  ['cat src/a.js | grep -n x 2>&1 >/dev/null; git status', []],
  ['npm test && git stash && git switch other', []],
  ["sleep 5; sed -n '1,5p' src/a.js", []],
  ["sleep 5; sed -i 's/a*/$b/' src/a.js", ['src/a.js']],
  ['sed -i.bak s/a/b/ a.js', ['a.js', 'a.js.bak']],
  ["cat > 'docs/b c.md' <<'EOF'\nrm -r src\nEOF", ['docs/b c.md']],
  ['echo x > b.js; cd src && echo x >>a.js && git commit -am x', ['b.js', 'src/a.js']],
  ['cp db/1.sql copy.sql; git checkout HEAD -- a.js', ['copy.sql', 'a.js']],
  ['rm src/*.js', ANY],
  ['git ls-files | xargs sed -i s/a/b/', ANY],
  ['npm test -- -u', ANY],
  ['npm run format', ANY],
  ['sort -o a.js b.js', ANY],
  ['git apply x.patch', ANY],
] as const)
  test(`${JSON.stringify(command)} may change ${String(reached) || 'nothing'}`, () => {
    const { paths, isUnbounded } = reachOf(command, 'posix', (name) => SCRIPTS[name]);
    assert.deepEqual(isUnbounded ? ANY : paths, reached);
  });
