import { spawn } from 'node:child_process';
import { utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { tempFolder } from '../../test/support/project';
import { presenceName, presencesIn } from './presence';
import { secondsOf, startTimeOf } from './process-age';

test('without /proc, a process that is newer than a silent file is not the one that made it', () => {
  const { pid } = spawn(process.execPath, ['-e', 'setTimeout(() => {}, 60000)']);
  onTestFinished(() => void process.kill(pid));
  const folder = tempFolder();
  const file = join(folder, `${presenceName('').slice(0, 8)}-${pid}-0-run`);
  writeFileSync(file, '');
  const isAliveIfTouched = (time) => (
    utimesSync(file, time / 1000, time / 1000),
    presencesIn(folder).length === 1
  );

  const now = Date.now();
  expect([isAliveIfTouched(now - 40_000), isAliveIfTouched(now)]).toEqual([false, true]);
});

test('the system tells when a process started', () => {
  expect(Math.abs(startTimeOf(process.pid) - performance.timeOrigin)).toBeLessThan(5000);
});

test('ages are read as ps and PowerShell print them', () => {
  expect([' 01:02\n', '2-03:04:05', '77\r\n', '', 'error'].map(secondsOf)).toEqual([
    62,
    183_845,
    77,
    undefined,
    undefined,
  ]);
});
