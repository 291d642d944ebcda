import assert from 'node:assert/strict';
import { test } from 'node:test';
import {
  applyEdits,
  clashIn,
  commandLines,
  commandsOf,
  type Edit,
  rebased,
} from '../../lib/client/settings/edits.ts';

/** The edits of a field that showed `values[0]`, and then each of the others. */
const typing = (key: string, ...values: unknown[]): Edit[] =>
  values.slice(1).map((value, index) => [[key], value, { was: values[index] }]);
const saved = (file: object, edits: Edit[]) => applyEdits(file, rebased(file, edits));

test('a command of several lines stays one when another is added', () => {
  const checks = ['cd web\nnpm test', 'if true; then\n  make \n\nfi'];
  assert.deepEqual(commandsOf(`${commandLines(checks)}\nlint`), [...checks, 'lint']);
});

test('what was added to a list or removed from it by hand outlives my edit of that list', () => {
  const edits = typing('checks', ['a', 'b'], ['a', 'b', 'c'], ['a', 'b', 'cc']);
  assert.deepEqual(saved({ checks: ['b', 'c'] }, edits), { checks: ['b', 'cc', 'c'] });
  assert.deepEqual(saved({ checks: ['a', 'b'] }, typing('checks', ['a'], undefined)), {
    checks: ['b'],
  });
  assert.deepEqual(saved({ checks: ['b'] }, typing('checks', undefined, ['a'])), {
    checks: ['a', 'b'],
  });
});

test('a command that was changed by hand is not written over', () => {
  assert.equal(clashIn({ setup: 'theirs' }, typing('setup', 'old', 'mine')), 'setup');
  assert.equal(clashIn({ setup: 'old' }, typing('setup', 'old', 'm', 'mine')), undefined);
  assert.deepEqual(saved({ setup: 'theirs' }, typing('setup', 'old', 'olde', 'old')), {
    setup: 'theirs',
  });
});
