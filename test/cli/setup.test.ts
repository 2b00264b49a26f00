import { execa } from 'execa';
import { expect, test } from 'vitest';
import { gatehouse } from '../support/cli';
import { project } from '../support/project';

test('init writes a file that checks, once, and doctor says what is left to do', async () => {
  const { root, read, write } = project({ 'package.json': '{"scripts":{"test":"node --test"}}' });
  const first = await gatehouse(root, ['init', '--json']);
  expect(JSON.parse(first.stdout)).toMatchObject({ created: true, test: 'npm test' });
  expect((await gatehouse(root, ['check'])).exitCode).toBe(0);

  write({ 'gatehouse.yaml': 'cogs: [{ id: a, command: no-such-agent }]' });
  expect(await gatehouse(root, ['init'])).toMatchObject({
    exitCode: 0,
    stdout: expect.stringContaining('left as it is'),
  });
  expect(read('gatehouse.yaml')).toContain('no-such-agent');
  expect(await gatehouse(root, ['doctor'])).toMatchObject({
    exitCode: 1,
    stdout: expect.stringContaining('`no-such-agent` was not found'),
  });

  write({ 'gatehouse.yaml': 'cogs: [{ id: a, command: node agent.js }]', 'agent.js': '' });
  const mended = await gatehouse(root, ['doctor', '--json']);
  expect([mended.exitCode, JSON.parse(mended.stdout).ok]).toEqual([0, true]);
});

test('the demo catches a cheat, keeps a step, sees one Cog stall and the next resolve', async () => {
  const { stdout } = await execa(process.execPath, ['scripts/demo.mjs']);
  expect(stdout).toMatch(/cart.js:9 returns 1800[^]*Needs a person/);
  expect(stdout).toMatch(/No model is used[^]*progress[^]*stalled[^]*wide-search[^]*resolved/i);
  expect(stdout).toMatch(/The repair:[^]*\+ {2}return amount - Math[^]*\+ {2}return amount >= 5000/);
});
