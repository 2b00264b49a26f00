import { expect } from 'vitest';
import { stringify } from 'yaml';
import { add, agent, BUGGY, FIX, loop } from './loop';

/** Reports `flagged` while add.js holds the word TODO. */
const PROBE =
  "console.log(JSON.stringify({ flagged: require('fs').readFileSync('add.js', 'utf8').includes('TODO') }))";
export const FLAGGED = { 'add.js': `${add('a + b')}// TODO\n` };

/** A project with a Gate `g` on the probe, and a Cog whose first fix is flagged and whose second is not. */
export function gated(
  gate,
  {
    turns = [{ write: FLAGGED }, { write: FIX }],
    guard = {},
    guards = {},
    files: more = {},
    ...settings
  } = {},
) {
  const stage = gate.stage ?? 'post_run';
  const probe = {
    id: 'probe',
    name: 'Probe',
    extends: 'default',
    category: 'algorithmic',
    check: 'No TODO.',
  };
  const files = {
    ...BUGGY,
    'probe.js': PROBE,
    'specs/guards/probe.yaml': stringify({
      ...probe,
      stages: [stage],
      signals: [{ name: 'flagged' }],
      ...guard,
    }),
    'specs/gates/g.yaml': stringify({
      id: 'g',
      name: 'G',
      guards: ['probe'],
      when: 'flagged',
      reviewers: ['lead'],
      ...gate,
    }),
    ...more,
  };
  const cog = agent('c', turns);
  const bound = guard['method'] ? guards : { probe: { run: 'node probe.js' }, ...guards };
  return { cog, ...loop([cog], { files, gates: ['g'], guards: bound, ...settings }) };
}

export const actions = (run) =>
  run
    .of('gate')
    .filter(({ gate }) => gate === 'g')
    .map((gate) => gate.action);

export async function waiting(gate: object = { then: 'human_review_required' }, options = {}) {
  const it = gated(gate, options);
  const run = await it.run();
  expect([run.exitCode, it.status()]).toEqual([3, '']);
  return { ...it, first: run, id: run.end.run, review: (...args) => it.cli('review', run.end.run, ...args) };
}
