import { execa } from 'execa';
import { expect, test, vi } from 'vitest';
import which from 'which';
import { listRuns } from '../../core/track/runs';
import { CLI } from '../support/built';
import { PATIENT, agent, loop, testFile } from '../support/loop';

// The `script` of util-linux gives the CLI a terminal.
const hasTerminal = process.platform === 'linux' && which.sync('script', { nothrow: true }) !== null;
const weakening = (sum) => ({ write: { 'add.test.js': testFile('add', { adds: `assert.ok(${sum});` }) } });

test.skipIf(!hasTerminal).each([
  ['approve', 0, 'Resolved'],
  ['decline', 1, 'Stopped'],
])('a terminal follows answers given elsewhere, and after %s exits %i', async (decision, code, word) => {
  const it = loop([agent('c', [weakening(1), weakening(2)])]);
  const terminal = execa(
    'script',
    ['-qec', `stty cols 100 rows 40; "${process.execPath}" "${CLI}" run`, '/dev/null'],
    {
      cwd: it.root,
      reject: false,
    },
  );
  let shown = '';
  terminal.stdout.on('data', (chunk) => (shown += chunk));
  const asked = (pattern) => vi.waitFor(() => expect(shown).toMatch(pattern), PATIENT);

  await asked(/What now/);
  const [{ run }] = listRuns(it.root);
  await it.cli('review', run, 'revise', 'Again.');
  await asked(/answered elsewhere.*Attempt 2.*What now/s);
  await it.cli('review', run, decision);
  expect((await terminal).exitCode).toBe(code);
  expect(shown.slice(shown.lastIndexOf('answered elsewhere'))).toContain(word);
});
