/** One reader for each format of results. Each takes any text, and gives only what that text states whole. */

import { parseXml, XmlElement } from '@rgrove/parse-xml';
import { Parser, type Result } from 'tap-parser';
import { z } from 'zod';
import type { TestResult, TestStatus } from '../../core/model/tests.ts';

/** A line that lacks its end was cut off. */
const wholeLines = (text: string): string[] => text.split(/\r?\n/).slice(0, -1);

const recordSchema = z.object({
  suite: z.string(),
  name: z.string(),
  status: z.enum(['passed', 'failed', 'skipped']),
});

/** What the probes for Node and Python write: one JSON object on each line. */
export const readRecords = (text: string): TestResult[] =>
  wholeLines(text).map((line) => recordSchema.parse(JSON.parse(line)));

const GO_MARK = '\u0016';
const GO_LINE = /^ *(?:=== RUN +|--- (PASS|FAIL|SKIP): )(\S+)/;
const GO_STATUSES: Readonly<Record<string, TestStatus>> = { PASS: 'passed', SKIP: 'skipped' };

/** The suite, and then a test program's output with `-test.v=test2json`. A test that never ended has failed. */
export function readGo(text: string): TestResult[] {
  const [suite = '', ...rest] = wholeLines(text);
  const statuses = new Map<string, TestStatus>();
  for (const framed of rest.flatMap((line) => line.split(GO_MARK).slice(1))) {
    const [, word = '', name] = GO_LINE.exec(framed) ?? [];
    if (name) statuses.set(name, GO_STATUSES[word] ?? 'failed');
  }
  return [...statuses].map(([name, status]) => ({ suite, name, status }));
}

const LIBTEST_STATUSES: Readonly<Record<string, TestStatus>> = {
  ok: 'passed',
  failed: 'failed',
  ignored: 'skipped',
};

/** The suite, and then the `--logfile` of Rust's harness: a result, perhaps a reason of several lines, and a name. */
export function readLibtest(text: string): TestResult[] {
  const [suite = '', ...rest] = wholeLines(text);
  return rest
    .join('\n')
    .split(/\n(?! )/)
    .flatMap((entry) => {
      const status = LIBTEST_STATUSES[/^(ok|failed|ignored)[ :]/.exec(entry)?.[1] ?? ''];
      return status ? { suite, name: entry.slice(entry.lastIndexOf(' ') + 1), status } : [];
    });
}

function casesIn(element: XmlElement, suite: string): TestResult[] {
  const children = element.children.filter((child) => child instanceof XmlElement);
  const { name = '', classname } = element.attributes;
  if (element.name !== 'testcase')
    return children.flatMap((child) => casesIn(child, element.name === 'testsuite' ? name : suite));
  const has = (...tags: string[]): boolean => children.some((child) => tags.includes(child.name));
  const status = has('skipped') ? 'skipped' : has('failure', 'error') ? 'failed' : 'passed';
  return [{ suite: classname || suite, name, status }];
}

/** Runners copy a test's coloured output into the file, though XML allows no control character. */
export function readJunit(text: string): TestResult[] {
  const plain = text.replace(/[^\P{Cc}\t\n\r]|&#(x0*1b|0*27);/giu, '');
  const { root } = parseXml(plain, { ignoreUndefinedEntities: true });
  return root ? casesIn(root, '') : [];
}

/**
 * TAP shares its stream with what tests print. So it counts only if it has one plan, and exactly the
 * results that the plan numbers. Undefined otherwise.
 */
export function readTap(text: string): TestResult[] | undefined {
  const plans = text.match(/^1\.\.\d+(?= *(#.*)?$)/gm);
  if (plans?.length !== 1) return undefined;
  const [results, ids]: [TestResult[], number[]] = [[], []];
  const follow = (parser: Parser, titles: readonly string[]): void => {
    parser.on('child', (child: Parser) => follow(child, [...titles, child.name]));
    parser.on('assert', ({ id, name, ok, skip, todo }: Result) => {
      if (titles.length === 0) ids.push(id || ids.length + 1);
      const status = skip || todo ? 'skipped' : ok ? 'passed' : 'failed';
      results.push({ suite: '', name: [...titles, name || String(id)].join(' > '), status });
    });
  };
  const parser = new Parser();
  follow(parser, []);
  parser.end(text);
  const isAsPlanned =
    ids.length === Number(plans[0]?.slice(3)) && ids.every((id, index) => id === index + 1);
  return isAsPlanned ? results : undefined;
}
