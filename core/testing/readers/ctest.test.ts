// The output is in the shapes that CTest 3.25 prints.
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { invocationOf } from '../invocation';
import { readOutput } from '../read';

const read = (output) => readOutput(output, '/p', { failed: true });
const told = (output) =>
  read(output).failures.map(({ test, assertion, locations }) => [test, assertion, locations[0]?.file]);

const BUILD = '[ 25%] Building C object CMakeFiles/p.dir/src/error.c.o\ncc -Werror -c /p/src/error.c\n';
const PARALLEL = `Test project /p/build
      Start  2: bad
      Start  3: quiet
      Start  5: abort
 1/10 Test  #2: bad ..............................***Failed    0.00 sec
/p/a.c:7: add is wrong

      Start  4: segv
 2/10 Test  #3: quiet ............................***Failed    0.00 sec

 3/10 Test  #4: segv .............................***Exception: SegFault  0.00 sec

 4/10 Test  #5: abort ............................Subprocess aborted***Exception:   0.00 sec
t: /p/b.c:10: main: Assertion \`1 + 1 == 3' failed.

      Start  8: missing
Unable to find executable: nothere
 5/10 Test  #8: missing ..........................***Not Run   0.00 sec
 6/10 Test  #9: regex ............................***Failed  Required regular expression not found. Regex=[hello
]  0.00 sec
bye

 7/10 Test #10: off ..............................***Not Run (Disabled)   0.00 sec
 8/10 Test  #1: no error .........................   Passed    0.00 sec
 9/10 Test  #7: skip .............................***Skipped   0.00 sec
10/10 Test  #6: hang .............................***Timeout   1.00 sec
waiting


22% tests passed, 7 tests failed out of 9

The following tests FAILED:
\t  2 - bad (Failed)
Errors while running CTest
`;

test('each failure is read from its own section', () => {
  expect(told(BUILD + PARALLEL)).toEqual([
    ['bad', 'a.c:7: add is wrong', 'a.c'],
    ['quiet', '', undefined],
    ['segv', 'SegFault', undefined],
    ['abort', "Subprocess aborted\nt: b.c:10: main: Assertion `1 + 1 == 3' failed.", 'b.c'],
    ['missing', 'Not Run: Unable to find executable: nothere', undefined],
    ['regex', 'Required regular expression not found.\nbye', undefined],
    ['hang', 'Timeout\nwaiting', undefined],
  ]);
  expect(read(BUILD + PARALLEL)).toMatchObject({
    runner: 'ctest',
    fingerprint: read(PARALLEL).fingerprint,
    passed: ['no error'],
    skipped: ['off', 'skip'],
    counts: { passed: 1, failed: 7, skipped: 2 },
    complete: true,
  });
});

const FAILS = '1/1 Test #1: a ....***Failed    0.00 sec\n';
const END = '\n0% tests passed, 1 tests failed out of 1\n';

test.each([
  ['a compiler', 'src/m.c:1:9: error: expected expression', 'src/m.c', 'error: expected expression'],
  ['a linker', 'collect2: error: ld returned 1', '(output)', 'collect2: error: ld returned 1'],
])('a build that %s ends has only its own message', (_, line, name, message) => {
  expect(read(`${BUILD}${line}\n`)).toMatchObject({ failures: [{ test: name, assertion: message }] });
});

test('a message starts near the failure, and has no lines of other tests under -V', () => {
  const output = `1: Test command: a\n${FAILS}one\ntwo\nthree\nfour\nerror: no\nwhy\n\n2: noise\ntest 3\n${END}`;
  expect(told(output)).toEqual([['a', 'three\nfour\nerror: no\nwhy', undefined]]);
});

test('only the last try counts, but a namesake is another test', () => {
  const next = (number) => read(`${FAILS}\n    Test #${number}: a ....   Passed    0.00 sec\n${END}`).counts;
  expect([next(1)?.failed, next(2)?.failed]).toEqual([0, 1]);
});

test('a run that stops early is cut short', () => {
  expect([FAILS, FAILS.replace('1/1', '1/2') + END].map((one) => read(one).cutShort)).toEqual([true, true]);
});

test.each([
  ['a.c:7: wrong', false],
  ['test 1 passed\ntest 2 failed', false],
  ['[  PASSED  ] 2 tests.', true],
  ['3 Tests 1 Failures 0 Ignored', true],
  ['test cases: 3 | 2 passed | 1 failed', true],
  ['FAILED t.py::test_a - assert 0\n=== 1 failed, 2 passed in 0.01s ===', true],
])('a program that prints %j is one test, and has ended: %s', (printed, hasEnded) => {
  expect(read(`${FAILS}${printed}\n${END}`)).toMatchObject({
    counts: { passed: 0, failed: 1 },
    failures: [{ test: 'a', program: { hasEnded } }],
  });
});

test('VERBOSE is set for Automake, but not for CMake beside it', () => {
  const root = mkdtempSync(join(tmpdir(), 'gatehouse-ctest-'));
  onTestFinished(() => rmSync(root, { recursive: true }));
  writeFileSync(join(root, 'Makefile.am'), '');
  const verbose = (command) => invocationOf(root, command, {}).env.VERBOSE;
  expect([verbose('make check'), verbose('cmake --build build && ctest')]).toEqual(['1', undefined]);
});
