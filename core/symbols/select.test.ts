import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { project, tempFolder } from '../../test/support/project';
import { FAKE } from '../../test/support/secrets';
import { createRedactor } from '../secrets/redact';
import { selectCode } from './select';

const select = (root, query) =>
  selectCode(root, {
    locations: [],
    text: '',
    files: [],
    budget: 10_000,
    mask: createRedactor({ root }).mask,
    ...query,
  });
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
  expect(pathsOf(await select(root, { text: 'The shipping cost is wrong' }))).toEqual(['lib/a.rb']);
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
    text: files.join(' '),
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
