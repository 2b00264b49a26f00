// Output in the shapes that these tools print, cut down to what matters.
import { expect, test } from 'vitest';
import { readOutput } from '../read';

const read = (output) => readOutput(output, '/p');
const told = (output) => read(output).failures.map((one) => `${one.test}: ${one.assertion.split('\n')[0]}`);

const RUNNERS = {
  bun: `bun test v1.5.0 (9749a871a)\n\na.test.js:\nnoise\n2 | expect(7).toBe(10)\n    ^\nerror: got 7\n
      at <anonymous> (/p/a.test.js:2:72)\n(fail) area [27.02ms]\n(pass) fine\n\n 1 pass\n 1 fail\n`,
  deno: `running 2 tests from ./a.test.js\narea ... FAILED (24ms)\nfine ... ok (36µs)\n\n ERRORS \n
area => ./a.test.js:2:6\nerror: got 7\n    at file:///p/a.test.js:2:29\n\n FAILURES \n\narea => ./a.test.js:2:6\n
FAILED | 1 passed | 1 failed (265ms)\n`,
  playwright: `Running 2 tests using 1 worker\n\n  1) a.test.js:2:29 › area ────\n\n    got 7\n
        at /p/a.test.js:2:56\n\n    Retry #1 ────\n\n    got 8\n\n  2) a.test.js:3:1 › fine ────\n\n    once\n
  1 failed\n    a.test.js:2:29 › area ────\n  1 flaky\n    a.test.js:3:1 › fine ────\n`,
  nextest: `    Starting 2 tests across 1 binary\n        PASS [   0.044s] (1/2) shop fine
        FAIL [   0.308s] (2/2) shop area\n  stderr ───\n\n    thread 'area' (10439) panicked at src/lib.rs:2:44:
    got 7\n\n────\n     Summary [   0.331s] 2 tests run: 1 passed, 1 failed, 0 skipped
        FAIL [   0.308s] (2/2) shop area\nerror: test run failed\n`,
  karma: `Chrome Headless 156.0.0.0 (Linux 0.0.0): Executed 1 of 2 SUCCESS (0 secs / 0.3 secs)
Chrome Headless 156.0.0.0 (Linux 0.0.0) Shape has an area FAILED\n\tgot 7\n\t    at <Jasmine>
\t    at UserContext.apply (src/a.spec.ts:2:23)
Chrome Headless 156.0.0.0 (Linux 0.0.0): Executed 2 of 2 (1 FAILED) (0 secs / 0.39 secs)
Chrome Headless 156.0.0.0 (Linux 0.0.0): Executed 2 of 2 (1 FAILED) (0.45 secs / 0.39 secs)\nTOTAL: 1 FAILED, 1 SUCCESS\n`,
  gradle: `> Task :test FAILED\n\nShapeTest > area() FAILED\n    got 7\n        at app//ShapeTest.area(ShapeTest.java:2)\n
2 tests completed, 1 failed\n\nFAILURE: Build failed with an exception.\n`,
};

test.each(Object.entries(RUNNERS))('%s: the failure has its name, message and place', (runner, output) => {
  expect(read(output)).toMatchObject({
    runner,
    complete: true,
    counts: { passed: 1, failed: 1 },
    failures: [{ test: expect.stringContaining('area'), assertion: 'got 7', locations: [{ line: 2 }] }],
  });
});

test.each([
  ['mypy', 'a.py:3: error: no\na.py:3: note: see\na.py:5: error: no\nFound 2 errors in 1 file'],
  ['pyright', '/p/a.py\n  /p/a.py:3:5 - error: no\n  /p/a.py:5:1 - error: no\n2 errors, 0 warnings'],
  ['ruff', 'F401 no\n --> a.py:1:8\n  |\nF401 no\n --> a.py:1:12\nFound 2 errors.'],
  [
    'ESLint',
    '/p/a.py\n  1:1  error  no\n  1:5  warning  hm\n  2:1  error  no\n\n✖ 3 problems (2 errors, 1 warning)',
  ],
  ['XO', '\n  a.py:1:7\n  ⚠  1:1  hm\n  ✖  1:7   no\n  ✖  2:17  no\n\n  1 warning\n  2 errors'],
  ['go vet', '# shop\n./a.py:3:11: no\n./a.py:4:1: no'],
  [
    'mypy after green tests',
    'b.py:2: UserWarning: hm\n1 passed in 0.01s\na.py:3: error: no\na.py:5: error: no',
  ],
])('%s: each diagnostic is a failure', (_, output) => {
  expect(read(output).failures.map((one) => one.test)).toEqual(['a.py', 'a.py']);
});

test.each([
  ['Turborepo', (name) => `${name}:test: cache miss, executing 5d1e`, (name) => `${name}:test: `],
  ['pnpm', (name) => `packages/${name} test$ bun test`, (name) => `packages/${name} test: `],
  ['Nx', (name) => `${name}: > ${name}@1.0.0 test`, (name) => `${name}: `],
])('%s: tasks are read apart, however they interleave', (_, start, prefix) => {
  const linesOf = (name) => [start(name), ...RUNNERS.bun.split('\n').map((line) => prefix(name) + line)];
  const [web, api] = [linesOf('web'), linesOf('api')];
  const [inTurn, mixed] = [[...web, ...api], api.flatMap((line, at) => [line, web[at]])].map((lines) =>
    lines.join('\n'),
  );
  expect(told(mixed)).toEqual([
    expect.stringMatching(/api.* > area: got 7$/),
    expect.stringMatching(/web.* > area: got 7$/),
  ]);
  expect(read(mixed).fingerprint).toBe(read(inTurn).fingerprint);
});

test.each([
  '[warn] src/a.ts',
  'would reformat src/a.ts',
  'Would reformat: src/a.ts',
  'Diff in /p/src/a.ts:12:',
])('a formatter names its file: %s', (line) => {
  expect(told(`${line}\n[warn] Code style issues found in the above file.`)).toEqual([
    'src/a.ts: is not formatted',
  ]);
});

test("Vitest's obsolete snapshots are no failure", () => {
  const output = ` RUN  v3.2.7 /p\n\n⎯⎯ Failed Suites 1 ⎯⎯\n\n FAIL  a.test.js [ a.test.js ]
Error: Obsolete snapshots found when no snapshot update is expected.\n· b 1\n\n      Tests  1 passed (1)\n`;
  expect(told(output)).toEqual([]);
});

test("Vitest's stdout may arrive anywhere in its stderr", () => {
  const out = [
    ' ❯ a.test.js (2 tests | 2 failed) 9ms',
    '   × a 3ms',
    '',
    '      Tests  2 failed (2)',
    '   Duration  1s',
  ];
  const report = (name) => [
    ` FAIL  a.test.js > ${name}`,
    `Error: no ${name}`,
    ' ❯ a.test.js:2:9',
    '⎯⎯⎯[1/2]⎯',
  ];
  const errors = ['⎯⎯ Failed Tests 2 ⎯⎯', ...report('a'), ...report('b')];
  const readings = errors.map((_, at) =>
    read([' RUN  v3.2.7 /p', ...errors.toSpliced(at, 0, ...out)].join('\n')),
  );
  expect(new Set(readings.map(({ fingerprint }) => fingerprint)).size).toBe(1);
  expect(readings[0]).toMatchObject({ complete: true, failures: [{ assertion: 'Error: no a' }, {}] });
});

test.each([
  ['╭─', '×', '⚠'],
  [',-', 'x', '!'],
])("oxlint's errors are read, and its warnings are not: %s", (corner, error, warning) => {
  const report = (sign, rule, line) => `\n  ${sign} eslint(${rule}): no\n   ${corner}[src/a.js:${line}:7]\n`;
  const output = `${report(error, 'no-debugger', 1)}${report(warning, 'no-var', 2)}Found 1 warning and 1 error.`;
  expect(told(output)).toEqual([`src/a.js: ${error} eslint(no-debugger): no`]);
});

test('oxfmt names its files under its heading, and a step that found nothing is not blamed', () => {
  const clean = 'Found 0 warnings and 0 errors.\n';
  const listed =
    'Checking formatting...\n\nsrc/a.js (0ms)\n\nFormat issues found in above 1 files.\nb.js (1ms)';
  expect(told(clean + listed)).toEqual(['src/a.js: is not formatted']);
  expect(readOutput(`${clean}Untidy.`, '/p', { failed: true }).failures[0].assertion).toBe('Untidy.');
});

test("what a test prints in another runner's style is no run that broke off", () => {
  const tap = 'TAP version 13\n# Subtest: d\nok 1 - d\n';
  const [start, end] = [
    ' RUN  v4.1.2 /p\n',
    '⎯⎯ Failed Tests 1 ⎯⎯\n\n FAIL  a.js > b\nError: no\n\n      Tests  1 failed (1)\n',
  ];
  expect(read(start + tap + end)).toMatchObject({ runner: 'vitest', complete: true, failures: [{}] });
  expect(read(start + end + tap).complete).toBe(false);
});

test.each([
  ['# a/p\nfound packages p (p.go) and main (s.go) in x\nFAIL\ta/p [setup failed]\n', 'found packages'],
  [
    'Jest: "global" coverage threshold for lines (100%) not met: 75%\nTests: 1 passed, 1 total\n',
    'threshold',
  ],
])('a failure outside any test gives its cause: %j', (output, cause) => {
  expect(readOutput(output, '/p', { failed: true }).failures[0].assertion).toContain(cause);
});
