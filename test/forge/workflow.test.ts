import assert from 'node:assert/strict';
import { readFileSync } from 'node:fs';
import { test } from 'node:test';
import { parse } from 'yaml';

const { on, jobs } = parse(
  readFileSync(new URL('../../examples/forge-github.yml', import.meta.url), 'utf8'),
);

test("GitHub's workflow hears line comments and statuses, and needs nothing that a public repository denies it", () => {
  for (const event of ['pull_request', 'pull_request_review_comment', 'status', 'check_run'])
    assert.ok(event in on, event);
  assert.ok(!('pull_request_target' in on));
  assert.match(jobs.event.if, /pull_request\.head\.repo\.full_name == github\.repository\) &&/);
});
