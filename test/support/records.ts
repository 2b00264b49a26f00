// Run records made without running anything, for testing what stores and shows them.
import { randomUUID } from 'node:crypto';
import { mkdirSync, writeFileSync } from 'node:fs';
import { loadCatalogue } from '../../core/spec/catalogue';
import { lineOf } from '../../core/track/log';
import { pathsOf, runsFolder } from '../../core/track/paths';
import { newRunId, openRecorder } from '../../core/track/recorder';

export const standardTrack = () => loadCatalogue().tracks.get('standard');

export const FILES = [{ path: 'src/cart.js', kind: 'modified', added: 1, removed: 1 }];

const maker =
  (type, defaults) =>
  (fields = {}) => ({ type, ...defaults, ...fields });

/** Each makes a plausible event, with these fields changed. */
export const events = {
  start: maker('start', {
    format: 1,
    run: 'run',
    root: '/project',
    origin: 'cli',
    test: 'npm test',
    cogs: [
      { id: 'small', kind: 'openai-chat', model: 'coder-7b' },
      { id: 'large', kind: 'command' },
    ],
    gates: [{ id: 'sensitive-data-stop', stage: 'in_flight' }],
    frames: ['AGENTS.md'],
    limits: { attempts: 12, minutes: 30, cost_usd: 5, thrashing: 2 },
    user: 'Test User <user@example.com>',
  }),
  tests: maker('tests', {
    purpose: 'attempt',
    status: 'failed',
    runner: 'node',
    fingerprint: 'f1',
    failing: 1,
    failures: [{ test: 'adds tax', exception: 'AssertionError', assertion: '100 !== 120', locations: [] }],
    counts: { passed: 4, failed: 1, skipped: 0 },
    ms: 800,
  }),
  plan: maker('plan', { outcome: 'ok', problems: [], warnings: [], tasks: [] }),
  attempt: maker('attempt', { attempt: 1, cog: 'small', before: 'c1' }),
  reply: maker('reply', {
    verdict: 'ok',
    cog: 'small',
    purpose: 'repair',
    truncation_checked: true,
    usage: { input: 900, output: 100, cached: 0, reasoning: 0 },
    cost_usd: 0.25,
    ms: 1500,
  }),
  patch: maker('patch', {
    attempt: 1,
    outcome: 'applied',
    before: 'c1',
    after: 'c2',
    fingerprint: 'p1',
    files: FILES,
    summary: 'Add the tax.',
  }),
  guard: maker('guard', {
    stage: 'in_flight',
    guard: 'sensitive-data-guard',
    required: true,
    ms: 4,
    status: 'passed',
    signals: { sensitive_data_detected: false },
    findings: '',
  }),
  gate: maker('gate', {
    stage: 'in_flight',
    gate: 'sensitive-data-stop',
    when: 'sensitive_data_detected',
    holds: false,
    action: 'proceed',
    signals: { sensitive_data_detected: false },
    skipped: [],
  }),
  iteration: maker('iteration', {
    attempt: 1,
    cog: 'small',
    state: 'progress',
    next: 'continue',
    reason: 'a different failure',
    repeats: 0,
    observed: { kind: 'failed', patch: 'p1', failure: 'f1' },
    kept: false,
  }),
  wait: maker('wait', {
    stage: 'post_run',
    action: 'human_review_required',
    reasons: ['Gate test-change-review: `tests_changed` holds.'],
    gates: ['test-change-review'],
    guards: [],
    reviewers: ['maintainer'],
    signals: { tests_changed: true },
    findings: 'cart.test.js: an assertion was removed',
  }),
  review: maker('review', { decision: 'approve', by: 'Test User <user@example.com>', role: 'maintainer' }),
  end: maker('end', {
    run: 'run',
    outcome: 'resolved',
    reason: 'The tests pass.',
    resumable: false,
    files: [],
  }),
};

/** The events of one whole attempt that ends in this state. */
export function attemptEvents(attempt, state, { cog = 'small', reply = {} } = {}) {
  const passed = { status: 'passed', failing: 0, failures: [], counts: { passed: 5, failed: 0, skipped: 0 } };
  return [
    events.attempt({ attempt, cog }),
    events.reply({ attempt, cog, ...reply }),
    events.patch({ attempt }),
    events.guard({ attempt }),
    events.gate({ attempt }),
    events.tests({ attempt, ...(state === 'resolved' && passed) }),
    events.iteration({ attempt, cog, state, kept: state === 'resolved' }),
  ];
}

/** A second apart. */
export function timed(bodies, from = Date.parse('2026-03-01T10:00:00Z')) {
  return bodies.map((body, index) => ({ at: new Date(from + index * 1000).toISOString(), ...body }));
}

/** Records a run through the recorder. `script` is the events, or a function of `attach` that gives them. */
export async function record(root, script, options = {}) {
  const { run = newRunId(), track = standardTrack(), redact = async (text) => text } = options;
  const recorder = await openRecorder({ root, run, track, redact });
  for (const body of Array.isArray(script)
    ? script
    : await script((kind, text) => recorder.attach(kind, text))) {
    await recorder.emit({ ...body, ...('run' in body && { run }), ...('root' in body && { root }) });
  }
  await recorder.close();
  return run;
}

/** Writes a log directly, with times of the caller's choosing. */
export function writeLog(root, timedEvents, run = randomUUID()) {
  mkdirSync(runsFolder(root), { recursive: true });
  writeFileSync(pathsOf(root, run).log, timedEvents.map(lineOf).join(''));
  return run;
}
