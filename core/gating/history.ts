// Tries a Gate, as it is written now, on past commits. No test runs, and no Cog or person is asked.
import { changeOf } from '../change/change';
import { Fault } from '../faults';
import { activeGates } from '../gates/active';
import { decideGate, gateObjection } from '../gates/verdict';
import type { Project } from '../settings/load';
import type { Gate } from '../spec/kinds';
import { referenceId } from '../spec/reference';
import type { Action, Signals, Truth } from '../spec/words';
import { detectTestCommand } from '../testing/detect';
import { examine } from './examine';
import { commitSubject, historyOf, shallowAdvice, type History } from './git-subject';
import { holdsOf } from './holds';
import type { GateHost } from './host';
import { unrecorded } from './record';
import type { Rules } from './rules';
import type { Finding } from '../track/judged';

export interface HeldCommit {
  commit: string;
  /** ISO time. */
  at: string;
  title: string;
  action: Action;
  holds: Truth;
  signals: Signals;
  findings: Finding[];
}

export interface PastTrial {
  gate: string;
  commits: number;
  /** Newest first. */
  held: HeldCommit[];
  /** Commits that the Gate could not decide, and the Guards that it would have needed. */
  unknown: number;
  missing: string[];
}

/** A merge counts as all that it brought in, which is what a pull request showed. */
async function lastCommits({ objects, emptyTree }: History, count: number) {
  if (!(await objects.answer('rev-parse', '--verify', '--quiet', 'HEAD')))
    throw new Fault('This repository has no commit yet.');
  const listed = await objects.git([
    'rev-list',
    '--first-parent',
    `-${count}`,
    '--format=%P%x00%cI%x00%s',
    'HEAD',
    '--',
  ]);
  const ifShallow = await shallowAdvice(objects);
  const all = [...listed.toString().matchAll(/^commit (\w+)\n(\w*)[^\0]*\0([^\0]*)\0([^\n]*)/gm)];
  const whole = all.filter(([, , parent]) => parent || !ifShallow);
  if (whole.length === 0) throw new Fault(`No commit here has its parent.${ifShallow}`);
  return whole.map(([, commit = '', parent, at = '', title = '']) => ({
    commit,
    parent: parent || emptyTree,
    at,
    title,
  }));
}

/** The Gate's own Guards, all at one stage, and nothing to act on them. */
function rulesFor({ root, settings, catalogue }: Omit<Project, 'diagnostics'>, gate: Gate): Rules {
  const gates = new Map([...catalogue.gates, [gate.id, gate]]);
  const active = activeGates({ ...settings, gates: [gate.id], gates_off: [] }, { ...catalogue, gates });
  const guards = active.guards
    .filter(({ id }) => gate.guards.map(referenceId).includes(id))
    .map((guard) => ({ ...guard, stages: ['post_run' as const] }));
  return {
    settings: { ...settings, test: settings.test ?? detectTestCommand(root), judges: [] },
    active: { ...active, gates: [], guards, further: {} },
  };
}

export async function tryOnCommits(
  project: Omit<Project, 'diagnostics'>,
  gate: Gate,
  count: number,
  host: GateHost,
): Promise<PastTrial> {
  const { root } = project;
  const history = await historyOf(root);
  const rules = rulesFor(project, gate);
  const record = unrecorded({ root, rules, host });
  const commits = await lastCommits(history, count);
  const trial: PastTrial = { gate: gate.id, commits: commits.length, held: [], unknown: 0, missing: [] };
  for (const { commit, parent, at, title } of commits) {
    const subject = await commitSubject(history, parent, commit);
    const change = await changeOf(subject.source);
    const { results } = await examine({ root, subject, change, rules, host, record, tests: false });
    const decision = decideGate(gate, rules.active.guards, results);
    const { holds, action, signals, skipped } = decision;
    if (holds === null && skipped.length > 0) {
      trial.unknown++;
      trial.missing = [...new Set([...trial.missing, ...skipped])];
    } else if (action !== 'proceed') {
      const [hold] = await holdsOf([gateObjection(decision, results)], results, { root, change, record });
      const held = { commit, at, title, action, holds, signals, findings: hold?.findings ?? [] };
      trial.held.push(await record.shown(held));
    }
  }
  return trial;
}
