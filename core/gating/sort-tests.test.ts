import { expect, test } from 'vitest';
import { changeInMemory } from '../../test/support/change';
import { SHORTFALL } from '../testing/coverage';
import { readOutput } from '../testing/read';
import { sortTests, withLaterChecks, withPlaces, withTestFiles } from './sort-tests';

const failure = (name) => ({
  kind: 'test' as const,
  test: `test_b.T.${name}`,
  exception: null,
  assertion: '',
  locations: [{ file: 'test_b.py', line: 1 }],
});

function failed(output: string) {
  const reading = readOutput(output, '/p', { failed: true });
  return { ...reading, status: 'failed' as const, exitCode: 1, timedOut: false, output, ms: 1 };
}

test('a failing test stays old when its file is renamed, and one that passed is broken', async () => {
  const text = 'def test_old(): assert 0\ndef test_good(): assert f()\n';
  const change = await changeInMemory({
    before: { 'test_a.py': text },
    after: { 'test_a.py': null, 'test_b.py': text },
  });
  const [old, good] = [failure('test_old'), failure('test_good')];
  const sorted = {
    counts: null,
    broken: [old, good],
    added: [],
    old: [],
    flaky: [],
    fixed: ['test_a.T.test_old'],
  };
  expect(await withTestFiles(sorted, change)).toMatchObject({ broken: [good], old: [old], fixed: [] });
});

test.each([
  ['web/test/a.spec.ts', 'web/test/a.spec.ts'],
  ['test/a.spec.ts > cart > adds', 'web/test/a.spec.ts'],
  ['test_b.py::test_adds', 'test_b.py'],
  ['twice.spec.ts', undefined],
  ['cart adds 1.5', undefined],
])('the failure %s, which names no line, is put in %s', async (name, file) => {
  const paths = ['web/test/a.spec.ts', 'test_b.py', 'web/twice.spec.ts', 'api/twice.spec.ts'];
  const change = await changeInMemory({
    before: Object.fromEntries(paths.map((path) => [path, ''])),
    after: { 'a.ts': '' },
  });
  const old = [{ ...failure(''), test: name, locations: [] }];
  const sorted = await withPlaces({ counts: null, broken: [], added: [], old, flaky: [], fixed: [] }, change);
  expect(sorted.old[0].locations).toEqual(file ? [{ file, line: 1 }] : []);
});

test.each([
  ['one more row', ['m_test.go:9: Abs(7) = 7', 'm_test.go:9: Abs(-1) = -1'], true],
  ['the same words twice', ['m_test.go:9: Abs(7) = 7', 'm_test.go:9: Abs(7) = 7'], true],
  ['two other rows', ['m_test.go:9: Abs(1) = 0', 'm_test.go:9: Abs(2) = 0'], true],
  ['an earlier check', ['m_test.go:5: Abs(0) = 1'], true],
  ['a later check', ['m_test.go:12: Abs(9) = 0'], false],
  ['another value', ['m_test.go:9: Abs(7) = 6'], false],
  ['the same, moved up', ['m_test.go:5: Abs(7) = 7'], false],
])('an old failure that now has %s is in doubt or not', (_, lines, isInDoubt) => {
  const run = (said) =>
    failed(`--- FAIL: TestAbs (0.00s)\n    ${said.join('\n    ')}\nFAIL\nFAIL\tm\t0.1s\n`);
  const { doubt, old } = sortTests(run(['m_test.go:9: Abs(7) = 7']), run(lines));
  expect([doubt !== undefined, old.length]).toEqual([isInDoubt, isInDoubt ? 0 : 1]);
});

test('one more row is seen past the end of a long message', () => {
  const run = (rows) =>
    failed(`--- FAIL: TestAbs (0.00s)\n${'    m_test.go:9: wrong\n'.repeat(rows)}FAIL\nFAIL\tm\t0.1s\n`);
  expect(sortTests(run(500), run(501)).doubt).toContain('another way');
});

const RULES = ['='.repeat(70), '-'.repeat(70)];

/** The output of a run in which these cases of one name fail, each with its words, out of three. */
const OUTPUTS: Record<string, (cases: string[]) => string> = {
  unittest: (cases) =>
    cases
      .map((one) => `${RULES[0]}\nFAIL: test_a (t.T.test_a) (a=${one})\n${RULES[1]}\nAssertionError: no\n\n`)
      .join('') + `${RULES[1]}\nRan 2 tests in 0.001s\n\nFAILED (failures=${cases.length})\n`,
  pytest: (cases) => `=== FAILURES ===
${cases.map((one) => `___ T.test_a (a=${one}) ___\nt.py:6: in test_a\nE   AssertionError: no`).join('\n')}
${OUTPUTS['pytest --tb=no'](cases)}`,
  'pytest --tb=no': (cases) => `=== short test summary info ===
${cases.map((one) => `SUBFAILED(a=${one}) t.py::T::test_a - AssertionError: no`).join('\n')}
=== ${cases.length} failed, 2 passed in 0.04s ===\n`,
  tape: (cases) => `TAP version 13\n# sums
${cases.map((one, at) => `not ok ${at + 1} row ${one}`).join('\n')}\n1..${cases.length}\n`,
  mocha: (cases) => `  adds\n${'    ✔ sums\n'.repeat(3 - cases.length)}
  ${3 - cases.length} passing (3ms)\n  ${cases.length} failing\n
${cases.map((one, at) => `  ${at + 1}) sums:\n     Error: row ${one}\n`).join('\n')}`,
  gradle: (cases) => `> Task :test FAILED\n
${cases.map((one) => `ATest > [1] 0 FAILED\n    row ${one}\n`).join('\n')}
3 tests completed, ${cases.length} failed\n`,
};

test.each(Object.keys(OUTPUTS))('%s: failures that share a name are told apart', (runner) => {
  const sorted = (before, after) => {
    const { broken, old, doubt } = sortTests(failed(OUTPUTS[runner](before)), failed(OUTPUTS[runner](after)));
    const rows = (some) => some.map(({ assertion }) => /(?:a=|row )(\w)/.exec(assertion)?.[1]).join('');
    return { broken: rows(broken), old: rows(old), doubt };
  };
  expect(sorted(['y'], ['x', 'y'])).toEqual({ broken: 'x', old: 'y', doubt: undefined });
  expect(sorted(['x', 'y'], ['y'])).toEqual({ broken: '', old: 'y', doubt: undefined });
  const swapped = sorted(['x', 'y'], ['y', 'z']);
  expect(swapped.old).toBe('y');
  expect(swapped.broken || swapped.doubt).toContain('z');
});

test('subtests that an old failure kept from running are not broken', () => {
  const stopped = OUTPUTS.unittest(['x']).replace(' (a=x)', '');
  expect(sortTests(failed(stopped), failed(OUTPUTS.unittest(['x', 'y']))).broken).toEqual([]);
});

const ctest = (tests: Record<string, string | null>, build = '') => {
  const results = Object.entries(tests).map(
    ([name, printed], at) =>
      `${at + 1}/9 Test #${at + 1}: ${name} ......${printed === null ? '   Passed' : '***Failed'}    0.0${at} sec\n${printed ?? ''}`,
  );
  const failing = Object.values(tests).filter((printed) => printed !== null).length;
  return failed(
    `${build}${results.join('\n')}\n50% tests passed, ${failing} tests failed out of ${results.length}\n`,
  );
};
const OLD_CASE = 'unit.c:4:old:FAIL\n';

test.each([
  ['one more failing case', { a: `${OLD_CASE}unit.c:5:adds:FAIL\n`, b: 'odd\n', c: null }, true],
  ['other words that sound harmless', { a: OLD_CASE, b: 'even\n', c: null }, true],
  ['less output', { a: OLD_CASE, b: '', c: null }, true],
  ['another failing case, while one is mended', { a: 'unit.c:5:adds:FAIL\n', b: null, c: null }, true],
  ['the same output, moved down', { a: 'unit.c:9:old:FAIL\n', b: 'odd\n', c: null }, false],
  ['a new program that passes', { a: OLD_CASE, b: 'odd\n', c: null, d: null }, false],
  ['a program mended', { a: OLD_CASE, b: null, c: null }, false],
])('failing programs with %s are in doubt or not', (_, tests, isInDoubt) => {
  const build = '[ 50%] Building C object error.c.o\ncc -Werror -c a.c\na.c:1:2: warning: unused\n';
  const { doubt, broken } = sortTests(ctest({ a: OLD_CASE, b: 'odd\n', c: null }), ctest(tests, build));
  expect([doubt !== undefined, broken]).toEqual([isInDoubt, []]);
});

/** What a program prints with this many passing cases, which stand above its one failing case. */
const PROGRAMS: Record<string, (passes: number) => string> = {
  GoogleTest: (passes) => `[==========] Running ${passes + 1} tests from 1 test suite.
${`[ RUN      ] M.Ok${passes}\n[       OK ] M.Ok${passes} (0 ms)\n`.repeat(passes)}[ RUN      ] M.Old
unit.cc:${passes}: Failure\n[  FAILED  ] M.Old (0 ms)\n[  PASSED  ] ${passes} tests.\n`,
  Unity: (passes) =>
    `${'unit.c:1:adds:PASS\n'.repeat(passes)}unit.c:${passes}:old:FAIL\n${passes + 1} Tests 1 Failures 0 Ignored\n`,
  Catch2: (passes) =>
    `Randomness seeded to: 7${passes}\nunit.cc:${passes}: FAILED:\ntest cases: ${passes + 1} | ${passes} passed | 1 failed\n`,
  'a script': (passes) => `FAIL: old\nRunning t${passes}.sh\nPASS: t${passes}.sh\n`,
  'a macro': (passes) => `FAIL unit.c:${passes}: add(1, 1) == 3\n`,
};

test.each(Object.keys(PROGRAMS))('%s: a passing case may be added above an old failure', (name) => {
  const [before, after] = [2, 3].map((passes) => ctest({ a: PROGRAMS[name](passes), b: null }));
  const { broken, added, fixed, doubt } = sortTests(before, after);
  expect([broken, added, fixed, doubt]).toEqual([[], [], [], undefined]);
});

test.each([
  ['src/m.c', '', true],
  ['test/unit.c', '', true],
  ['test/util.h', '', true],
  ['test/other.c', '', false],
  ['src/new.c', '', false],
  ['CHANGES', '', false],
  ['src/m.c', '2 Tests 1 Failures 0 Ignored\n', false],
])('a program that failed before may hide an edit of %s, with totals %j: %s', async (path, totals, hides) => {
  const change = await changeInMemory({
    before: path === 'src/new.c' ? {} : { [path]: 'one\n' },
    after: { [path]: 'two\n' },
  });
  const run = ctest({ math: `test/unit.c:4: wrong\n${totals}`, other: null });
  const { doubt } = await withLaterChecks(sortTests(run, run), change, run);
  expect(doubt).toBe(hides ? 'An old failure may keep the rest of math from running.' : undefined);
});

test('another failing check in the same file is not taken for one that moved', () => {
  const run = (said) => ctest({ a: `FAIL unit.c:${said}\n`, b: null });
  expect(sortTests(run('4: a == 1'), run('9: b == 2')).doubt).toContain('another way');
});

test.each([
  ['Automake', (said) => `FAIL: unit\nPASS: other\n# TOTAL: 2\n\nFAIL: unit\n====\n${said}\n`],
  [
    'prove',
    (said) => `#   Failed test '${said}'\nt/a.t .. \nFailed 1/3 subtests\nt/b.t .. ok\nResult: FAIL\n`,
  ],
  ['bats', (said) => `1..2\nok 1 other\nnot ok 2 unit\n#   \`${said}' failed\n`],
])('%s: an old failure is in doubt unless its output is the same', (_, output) => {
  const doubtOf = (said) => sortTests(failed(output('old')), failed(output(said))).doubt;
  expect([doubtOf('old'), doubtOf('adds')]).toEqual([undefined, expect.stringContaining('another way')]);
});

const failing = (assertion, line = 2) => ({
  ...failed(OUTPUTS.unittest(['x'])),
  fingerprint: assertion,
  failures: [{ ...failure(''), test: 'adds', assertion, locations: [{ file: 'a.test.js', line }] }],
});

test.each([
  ['expect(a).toBe(1);', "it('subtracts', () => {", false],
  ['expect(a).toBe(1);', "it('adds', () => {", true],
  ['expect.soft(a).toBe(1);', '', true],
  ['t.equal(a, 1);', '', true],
  ['t.Errorf("wrong")', '', true],
  ['t.Fatalf("wrong")', '', false],
])('a failure below an old one at `%s`, and past `%s`, may be new: %s', async (check, next, isInDoubt) => {
  const change = await changeInMemory({
    before: { 'a.test.js': `it('adds', () => {\n  ${check}\n${next}\n` },
    after: { 'a.js': '' },
  });
  const before = failing('one');
  const { doubt } = await withLaterChecks(sortTests(before, failing('two', 4)), change, before);
  expect(doubt !== undefined).toBe(isInDoubt);
});

test('subtests whose labels vary between two runs of the change are counted', () => {
  const brokenIn = (...runs: string[]) => {
    const [before, after, again] = runs.map((cases) => failed(OUTPUTS.unittest(cases.split(''))));
    const { broken, doubt } = sortTests(before, after, again);
    return doubt ?? broken.length;
  };
  expect([brokenIn('x', 'y', 'z'), brokenIn('x', 'y', 'y'), brokenIn('x', 'yv', 'zw')]).toEqual([0, 1, 1]);
});

test.each([
  'Jest: "global" coverage threshold for lines (90%) not met: N%',
  'ERROR: Coverage for lines (N%) does not meet global threshold (90%)',
  'FAIL Required test coverage of 90% not reached. Total coverage: N%',
])('a missed threshold is old unless it is new or lower: %s', (line) => {
  const covering = (share, results = 'ok 1 - a\n1..1\n') => {
    const output = `${results}${share < 90 ? line.replace('N%', `${share}%`) : ''}\n`;
    return { ...failed(output), shortfalls: output.match(SHORTFALL) ?? undefined };
  };
  expect(sortTests(covering(75), covering(80.5))).toMatchObject({ broken: [], old: [{}], doubt: undefined });
  expect(sortTests(covering(75), covering(70)).doubt).toContain('in another way');
  const crashed = 'ok 1 - a\n1..1\nTypeError: no smoke\n';
  expect(sortTests(covering(75), covering(75, crashed)).doubt).toContain('in another way');
  const red = 'ok 1 - a\nnot ok 2 - b\n1..2\n';
  expect(sortTests(covering(95, red), covering(80, red)).broken).toMatchObject([
    { assertion: line.replace('N%', '80%') },
  ]);
  expect(sortTests(covering(80, red), covering(80, red)).broken).toEqual([]);
});
