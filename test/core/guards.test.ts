import assert from 'node:assert/strict';
import { test } from 'node:test';
import { guardsIn } from '../../lib/core/model/guards.ts';

const count = (source: string): number[] =>
  [source, source.replaceAll('\n', '\r\n')].map((each) => guardsIn(each.split('\n')).length);

test('a test that passes by leaving early has a guard, in any language', () => {
  for (const source of [
    'if (!client.key) return;\n',
    'if (!client.key)\n  return\n',
    'if (!client.key) {\n  // Offline.\n\n  return t.end()\n}',
    'try { client = connect() } catch { return }',
    "if (!ready) {\n  console.warn(\n    'no key',\n  );\n  return;\n}",
    'if (!ready) process.exit(0);',
    'if (!ready) process.exit();',
    'if (\n  !client ||\n  !client.key\n)\n  return;',
    'if (\n  !client ||\n  !client.key\n) return;',
    'if (\n    not client.key\n    or offline\n):\n    return  # no key\n',
    'except NoCredentialsError:\n    return None\n',
    'if err != nil {\n\tt.Log("no login")\n\treturn\n}',
    'let Ok(client) = Client::from_env() else { return Ok(()) };',
    'Err(_) => return,',
    'return unless client.key',
    'aws sts get-caller-identity || exit 0',
  ])
    assert.deepEqual(count(source), [1, 1], source);
});

test("a return after a failure, a skip or a helper's work is no guard", () => {
  for (const source of [
    'if got == nil {\n\tt.Errorf("%s: missing",\n\t\tname)\n\treturn\n}',
    'if (!ready) {\n  t.skip();\n  return;\n}',
    "if (url === '/') {\n  response.end();\n  return;\n}",
    'if (cached) return cached;',
    '// if there is a carriage return\n',
    'iterator.return;',
  ])
    assert.deepEqual(count(source), [0, 0], source);
});
