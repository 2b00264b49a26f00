import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { tempFolder } from '../../test/support/project';
import { namesMissingProgram } from './needs';
import { runShell, startShell, withUpperDrive } from './shell';

const run = (command, options = {}) =>
  runShell(command, { cwd: process.cwd(), env: process.env, timeoutMs: 60_000, ...options });

// Starts a child that ignores SIGTERM and, on Linux, is a daemon with an empty environment.
const FAMILY = `
const { spawn } = require('child_process');
const daemon = process.platform === 'linux' ? { detached: true, env: {} } : {};
const code = "process.on('SIGTERM', () => {}); console.log('up'); setTimeout(() => {}, 100000)";
const child = spawn(process.execPath, ['-e', code], { ...daemon, stdio: ['ignore', 'pipe', 'inherit'] });
child.stdout.once('data', () => {
  require('fs').writeFileSync('pids.tmp', JSON.stringify([process.pid, child.pid]));
  require('fs').renameSync('pids.tmp', 'pids');
  if (process.argv[2] === 'leave') process.exit(0);
});`;

function family() {
  const cwd = tempFolder({ 'family.cjs': FAMILY });
  const pids = () =>
    vi.waitFor(() => JSON.parse(readFileSync(join(cwd, 'pids'), 'utf8')), { timeout: 60_000 });
  return { cwd, pids };
}

function alive(pid) {
  try {
    process.kill(pid, 0);
    return !existsSync('/proc') || !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, 'utf8'));
  } catch {
    return false;
  }
}

test('gives the exit code, each stream, and the input', async () => {
  const script = "process.stdin.pipe(process.stdout); console.error('oh'); process.exitCode = 3";
  const result = await run(`node -e "${script}"`, { input: 'héllo' });
  expect(result).toMatchObject({ exitCode: 3, stdout: 'héllo', stderr: 'oh\n', notStarted: false });
});

test('a missing command or folder did not start', async () => {
  expect(await run('no-such-command-here')).toMatchObject({ notStarted: true });
  expect(await run('node -v', { cwd: join(tempFolder(), 'gone') })).toMatchObject({ notStarted: true });
});

test('input that is never read is no fault', async () => {
  expect(await run('exit 0', { input: 'x'.repeat(5_000_000) })).toMatchObject({ exitCode: 0 });
});

test.skipIf(process.platform === 'win32')(
  'the standard streams open by name, and merge in order',
  async () => {
    const command = 'echo a; echo b > /dev/stderr; cat /dev/stdin > /dev/stdout';
    const result = await run(command, { input: 'c', mergeOutput: true });
    expect(result).toMatchObject({ exitCode: 0, stdout: 'a\nb\nc', stderr: '' });
  },
);

test('output without end is kept within bounds', async () => {
  const stop = new AbortController();
  let seen = 0;
  const onOutput = (chunk) => (seen += chunk.length) > 20_000_000 && stop.abort(new Error('enough'));
  const flood = `node -e "(function more() { process.stdout.write('y'.repeat(1e5), more) })()"`;
  await expect(run(flood, { onOutput, signal: stop.signal })).rejects.toThrow('enough');
  const { output } = await run(`node -e "console.log('start' + 'y'.repeat(2e7) + 'end')"`);
  expect(output.length).toBeLessThan(1_100_000);
  expect(output).toMatch(/^starty+\n\[… \d+ characters left out …\]\ny+end\n$/);
});

describe('no process is left behind', () => {
  test('on a time-out', async () => {
    const { cwd, pids } = family();
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'] });
    const running = run('node family.cjs', { cwd, timeoutMs: 1e8 });
    const started = await pids();
    vi.advanceTimersByTime(1e8);
    vi.useRealTimers();
    expect(await running).toMatchObject({ timedOut: true, exitCode: null });
    expect(started.filter(alive)).toEqual([]);
  });

  test('on stop', async () => {
    const { cwd, pids } = family();
    const shell = startShell('node family.cjs', { cwd, env: process.env });
    const started = await pids();
    await shell.stop();
    expect(started.filter(alive)).toEqual([]);
  });

  test.skipIf(process.platform === 'win32')('on a normal exit', async () => {
    const { cwd, pids } = family();
    expect(await run('node family.cjs leave', { cwd })).toMatchObject({ exitCode: 0, timedOut: false });
    expect((await pids()).filter(alive)).toEqual([]);
  });

  test('when Gatehouse itself is killed', async () => {
    const { cwd, pids } = family();
    const script = `require(process.argv[1]).runShell('node family.cjs', { cwd: process.argv[2], env: process.env, timeoutMs: 1e6 })`;
    const host = spawn(process.execPath, [
      '-r',
      'tsx/cjs',
      '-e',
      script,
      resolve('core/process/shell.ts'),
      cwd,
    ]);
    const started = await pids();
    host.kill('SIGKILL');
    await once(host, 'exit');
    await vi.waitFor(() => expect(started.filter(alive)).toEqual([]), { timeout: 30_000 });
  });
});

test('a drive letter is given in upper case', () => {
  expect(['c:\\Work', '/c:/work'].map(withUpperDrive)).toEqual(['C:\\Work', '/c:/work']);
});

test.each([
  [
    'no-runner -q',
    'Der Befehl "no-runner" ist entweder falsch geschrieben oder\r\nkonnte nicht gefunden werden.',
    true,
  ],
  ['npm test', "> no-runner run\r\n'no-runner' n'est pas reconnu en tant que commande interne", true],
  ['.venv\\Scripts\\python.exe -m pytest', '指定されたパスが見つかりません。\r\n', true],
  ['node -v', 'Expected \'node\' to be "no-runner"', false],
  ['node a.js && no-runner', '1 test failed', false],
])('what cmd.exe says of `%s` is known in any language', (command, output, missing) => {
  const cwd = tempFolder({ 'package.json': '{"scripts":{"test":"no-runner run"}}', 'a.js': '' });
  expect(namesMissingProgram(output, command, { cwd, env: process.env })).toBe(missing);
});
