import { readFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { hooksFolder } from '../../core/track/hook-state';
import { gatehouse } from '../support/cli';
import { BROKEN, WEAKENED } from '../support/hooked-project';
import { hookedProject } from '../support/hooks';

test('an agent cannot answer its own finding, and the person can use its shell between turns', async () => {
  const { root, turn, prompt, end, turns } = hookedProject();
  await turn({ 'add.test.js': WEAKENED });
  const [{ run }] = await turns();
  const answer = (decision) => gatehouse(root, ['review', run, decision], { env: { CLAUDECODE: '1' } });
  await prompt();
  for (const decision of ['approve', 'stop'])
    expect(await answer(decision)).toMatchObject({
      exitCode: 1,
      stderr: expect.stringMatching(/only a person/),
    });
  expect((await end()).systemMessage).toMatch(/Still open/);
  expect((await answer('approve')).exitCode).toBe(0);
});

test('an edit of a gatehouse.yaml that git ignores is found, and rules no later turn', async () => {
  const { turn, end } = hookedProject({ '.gitignore': 'gatehouse.yaml\n' });
  expect((await turn({ 'gatehouse.yaml': 'test: node -v\n' })).reason).toMatch(
    /gatehouse\.yaml.*is protected/,
  );
  expect((await end()).systemMessage).toMatch(/needs your review/);
  expect((await turn({ 'add.js': BROKEN })).reason).toMatch(/breaks 1 test/);
});

test('a secret in a prompt or a failure is neither stored nor told', async () => {
  const { root, prompt, end } = hookedProject();
  vi.stubEnv('DB_PASSWORD', 'Zq8vLm2xKp4w');
  await prompt('Log in with Zq8vLm2xKp4w or ADMIN_PASSWORD=summer2031');
  const reply = await end({
    'add.js': 'exports.add = () => { throw Error(`No ${process.env.DB_PASSWORD}`); };\n',
  });
  const stored = readdirSync(hooksFolder(root), { recursive: true, encoding: 'utf8' })
    .filter((name) => name.endsWith('.json'))
    .map((name) => readFileSync(hooksFolder(root, name), 'utf8'))
    .join('\n');
  expect(stored).toContain('Log in with … or ADMIN_PASSWORD=…');
  expect(reply.reason).toContain('No [redacted]');
  expect(stored + JSON.stringify(reply)).not.toMatch(/Zq8vLm2xKp4w|summer2031/);
});

test('a deleted ignored folder is named at the end of the turn, and by undo', async () => {
  const { root, write, prompt, end, cli } = hookedProject({ '.gitignore': 'data/\n' });
  for (const changes of [{}, { 'a.txt': 'a' }]) {
    write({ 'data/rows.csv': '1\n' });
    await prompt();
    rmSync(join(root, 'data'), { recursive: true });
    expect((await end(changes)).systemMessage).toMatch(/no undo brings back: data\//);
  }
  expect((await cli('undo')).stdout).toMatch(/not brought back: data\//);
});

test("a turn is not held for what another conversation's turn is held for", async () => {
  const { prompt, end, conversation } = hookedProject();
  await prompt();
  await conversation('two').turn({ 'add.test.js': WEAKENED });
  expect((await end({ 'a.txt': 'a' })).systemMessage).toMatch(
    /this turn passes.*\nStill open.*add\.test\.js/,
  );
});

test('the reminder of a turn that was redone names an answer that works', async () => {
  const { turn, cli, turns } = hookedProject();
  await turn({ 'add.test.js': WEAKENED });
  const [{ run }] = await turns();
  await cli('undo', JSON.parse((await cli('undo', '--json')).stdout).undo);
  expect((await turn()).systemMessage).toMatch(/Still open.*`stop` keeps it/);
  await cli('review', run, 'stop');
  expect(await turn()).toEqual({});
});
