import { stripVTControlCharacters } from 'node:util';
import { expect, onTestFinished, test, vi } from 'vitest';
import { readEvents } from '../../core/track/runs';
import { viewOf } from '../../core/track/view';
import { project } from '../../test/support/project';
import { FILES, attemptEvents, events, record, timed } from '../../test/support/records';
import { showProgress } from './show';
import { statusText } from './status';

/** Gives a function that returns what has been written so far. */
function captureOutput({ terminal = false } = {}) {
  const { isTTY } = process.stdout;
  process.stdout.isTTY = terminal;
  vi.stubEnv('TERM', 'xterm');
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  onTestFinished(() => {
    write.mockRestore();
    process.stdout.isTTY = isTTY;
  });
  return () => write.mock.calls.map(([text]) => text).join('');
}

function shown(run, options = {}) {
  const output = captureOutput();
  const progress = showProgress(options);
  for (const event of run) progress.onEvent(event);
  return output();
}

const RESOLVED = timed([
  events.start(),
  ...attemptEvents(1, 'resolved'),
  events.end({ files: FILES, undo: 'c1' }),
]);

test('piped, a run is plain lines and a short summary', () => {
  expect(shown(RESOLVED)).toMatchInlineSnapshot(`
    "Make the failing tests pass  run run

    Attempt 1  small
      ✓ Reply  1.0k tokens · $0.25 · 1.5s
      ✓ Patch applied  src/cart.js +1 −1
      ✓ In flight  1 Guard passed · 1 Gate said proceed
      ✓ Tests  5 passing · 800ms
      ✓ Resolved  a different failure · kept

    ✓ Resolved  1 attempt · $0.25 · 1.0k tokens · 8.0s
      The tests pass.
      1 file changed, not committed:
        src/cart.js  +1 −1

      Undo  gatehouse undo run
    "
  `);
});

test('with --json, each event is a line and there is nothing else', () => {
  expect(
    shown(RESOLVED, { json: true })
      .trimEnd()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toEqual(RESOLVED);
});

test('a resumed run prints only what is new, and sums up the whole', () => {
  const output = shown(timed([{ type: 'resume' }, ...attemptEvents(2, 'resolved'), events.end()]), {
    past: RESOLVED.slice(0, -1),
  });
  expect(output).not.toContain('Attempt 1');
  expect(output).toContain('2 attempts · $0.50');
});

test('a waiting run shows the diff, the Gate, its signals, the findings and the ways to answer', async () => {
  const { root } = project({}, { git: false });
  const run = await record(root, async (attach) => [
    events.start(),
    events.guard({ guard: 'coverage', status: 'skipped', reason: 'no command is bound' }),
    events.wait({
      held: { from: 'c1', to: 'c2', files: FILES, diff: await attach('diff', '@@ -1 +1 @@\n-old\n+new') },
    }),
    events.end({ outcome: 'waiting', resumable: true }),
  ]);
  const output = shown(readEvents(root, run));
  for (const text of [
    '+new',
    'test-change-review',
    'tests_changed = true',
    'an assertion was removed',
    '○ Guard coverage',
  ]) {
    expect(output).toContain(text);
  }
  for (const decision of ['approve', 'decline', 'revise', 'edit', 'stop']) {
    expect(output).toContain(`gatehouse review ${run} ${decision}`);
  }
});

test('a terminal stays still while a person is asked something', async () => {
  const output = captureOutput({ terminal: true });
  const progress = showProgress({});
  progress.onEvent(RESOLVED[0]);
  expect(output()).toContain('Working');
  await progress.pause(async () => {
    const before = output();
    for (const event of RESOLVED.slice(1)) progress.onEvent(event);
    expect(output()).toBe(before);
  });
  expect(output()).toContain('Undo');
});

test('the status line fits a narrow terminal', () => {
  const view = viewOf(timed([...RESOLVED.slice(0, -1), { type: 'activity', doing: 'tests' }]));
  const line = (columns) => stripVTControlCharacters(statusText(view, Date.parse(view.updated), columns));
  expect(line(80)).toMatch(/Running the tests {2}5 passing · \$0.25/);
  expect(line(20).length).toBeLessThan(20);
});
