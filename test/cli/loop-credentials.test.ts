// A run that waits has stored no credential of its test command, and goes on all the same.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { RUN_TESTS } from '../support/built';
import { agent, BUGGY, FIX, loop } from '../support/loop';
import { noise } from '../support/secrets';

const password = noise(16);
const command = `node login.js --password ${password} && ${RUN_TESTS}`;
const files = { ...BUGGY, 'login.js': 'process.exit(Number(process.argv[3].length !== 16));' };

function keptTexts(home) {
  return readdirSync(home, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /[/\\]runs\b/.test(entry.parentPath))
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join('\n');
}

async function waiting(settings, ...args) {
  const cog = agent('c', [{ write: FIX }, { write: { 'add.js': `${FIX['add.js']}exports.b = 1;\n` } }]);
  const it = loop([cog], { files, review: ['add.js'], ...settings });
  const { exitCode, end } = await it.cli('run', ...args);
  expect(exitCode).toBe(3);
  expect(keptTexts(it.home)).toContain('--password [redacted]');
  expect(keptTexts(it.home)).not.toContain(password);
  return (...more) => it.cli('review', end.run, ...more);
}

test('from the settings', async () => {
  const review = await waiting({ test: command });
  expect((await review('revise', 'Export b too')).of('tests').at(-1).status).toBe('passed');
});

test('from --test, which must be given again and be the same', async () => {
  const review = await waiting({}, '--test', command);
  for (const again of [[], ['--test', `node login.js --password ${password}`]])
    expect((await review('approve', ...again)).stderr).toContain('Give the command again with `--test`');
  expect((await review('approve', '--test', command)).exitCode).toBe(0);
});
