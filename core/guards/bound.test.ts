import { expect, test } from 'vitest';
import { guardContext } from '../../test/support/guard';
import { FAKE } from '../../test/support/secrets';
import { implicitGuard } from '../gates/active';
import { runGuard } from './run';

const SIGNALS = [
  { name: 'coverage', type: 'number', description: '' },
  { name: 'dropped', type: 'boolean', description: '' },
];

async function bound(script, { signals = SIGNALS, run = 'node guard.cjs', timeout, ...rest } = {}) {
  const settings = { guards: { mine: { run, timeout_seconds: timeout } } };
  const context = await guardContext({ before: { 'guard.cjs': script }, settings, ...rest });
  return runGuard({ ...implicitGuard('mine'), signals }, context);
}

test('exit 0 passes, and a declared signal may be left out', async () => {
  expect(await bound('console.log(JSON.stringify({ coverage: 0.9 }, null, 2))')).toEqual({
    status: 'passed',
    signals: { coverage: 0.9 },
    findings: '',
  });
});

test('exit 1 fails, and what else it printed is its findings, without secrets', async () => {
  const script = `console.log('> banner\\n{"dropped":true}'); console.error('saw ${FAKE.github}'); process.exitCode = 1`;
  expect(await bound(script)).toMatchObject({
    status: 'failed',
    signals: { dropped: true },
    findings: '> banner\nsaw [redacted]',
  });
});

test('without signals only the exit code counts', async () => {
  expect(await bound('console.log("3 problems"); process.exitCode = 1', { signals: [] })).toMatchObject({
    status: 'failed',
    signals: {},
    findings: '3 problems',
  });
});

test('the context arrives as JSON on stdin, never in the command', async () => {
  const described = [{ path: 'a.js', kind: 'added', added: 1, removed: 0, ignored: false, diff: '+a\n' }];
  const goal = '$(exit 3) "; exit 4';
  const change = { files: described };
  const { findings } = await bound('process.stdin.pipe(process.stdout)', {
    signals: [],
    goal,
    change,
    claims: { summary: 'Adds a.' },
  });
  expect(JSON.parse(findings)).toMatchObject({
    run: 'run-1',
    stage: 'post_run',
    guard: 'mine',
    goal,
    attempt: 1,
    files: [{ path: 'a.js', kind: 'added' }],
    diff: '+a\n',
    summary: 'Adds a.',
  });
});

test.each([
  ['a crash', 'throw new Error("boom")', {}, 'boom'],
  ['another exit code', 'console.log("{}"); process.exitCode = 2', {}, 'exited with 2'],
  ['a missing program', '', { run: 'no-such-program-here' }, 'could not be started'],
  ['a time-out', 'setInterval(() => {}, 1000)', { timeout: 1 }, 'did not finish in 1 s'],
  ['no output', '', {}, 'JSON object'],
  ['a list', 'console.log("[1]")', {}, 'JSON object'],
  ['a misspelt signal', 'console.log(\'{"coverge":1}\')', {}, 'Did you mean `coverage`?'],
  ['a wrong type', 'console.log(\'{"coverage":"1"}\')', {}, 'must be a number'],
  ['null', 'console.log(\'{"dropped":null}\')', {}, 'must be a boolean'],
])('%s is skipped', async (_, script, options, reason) => {
  expect(await bound(script, options)).toEqual({
    status: 'skipped',
    reason: expect.stringContaining(reason),
  });
});

test('stopping the run rejects, and is not taken for a skip', async () => {
  const signal = AbortSignal.abort(new Error('Stopped.'));
  await expect(bound('', { signal })).rejects.toThrow('Stopped.');
});

test('a Guard with no code and no command is skipped, whatever its id', async () => {
  const result = await runGuard(implicitGuard('constructor'), await guardContext());
  expect(result).toEqual({ status: 'skipped', reason: expect.stringContaining('no command is bound') });
});
