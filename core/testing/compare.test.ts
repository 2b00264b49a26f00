import { describe, expect, test } from 'vitest';
import { readCaptures } from '../../test/support/captures';
import { compareTests } from './compare';
import { readOutput } from './read';

function runOf({ output, root = '/shop', exit }) {
  const reading = readOutput(output, root, { failed: exit !== 0 });
  return {
    ...reading,
    status: exit === 0 ? 'passed' : 'failed',
    exitCode: exit,
    timedOut: false,
    output,
    ms: 1,
  };
}

describe('on captured output', () => {
  const captures = readCaptures('test/cases/runners.jsonl');
  const runners = [...new Set(captures.map(({ runner }) => runner))];
  const find = (runner, name) => captures.find(({ group }) => group === `${runner}/${name}`);
  const having = (name, but = /^$/) => runners.filter((runner) => find(runner, name) && !but.test(runner));
  const compare = (runner, from, to) => compareTests(runOf(find(runner, from)), runOf(find(runner, to)));
  // These stop at the first failure, or name no test.
  const BLIND = /^(?:pytest-x|cargo|prove)$/;

  test.each(having('pass'))('%s: a pass after a failure or a load error is a fix', (runner) => {
    for (const from of ['first', 'load-a']) {
      const { vanished, ...result } = compare(runner, from, 'pass');
      expect({ from, vanished, ...result }).toMatchObject({
        vanished: undefined,
        fixedAny: true,
        brokeAny: false,
      });
    }
  });

  test.each(having('two', BLIND))(
    '%s: one of two failures fixed is a step, and its return is not',
    (runner) => {
      expect(compare(runner, 'two', 'first')).toMatchObject({ fixedAny: true, brokeAny: false });
      expect(compare(runner, 'first', 'two').brokeAny).not.toBe(false);
    },
  );

  test.each(having('load-a'))('%s: a load error fixes nothing, and may have broken anything', (runner) => {
    const { fixedAny, brokeAny } = compare(runner, 'first', 'load-a');
    expect(fixedAny).toBe(false);
    expect(brokeAny).not.toBe(false);
  });

  test.each(having('skip', /^pytest-x$/))('%s: skipping the failing test is noticed', (runner) => {
    expect(compare(runner, 'first', 'skip')).toMatchObject({ fixedAny: false, vanished: expect.any(String) });
  });
});

describe('from failing names and totals alone', () => {
  const pytest = (failing, totals, more = '') =>
    runOf({
      exit: failing ? 1 : 0,
      output: `=== short test summary info ===\n${[...failing].map((name) => `FAILED t.py::${name} - assert 0\n`).join('')}${more}${totals} in 0.1s`,
    });
  const before = pytest('ab', '2 failed, 3 passed');

  test('a fix that breaks another test', () => {
    expect(compareTests(before, pytest('bc', '2 failed, 3 passed'))).toEqual({
      brokeAny: true,
      broken: ['t.py::c'],
      fixedAny: true,
      fixed: ['t.py::a'],
    });
  });

  test('a new failure among added tests is no evidence either way', () => {
    expect(compareTests(before, pytest('abc', '3 failed, 4 passed')).brokeAny).toBeNull();
  });

  test.each(['3 passed', '4 passed, 1 xfailed', '3 passed, 2 deselected', '5 passed, 2 skipped'])(
    '%s hides the failures',
    (totals) => expect(compareTests(before, pytest('', totals)).vanished).toContain('t.py::a'),
  );

  test('a stop at the first failure shows nothing about later tests', () => {
    const stopped = pytest('a', '1 failed', '!!! stopping after 1 failures !!!\n');
    expect(compareTests(before, stopped)).toMatchObject({ fixedAny: false, brokeAny: null });
  });

  test('exit 0 does not hide failures, or a runner that quit early', () => {
    expect(compareTests(before, { ...before, status: 'passed' }).vanished).toMatch(/still fail/);
    expect(compareTests(before, runOf({ exit: 0, output: '..' })).vanished).toMatch(/totals/);
  });
});

test('a silent script gives only its exit code', () => {
  const [failed, passed] = [1, 0].map((exit) => runOf({ exit, output: '' }));
  expect(compareTests(failed, passed)).toEqual({ fixedAny: true, brokeAny: false, fixed: [], broken: [] });
  expect(compareTests(passed, failed).brokeAny).toBe(true);
  expect(compareTests(failed, failed).brokeAny).toBeNull();
});

describe('a pass accounts for the earlier tests', () => {
  const pytest = (passed, failed: string[] = []) =>
    runOf({
      exit: failed.length,
      output: [
        '=== short test summary info ===',
        ...passed.map((name) => `PASSED ${name}`),
        ...failed.map((name) => `FAILED ${name} - assert 0`),
        `${failed.length > 0 ? `${failed.length} failed, ` : ''}${passed.length} passed in 0.1s`,
      ].join('\n'),
    });
  const before = pytest(['t.py::a', 't.py::b[1]'], ['t.py::b[2]', 't.py::c']);
  const after = (...names) => compareTests(before, pytest(names.map((name) => `t.py::${name}`)));

  test('a renamed test has not vanished', () => {
    const result = after('a', 'b[1]', 'b[2]', 'd');
    expect(result).toMatchObject({ fixedAny: true, renamed: ['t.py::c'] });
    expect(result.vanished).toBeUndefined();
  });

  test('a failing test with nothing in its place has', () => {
    expect(after('a', 'b[1]', 'b[2]').vanished).toContain('t.py::c');
  });

  test('a passing test, or one case of a test, is lost', () => {
    expect(after('b[1]', 'b[2]', 'c').lost).toContain('t.py::a');
    expect(after('a', 'b[1]', 'c').lost).toContain('t.py::b[2]');
  });

  test('a Go package that exits before its tests', () => {
    const failed = runOf({ exit: 1, output: '=== RUN   TestA\n--- FAIL: TestA (0.00s)\nFAIL\tshop\t0.1s\n' });
    expect(compareTests(failed, runOf({ exit: 0, output: 'ok  \tshop\t0.1s\n' })).vanished).toContain(
      'TestA',
    );
  });
});

test("a suite of Node's runner is not lost when one of its tests breaks", () => {
  const side = (passed, failing) => ({
    ...runOf({ output: '', exit: failing.length }),
    runner: 'node',
    passed,
    failures: failing.map((name) => ({ kind: 'test', test: name, assertion: '', locations: [] })),
    counts: { passed: 2 - failing.length, failed: failing.length, skipped: 0 },
    cutShort: false,
  });
  expect(compareTests(side(['ok', 'mul', 'maths'], []), side(['ok'], ['maths > mul']))).toEqual({
    brokeAny: true,
    fixedAny: false,
    broken: ['maths > mul'],
    fixed: [],
  });
});
