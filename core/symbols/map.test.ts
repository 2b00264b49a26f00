import { renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { project } from '../../test/support/project';
import { projectHome } from '../home';
import { repositoryMap } from './map';
import * as outline from './outline';

const FILES = {
  'src/a.ts':
    'export class Basket { shippingCost() {} add() {} }\nexport function round() { function inner() {} }',
  'src/b.py': 'def greet(): pass\n',
  ...Object.fromEntries(Array.from({ length: 100 }, (_, n) => [`src/page${n}.js`, `function page${n}() {}`])),
};

test('the map is ranked for the goal and cut to the budget', async () => {
  const { root } = project(FILES);
  const map = await repositoryMap(root, 'Free shipping above a limit', 400);
  expect(map.split('\n')[0]).toBe('src/a.ts: Basket { shippingCost, add }, round');
  expect(map).toMatch(/\(\d+ more files are not listed\)$/);
  expect(map.length).toBeLessThanOrEqual(400);
  expect(await repositoryMap(root, 'A warmer greeting', 400)).toMatch(/^src\/b.py: greet\n/);
});

test('only content that is new is parsed', async () => {
  const { root, write } = project(FILES);
  const parsedFor = async (expected) => {
    const parse = vi.spyOn(outline, 'outlineOf').mockClear();
    expect(await repositoryMap(root, 'greet', 10_000)).toContain(expected);
    return parse.mock.calls.map(([path]) => path);
  };
  expect(await parsedFor('src/b.py: greet')).toHaveLength(102);
  renameSync(join(root, 'src/a.ts'), join(root, 'src/moved.ts'));
  expect(await parsedFor('src/moved.ts: Basket')).toEqual([]);
  write({ 'src/b.py': 'def hello(): pass\n' });
  expect(await parsedFor('src/b.py: hello')).toEqual(['src/b.py']);
  writeFileSync(join(projectHome(root), 'map.json'), '{"cut');
  expect(await parsedFor('src/b.py: hello')).toHaveLength(102);
});

test('nothing from inside an ignored file is on the map', async () => {
  const { root } = project({
    '.gitignore': 'local.js\n',
    'local.js': 'const a = 1;',
  });
  expect(await repositoryMap(root, 'local', 1000)).toBe('.gitignore');
});
