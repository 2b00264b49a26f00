import { expect, test } from 'vitest';
import { gatehouse } from '../support/cli';
import { project } from '../support/project';

const SOURCES = {
  'a.ts': 'class Cart { total(): void {} }',
  'a.tsx': 'class Cart { total() { return <p />; } }',
  'a.js': 'class Cart { total() {} }',
  'a.py': 'class Cart:\n  def total(self): pass',
  'a.go': 'package a\nfunc (c Cart) total() {}\n',
  'a.rs': 'impl Cart { fn total() {} }',
  'a.java': 'class Cart { void total() {} }',
  'a.rb': 'class Cart; end',
};
const planNaming = (name) =>
  JSON.stringify({
    tasks: [{ id: 't1', description: 'Tax', symbols: Object.keys(SOURCES).map((file) => ({ file, name })) }],
  });

test('the bundle checks symbols in every language, and warns where it cannot', async () => {
  const { root } = project({ ...SOURCES, 'plan.json': `\ufeff${planNaming('Cart.total')}\r\n` });
  const passed = await gatehouse(root, ['plan', 'check', 'plan.json', '--json']);
  expect(JSON.parse(passed.stdout)).toEqual({
    outcome: 'ok',
    problems: [],
    warnings: [expect.stringContaining('a.rb')],
    order: ['t1'],
  });
  expect(passed.exitCode).toBe(0);

  const refused = await gatehouse(root, ['plan', 'check', '-'], { input: planNaming('Cart.totl') });
  expect(refused.stdout.match(/Did you mean `Cart.total`/g)).toHaveLength(7);
  expect(refused.exitCode).toBe(1);
});

test('a plan that cannot be read is wrong use', async () => {
  const { exitCode, stderr } = await gatehouse(project().root, ['plan', 'check', 'gone.json']);
  expect([exitCode, stderr]).toEqual([2, 'gatehouse: Cannot read gone.json: there is no such file.']);
});
