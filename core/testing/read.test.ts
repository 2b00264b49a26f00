import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readCaptures, score } from '../../test/support/captures';
import { OutputReader, readOutput } from './read';

const sets = [readCaptures(), readCaptures('test/cases/runners.jsonl')];
const captures = sets.flat();
const seeded = { seed: 4, numRuns: 300 };

describe('on captured output', () => {
  test.for([0, 1])('every repeat is recognised, and no different failures are merged (set %i)', (set) => {
    const { repeats, missed, merged } = score(sets[set]);
    expect(repeats).toBeGreaterThan(20);
    expect({ missed, merged }).toEqual({ missed: [], merged: [] });
  });

  test('the failing tests and their exceptions are named', () => {
    for (const { name, output, root, failing = [], exception, exit } of captures) {
      const { failures } = readOutput(output, root);
      const named = failures.filter(({ kind }) => kind === 'test').map(({ test }) => test);
      if (exit === 0) expect(failures, name).toEqual([]);
      for (const test of failing) expect(named, name).toContainEqual(expect.stringContaining(test));
      if (failing.length > 0) expect(named, name).toHaveLength(failing.length);
      if (exception) expect(failures[0].exception, name).toBe(exception);
    }
  });

  test('locations are inside the project, innermost first', () => {
    const { output, root } = captures.find(({ name }) => name === 'pytest/raise-in-qty#1');
    expect(readOutput(output, root).failures[0].locations).toEqual([
      { file: 'shop.py', line: 17 },
      { file: 'shop.py', line: 28 },
      { file: 'tests/test_shop.py', line: 15 },
    ]);
  });

  test('chunks, line ends and a byte order mark make no difference', () => {
    const property = fc.property(
      fc.constantFrom(...captures),
      fc.integer({ min: 1, max: 200 }),
      (capture, size) => {
        const saved = `\ufeff${capture.output.replace(/\r?\n/g, '\r\n')}`;
        const reader = new OutputReader([capture.root]);
        for (let at = 0; at < saved.length; at += size) reader.push(saved.slice(at, at + size));
        expect(reader.finish()).toEqual(readOutput(capture.output, capture.root));
      },
    );
    fc.assert(property, seeded);
  });

  test("any jumble of runners' lines is read without a fault", () => {
    const known = [...new Set(captures.flatMap(({ output }) => output.split('\n')))];
    const line = fc.oneof({ arbitrary: fc.constantFrom(...known), weight: 9 }, fc.string({ unit: 'binary' }));
    const property = fc.property(fc.array(line, { size: 'large' }), fc.string(), (lines, root) => {
      expect(readOutput(lines.join('\n'), root).fingerprint).toMatch(/^[\da-f]{16}$/);
    });
    fc.assert(property, seeded);
  });
});

test('a Windows root is left out in each of its spellings', () => {
  const output = (root) =>
    `  0 passing (1ms)\n  1 failing\n\n  1) adds:\n     Error: no ${root}\\a.txt\n      at f (file:///${root.replaceAll('\\', '/').replace(' ', '%20')}/src/a.js:1:2)\n`;
  const [a, b] = ['C:\\my code\\shop', 'D:\\shop'].map((root) => readOutput(output(root), root));
  expect(a.fingerprint).toBe(b.fingerprint);
  expect(a.failures[0].locations).toEqual([{ file: 'src/a.js', line: 1 }]);
});

test('failures past those that are listed still count', () => {
  const many = Array.from({ length: 40_000 }, (_, n) => `not ok ${n + 1} - case ${n}\n`).join('');
  const [a, b] = [3, 4].map((got) => readOutput(`TAP version 13\n${many}# got ${got}\n1..40000\n`, '/shop'));
  expect(a.failures.length).toBeLessThan(40_000);
  expect(a.complete).toBe(false);
  expect(a.fingerprint).not.toBe(b.fingerprint);
});

test("a session that a test started is not taken for pytest's own", () => {
  const output = `=== test session starts ===
=== FAILURES ===
___ test_plugin ___
E   assert 1 == 0
--- Captured stdout call ---
=== test session starts ===
=== FAILURES ===
___ test_inner ___
E   assert False
=== 1 failed, 9 passed in 0.01s ===
=== 1 failed, 2 passed in 0.20s ===`;
  expect(readOutput(output, '/shop')).toMatchObject({
    failures: [{ test: 'test_plugin' }],
    counts: { passed: 2 },
  });
});

test('a failed subtest, and a heading that a test printed, belong to their test', () => {
  const output = `=== FAILURES ===
___ Cart.test_sum (i=1) ___
E   assert 3 == 5
--- Captured stdout call ---
___ banner ___
=== short test summary info ===
SUBFAILED(i=1) t.py::Cart::test_sum - assert 3 == 5
PASSED t.py::Cart::test_sum
1 failed, 1 passed in 0.20s`;
  const { failures, passed, counts } = readOutput(output, '/shop');
  expect(new Set(failures.map(({ test }) => test))).toEqual(new Set(['t.py::Cart::test_sum']));
  expect([passed, counts.passed]).toEqual([[], 0]);
});

test('a report that is cut off or nested too deeply is incomplete', () => {
  for (const xml of ['<testsuite><testcase name="a"/><testcase', '<testsuite>'.repeat(5000)]) {
    expect(readOutput(xml, '/shop')).toMatchObject({ runner: 'junit-xml', complete: false });
  }
});

test('without the right root, failures in different functions still differ', () => {
  expect(score(sets[0], ({ output }) => readOutput(output, '/elsewhere').fingerprint).merged).toEqual([]);
});

describe('an id or a time in a compared record', () => {
  const ids = ['b1d2b08b-7a0d-45c9-99de-897f0703ab5e', '7b4ea47b-b110-4520-9c21-c4a596bf4ff7'];
  const times = ['2031-01-02T10:17:04.304Z', '2031-01-02T10:17:05.130Z'];
  const distinct = (values, expected) => {
    const output = (value) =>
      `  0 passing (1ms)\n  1 failing\n\n  1) saves:\n     AssertionError: expected equal\n+ stamp: '${value}'\n- ${expected}\n`;
    return new Set(values.map((value) => readOutput(output(value), '/shop').fingerprint)).size;
  };

  test('is noise when nothing is expected in its place', () => {
    expect([distinct(ids, 'qty: 7'), distinct(times, 'qty: 7')]).toEqual([1, 1]);
  });

  test('counts when another is expected in its place', () => {
    expect(distinct(ids, "stamp: '5df249f0-e24a-47b2-8b02-d120df41703f'")).toBe(2);
    expect(distinct(times, "stamp: '2031-01-02'")).toBe(2);
  });
});
