import assert from 'node:assert/strict';
import { test } from 'node:test';
import { canUndo, fateOf, tagOf } from '../../lib/client/whereabouts.ts';

const CASES = {
  'a reader has no place and no change': [
    { access: 'read', isolated: false },
    undefined,
    undefined,
    false,
  ],
  'a running writer has not landed': [{ status: 'running' }, 'checkout', 'notLanded', false],
  'a landed change can be undone': [{ landed: true }, 'landed', 'landed', true],
  'a done task that changed nothing claims no landing': [{}, 'checkout', undefined, false],
  'a failure after a landing is not shown as landed': [
    { status: 'failed', landed: true },
    'landedEarlier',
    'landedEarlier',
    true,
  ],
  "a helper's change is its owner's": [
    { status: 'failed', owner: 'a' },
    'checkout',
    undefined,
    false,
  ],
  'a failed writer in place leaves edits to undo': [
    { status: 'failed', isolated: false, landed: true },
    'inPlace',
    'inTree',
    true,
  ],
  'a writer at work in place cannot be undone': [
    { status: 'running', isolated: false, landed: true },
    'inPlace',
    'inTree',
    false,
  ],
  'a change is undone only once': [
    { status: 'cancelled', undone: true },
    'checkout',
    'undone',
    false,
  ],
};

for (const [title, [fields, ...expected]] of Object.entries(CASES)) {
  test(title, () => {
    const task = { access: 'write', status: 'done', isolated: true, ...fields };
    assert.deepEqual([tagOf(task), fateOf(task), canUndo(task)], expected);
  });
}
