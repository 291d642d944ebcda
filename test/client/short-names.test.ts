import assert from 'node:assert/strict';
import { test } from 'node:test';
import { shortName } from '../../lib/client/short-names.ts';

const shortened = (...names: string[]) => names.map((name) => shortName(name, names));

test('names that start alike keep the words that tell them apart', () => {
  const [a, b] = ['migrate-billing-service', 'migrate-billing-gateway'];
  assert.deepEqual(shortened(`${a}-1`, `${a}-2`, `${b}-1`, `${b}-2`, 'docs-for-everything'), [
    '…service…1',
    '…service…2',
    '…gateway…1',
    '…gateway…2',
    'docs-for-everything',
  ]);
});

test('two families of names stay apart, as does a name that is the start of another', () => {
  assert.deepEqual(
    shortened('port-the-whole-api', 'port-the-whole-api-2', 'test-the-whole-1', 'test-the-whole-2'),
    ['port…api', 'port…api-2', 'test…1', 'test…2'],
  );
});
