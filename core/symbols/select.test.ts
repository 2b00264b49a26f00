import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, tempFolder } from '../../test/support/project';
import { FAKE } from '../../test/support/secrets';
import { createRedactor } from '../secrets/redact';
import { selectCode } from './select';

const selection = (root, { locations, ...query }) =>
  selectCode(root, {
    failures: locations ? [{ test: 'sums', assertion: '', locations }] : [],
    files: [],
    budget: 10_000,
    mask: createRedactor({ root }).mask,
    ...query,
  });
const select = async (root, query) => (await selection(root, query)).code;
const pathsOf = (selected) => selected.map(({ path }) => path);

test.each([
  {
    'test/sum.test.ts':
      "import { log } from '../src/log';\nimport { total } from '../src';\n" +
      '\n'.repeat(20) +
      'expect(total()).toBe(1);',
    'src/cart.ts': 'export function total() {}',
    'src/index.ts': "export * from './other';\nexport * from './cart.js';",
    'src/other.ts': 'export function other() {}',
    'src/log.ts': 'export function log() {}',
  },
  {
    'tests/test_sum.py': 'from shop.cart import total\ndef test_sum():\n    assert total() == 1',
    'src/shop/cart.py': 'def total(): pass',
    'src/shop/other.py': 'def other(): pass',
  },
  {
    'shop/sum_test.go': 'package shop\nfunc TestSum(t *testing.T) { Total() }',
    'shop/cart.go': 'package shop\nfunc Total() {}',
    'shop/other.go': 'package shop\nfunc Other() {}',
  },
  {
    'tests/sum.rs': 'use shop::cart::total;\nfn sums() { total(); }',
    'src/cart.rs': 'pub fn total() {}',
    'src/other.rs': 'pub fn other() {}',
  },
  {
    'src/test/java/shop/SumTest.java': 'class SumTest { void sums() { new Cart().total(); } }',
    'src/main/java/shop/Cart.java': 'class Cart { int total() { return 0; } }',
    'src/main/java/shop/Other.java': 'class Other {}',
  },
])('a failing test leads to the code that it calls (%#)', async (files) => {
  const [file, called] = Object.keys(files);
  const selected = await select(tempFolder(files), {
    locations: [{ file, line: files[file].split('\n').length }],
  });
  expect(
    pathsOf(selected)
      .filter((path) => !path.includes('index'))
      .slice(0, 2),
  ).toEqual([file, called]);
  expect(selected[0]).toEqual({ path: file, text: files[file], whole: true });
});

test('words find the code when nothing else does', async () => {
  const root = tempFolder({ 'lib/a.rb': 'def shipping_cost; end', 'lib/b.rb': 'def greet; end' });
  expect(pathsOf(await select(root, { goal: 'The shipping cost is wrong' }))).toEqual(['lib/a.rb']);
});

test('a long file is cut to the definitions that matter, within the budget', async () => {
  const filler = (name) =>
    Array.from({ length: 300 }, (_, n) => `export function ${name}${n}() {\n  return ${n};\n}\n`).join('');
  const root = tempFolder({
    'a.test.js': `import { total } from './cart.js';\n${filler('before')}${'\n'.repeat(20)}total();\n`,
    'cart.js': `${filler('one')}export function total() {\n  return 'wrong';\n}\n${filler('two')}`,
  });
  const selected = await select(root, {
    locations: [{ file: join(root, 'a.test.js'), line: 922 }],
    budget: 3000,
  });
  expect(selected).toMatchObject([
    { path: 'a.test.js', whole: false, text: expect.stringContaining('\ntotal();') },
    {
      path: 'cart.js',
      whole: false,
      text: expect.stringContaining(
        "not shown\nexport function total() {\n  return 'wrong';\n}\n⋯ lines 904-",
      ),
    },
  ]);
  expect(selected[0].text.length + selected[1].text.length).toBeLessThanOrEqual(3000);
});

const body = (line) => `${line}\n`.repeat(30);

test.each([
  [
    'cart.py',
    'class Cart:\n',
    (name) =>
      `    @cached(\n        60,\n    )\n    def ${name}(self):\n        def ${name}_inner(): pass\n${body('        step()')}        return 1\n`,
  ],
  ['cart.go', 'package shop\n', (name) => `func ${name}() {\n${body('\tstep()')}}\n`],
  ['cart.rb', 'class Cart\n', (name) => `  def ${name}\n${body('    step')}  end\n`],
  ['cart.c', '#include <x.h>\n', (name) => `static int ${name}(void)\n{\n${body('  step();')}}\n`],
])('%s is shown in whole functions or not at all, whatever the budget', async (path, head, define) => {
  const functions = ['shipping', 'shipping_cost', 'greet'].map(define);
  const root = tempFolder({ [path]: `${body('// Licence of the shop')}\n${head}\n${functions.join('\n')}` });
  const counts = new Set();
  for (let budget = 100; budget < 1600; budget += 100) {
    const { code, unshown } = await selection(root, { goal: 'The shipping cost is wrong', budget });
    const text = `${code[0]?.text ?? ''}\n`;
    const whole = functions.filter((one) => text.includes(one));
    expect(text.split('step').length - 1).toBe(30 * whole.length);
    expect(text.length).toBeLessThanOrEqual(budget);
    if (whole.length < 3) expect(text).not.toContain('Licence');
    if (whole.length === 0) expect(unshown[0]).toMatch(/^cart\.\w+:(Cart\.)?shipping_cost$/);
    counts.add(whole.length);
  }
  expect([...counts].slice(0, 3)).toEqual([0, 1, 2]);
});

test('a likely function comes with its comment, what it uses and the imports of its file', async () => {
  const unrelated = `function greet() {\n${body(body('  wave(hand, arm);'))}}\n`;
  const wanted = [
    "const {\n  rate,\n} = require('tax');\n",
    'const LIMIT = 5;\n',
    '/**\n * In cents.\n */\nfunction shipping() {\n  return rate * LIMIT;\n}',
  ];
  const root = tempFolder({ 'a.js': wanted.join(unrelated) });
  const [{ text }] = await select(root, { goal: 'Free shipping', budget: 50_000 });
  expect(text.split(/⋯ lines .*\n/)).toEqual(wanted);
});

test('a constructor in Python comes with the docstring of its class', async () => {
  const head = 'class Cart:\n    """A cart.\n\n    :param rate: per mile.\n    """\n';
  const unrelated = `    def greet(self):\n${body(body('        wave()'))}`;
  const root = tempFolder({
    'a.py': `${head}${unrelated}    def __init__(self):\n        self.shipping = 1\n`,
  });
  const [{ text }] = await select(root, { goal: 'Free shipping' });
  expect(text).toContain(`${head}⋯`);
});

/** Only one of these fits in the budget. */
const rivals = (...lines) =>
  lines.map((line, at) => `function f${at}() {\n  ${line};\n${body('  step(1234567890);')}}\n`).join('');

test.each([
  ['the message of the failure', { 'a.test.js': 'cart();' }, 'coupon is undefined'],
  [
    'what sets its test apart from the others',
    { 'a.test.js': `cart(tax, coupon);\n${body(body('cart(tax);'))}` },
    '',
  ],
])('code is found by %s', async (_, tests, assertion) => {
  const root = tempFolder({ ...tests, 'a.js': rivals('cart(tax)', 'cart(coupon)') });
  const failures = [{ test: 'sums', assertion, locations: [{ file: 'a.test.js', line: 1 }] }];
  expect((await select(root, { failures, budget: 1200 })).at(-1).text).toContain('coupon');
});

test('a test is shown however deep the trace under it', async () => {
  const root = tempFolder({ 'a.js': 'function sum() {}', 'b.test.js': 'check();' });
  const locations = [...Array(9).fill({ file: 'a.js', line: 1 }), { file: 'b.test.js', line: 1 }];
  expect(pathsOf(await select(root, { locations }))).toEqual(['b.test.js', 'a.js']);
});

test('a test that fails for another reason does not crowd out the goal', async () => {
  const define = (name) => `function ${name}() {\n${body(body(`  ${name}Step();`).slice(0, 99))}}\n`;
  const root = tempFolder({
    'greet.test.js': 'greet(greetStep);\n',
    'greet.js': define('greet'),
    'cart.js': define('shipping'),
  });
  const query = { goal: 'Free shipping', locations: [{ file: 'greet.test.js', line: 1 }] };
  expect(pathsOf(await select(root, query))).toContain('cart.js');
});

test('a failure that points to a helper still finds its test, by name', async () => {
  const root = tempFolder({
    'check_test.go': 'package shop\nfunc check(t *testing.T) {\n\tt.Fail()\n}\n',
    'sum_test.go': 'package shop\nfunc TestSum(t *testing.T) {\n\tcheck(Total())\n}\n',
    'cart.go': 'package shop\nfunc Total() {}',
  });
  const failures = [{ test: 'shop.TestSum', assertion: '', locations: [{ file: 'check_test.go', line: 3 }] }];
  expect(pathsOf(await select(root, { failures }))).toEqual(['check_test.go', 'sum_test.go', 'cart.go']);
});

test('secrets are masked, and ignored files and files outside are never selected', async () => {
  const outside = join(tempFolder({ 'outside.js': 'private' }), 'outside.js');
  const { root } = project({
    '.gitignore': 'local.js\n',
    '.env': 'PASSWORD=hunter2\n',
    'local.js': 'private',
    'keys.js': `export const key = '${FAKE.github}';`,
    'a.js': "import './local.js';\nimport { key } from './keys.js';",
  });
  if (process.platform !== 'win32') symlinkSync(outside, join(root, 'link.js'));
  const files = ['a.js', 'local.js', 'keys.js', '.env', 'link.js', outside, '.git/config'];
  const selected = await select(root, {
    files,
    goal: files.join(' '),
    locations: files.map((file) => ({ file, line: 1 })),
  });
  expect(pathsOf(selected)).toEqual(['a.js', 'keys.js']);
  expect(selected[1].text).toMatch(/^export const key = '\[redacted:\w+\]';$/);
});

test('a file that is asked for is not cut to make room for its imports', async () => {
  const padding = '// padding\n'.repeat(200);
  const root = tempFolder({ 'a.js': `import './b.js';\n${padding}`, 'b.js': padding });
  expect((await select(root, { files: ['a.js'], budget: 3000 }))[0]).toMatchObject({
    path: 'a.js',
    whole: true,
  });
});
