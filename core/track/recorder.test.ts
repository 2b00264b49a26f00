import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { project } from '../../test/support/project';
import { FILES, attemptEvents, events, record, standardTrack } from '../../test/support/records';
import { createRedactor } from '../secrets/redact';
import { CORE_TRACK_ITEMS } from '../spec/meanings';
import { readKept } from './kept';
import { openRecorder } from './recorder';
import { readAttachment, readEvents, readView } from './runs';

const folder = () => project({}, { git: false });
const open = (root, options = {}) =>
  openRecorder({ root, run: 'run', track: standardTrack(), redact: async (text) => text, ...options });
const entries = (home) => readdirSync(home, { recursive: true }).map((name) => join(home, name));
const everything = (home) =>
  entries(home)
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, 'utf8'))
    .join('\n');

test('events land in the order of the calls, however long redaction takes', async () => {
  const { root } = folder();
  const recorder = await open(root, { redact: (text) => setTimeout(text === 'slow' ? 30 : 0, text) });
  for (const message of ['slow', 'quick']) void recorder.emit({ type: 'notice', level: 'info', message });
  await recorder.close();
  expect(readEvents(root, 'run').map(({ message }) => message)).toEqual(['slow', 'quick']);
});

test('no secret is stored or shown, and ids survive', async () => {
  const { root, home } = folder();
  const key = 'b7c1d2e3f4a5';
  const track = { ...standardTrack(), redact: ['*password*'] };
  const recorder = await open(root, {
    track,
    redact: createRedactor({ settings: { test: `API_KEY=${key} check` } }, track.redact).redact,
  });
  const signals = { db_password: 'hunter2', password_found: true, text: `key ${key}` };
  const failures = [{ test: key, exception: key, assertion: key, locations: [{ file: key, line: 1 }] }];
  const shown = [
    await recorder.emit(events.start({ goal: `Use ${key}`, test: `KEY=${key} npm test` })),
    await recorder.emit(events.tests({ failures, output: await recorder.attach('output', key) })),
    await recorder.emit(events.guard({ signals, findings: key })),
    await recorder.emit(events.patch({ summary: key, files: [{ ...FILES[0], path: key }] })),
  ];
  expect(JSON.stringify(shown) + everything(home)).not.toMatch(/b7c1d2e3f4a5|hunter2/);
  expect(shown[2].signals).toEqual({
    db_password: '[redacted]',
    password_found: true,
    text: 'key [redacted]',
  });
  expect(await recorder.emit(events.patch({ before: key, fingerprint: key }))).toMatchObject({
    before: key,
    fingerprint: key,
  });
});

test.skipIf(process.platform === 'win32')('only the user can read the record', async () => {
  const { root, home } = folder();
  const recorder = await open(root);
  await recorder.emit(events.start());
  await recorder.attach('diff', 'text');
  await recorder.keep('state', 1);
  await recorder.emit(events.end({ outcome: 'waiting', resumable: true }));
  expect(entries(home).filter((path) => statSync(path).mode & 0o077)).toEqual([]);
});

test('kept state lasts as long as the run can go on', async () => {
  const { root } = folder();
  const recorder = await open(root);
  await recorder.keep('settings', { test: 'npm test' });
  await recorder.emit(events.end({ outcome: 'waiting', resumable: true }));
  expect(readKept(root, 'run', 'settings')).toEqual({ test: 'npm test' });
  await recorder.emit(events.end());
  expect(readKept(root, 'run', 'settings')).toBeUndefined();
});

/** For each optional item of `include`, a text that only it lets into the record. */
const WITNESSES = {
  frames_used: 'AGENTS.md',
  cogs_invoked: 'small',
  input_data: 'THE GOAL',
  source_documents: 'THE PROMPT',
  model_versions: 'coder-7b',
  configuration: 'npm test',
  human_approvals: 'THE NOTE',
  human_edits: 'THE EDIT',
  actions_taken: 'THE ATTEMPT',
  user_identity: 'user@example.com',
};

async function reviewedRun(root, include) {
  const options = { run: 'run', track: { ...standardTrack(), include } };
  await record(
    root,
    async (attach) => [
      events.start({ goal: 'THE GOAL' }),
      events.attempt(),
      events.reply({
        attempt: 1,
        prompt: await attach('prompt', 'THE PROMPT'),
        text: await attach('reply', 'THE ATTEMPT'),
      }),
      events.patch({ diff: await attach('diff', 'THE ATTEMPT'), summary: 'THE ATTEMPT' }),
      { type: 'escalation', attempt: 1, from: 'small', to: 'large', reason: 'small (coder-7b) stalled' },
      events.wait({
        attempt: 1,
        held: { from: 'c1', to: 'c2', files: FILES, diff: await attach('diff', 'THE ATTEMPT') },
      }),
      events.end({ outcome: 'waiting', resumable: true }),
    ],
    options,
  );
  const waiting = readView(root, 'run');
  const held = readAttachment(root, 'run', waiting.wait.held.diff);
  await record(
    root,
    async (attach) => [
      events.review({ decision: 'edit', note: 'THE NOTE' }),
      events.attempt({ attempt: 2, cog: 'person' }),
      events.patch({ attempt: 2, diff: await attach('diff', 'THE EDIT') }),
      events.gate({ attempt: 2 }),
      events.end({
        reason: 'Edited by Test User <user@example.com>.',
        files: FILES,
        diff: await attach('diff', 'THE RESULT'),
      }),
    ],
    options,
  );
  return { waiting, held };
}

test.each(Object.entries(WITNESSES))(
  'a Track decides whether %s is in the finished record',
  async (item, witness) => {
    const all = standardTrack().include;
    const full = folder();
    await reviewedRun(full.root, all);
    expect(everything(full.home)).toContain(witness);
    const trimmed = folder();
    await reviewedRun(
      trimmed.root,
      all.filter((other) => other !== item),
    );
    expect(everything(trimmed.home)).not.toContain(witness);
  },
);

test('the barest Track keeps what a waiting run needs, and then its decisions and result', async () => {
  const { root, home } = folder();
  const { waiting, held } = await reviewedRun(root, [...CORE_TRACK_ITEMS]);
  expect([waiting.start.goal, held]).toEqual(['THE GOAL', 'THE ATTEMPT']);
  const view = readView(root, 'run');
  expect(view.attempts[1].entries.at(-1)).toMatchObject({ gate: 'sensitive-data-stop', action: 'proceed' });
  expect(readAttachment(root, 'run', view.end.diff)).toBe('THE RESULT');
  expect(everything(home)).not.toContain(root);
});

test('an attachment is named, never given as a path', async () => {
  const { root } = folder();
  await record(root, [events.start(), ...attemptEvents(1, 'resolved')], { run: 'run' });
  expect(readAttachment(root, 'run', '../../run.jsonl')).toBeUndefined();
  expect(() => readEvents(root, '../run')).toThrow(/not the id of a run/);
});
