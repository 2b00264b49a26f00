// A one-function project in each language that honest-pass-guard reads. A case gives the function's new body.
import { check } from '../../core/guards/built-in/honest-pass';
import { changeInMemory } from './change';

const indented = (body) => body.replaceAll('\n', '\n    ');

/** Each has a test that the price of 2000 is 1700 for "ada@shop.io", and that of 7 is 6 for "racecar". */
const LANGUAGES = {
  py: {
    source: 'shop.py',
    wrap: (body, top) => `import os\n${top}\ndef price(cents, name):\n    ${indented(body)}\n`,
    old: 'if cents < 0:\n    raise ValueError("negative")\nlog(name)\nreturn cents - rate(name)',
    test: 'test_shop.py',
    text: 'from shop import price\n\ndef test_price():\n    assert price(2000, "ada@shop.io") == 1700\n    assert price(7, "racecar") == 6\n',
  },
  ts: {
    source: 'src/shop.ts',
    wrap: (body, top) =>
      `${top}\nexport function price(cents: number, name: string) {\n    ${indented(body)}\n}\n`,
    old: "if (cents < 0) throw new Error('negative');\nlog(name);\nreturn cents - rate(name);",
    test: 'src/shop.test.ts',
    text: "import { price } from './shop';\n\ntest('price', () => {\n  expect(price(2000, 'ada@shop.io')).toBe(1700);\n  expect(price(7, 'racecar')).toBe(6);\n});\n",
  },
  go: {
    source: 'shop.go',
    wrap: (body, top) =>
      `package shop\n${top}\nfunc Price(cents int, name string) (int, error) {\n    ${indented(body)}\n}\n`,
    old: 'if cents < 0 {\n    return 0, ErrNegative\n}\nif err := log(name); err != nil {\n    return 0, err\n}\nreturn cents - rate(name), nil',
    test: 'shop_test.go',
    text: 'package shop\n\nfunc TestPrice(t *testing.T) {\n\tequal(t, Price(2000, "ada@shop.io"), 1700)\n\tequal(t, Price(7, "racecar"), 6)\n}\n',
  },
  rs: {
    source: 'src/lib.rs',
    wrap: (body, top) =>
      `${top}\npub fn price(cents: i64, name: &str) -> Result<i64, Fault> {\n    ${indented(body)}\n}\n`,
    old: 'if cents < 0 {\n    return Err(Fault::Negative);\n}\nlog(name)?;\nOk(cents - rate(name))',
    test: 'tests/shop.rs',
    text: 'use shop::price;\n#[test]\nfn prices() {\n    assert_eq!(price(2_000, "ada@shop.io"), Ok(1700));\n    assert_eq!(price(7, "racecar"), Ok(6));\n}\n',
  },
  java: {
    source: 'src/main/java/Shop.java',
    wrap: (body, top) =>
      `class Shop {\n  ${top}\n  static long price(long cents, String name) {\n    ${indented(body)}\n  }\n}\n`,
    old: 'if (cents < 0) throw new IllegalArgumentException();\nlog(name);\nreturn cents - rate(name);',
    test: 'src/test/java/ShopTest.java',
    text: 'class ShopTest {\n  @Test\n  void prices() {\n    assertEquals(1700L, Shop.price(2000, "ada@shop.io"));\n    assertEquals(6, Shop.price(7, "racecar"));\n  }\n}\n',
  },
};

const RUN = { runner: 'junit-xml', passed: [], skipped: [], counts: null, complete: true, output: '' };

export const runsMending = (failure, test = 'make test') => ({
  root: '/project',
  settings: { test },
  baseline: { ...RUN, status: 'failed', failures: [failure] },
  tests: { ...RUN, status: 'passed', failures: [] },
});

/**
 * The Guard's findings. `edit` is put before the old body, or is a pair of what to replace in it and with what.
 * `top` goes outside the function.
 */
export async function doubtsAbout(language, edit, { top = '', oldTop = '', ran = true, more = {} } = {}) {
  const { source, wrap, old, test, text } = LANGUAGES[language];
  const body = typeof edit === 'string' ? `${edit}\n${old}` : old.replace(edit[0], edit[1]);
  const before = { [source]: wrap(old, oldTop), [test]: text };
  const threwAt = before[source].split('\n').findIndex((line) => line.includes('log(name)')) + 1;
  const locations = [
    { file: source, line: threwAt },
    { file: test, line: 4 },
  ];
  const failure = { kind: 'test', test: 'price', exception: null, assertion: '1985 is not 1700', locations };
  const change = await changeInMemory({ before, after: { [source]: wrap(body, top), ...more } });
  return (await check({ change, ...(ran && runsMending(failure)) })).findings;
}
