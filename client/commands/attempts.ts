import { Refusal } from '../../core/faults';
import { showDiffs } from '../documents/diffs';
import { notify } from '../messages';
import type { Target } from '../target';
import { failingLine, patchBefore } from '../views/attempt-rows';
import { textsOf } from '../views/entry-rows';
import type { Commands, Gatehouse } from './command';
import { take } from './gate-changes';
import { openLine, openTexts } from './open';
import { pickRun } from './pick';
import { offerRestore } from './restore';

async function attemptOf(gatehouse: Gatehouse, target: Target) {
  const { project, run } = await pickRun(gatehouse, target, {
    fits: () => true,
    none: 'That run has expired.',
  });
  const view = await project.runs.view(run);
  const attempt = view.attempts.find((candidate) => candidate.attempt === target.attempt);
  if (!attempt) throw new Refusal('Choose an attempt in the Runs view.');
  return { root: project.root, run, view, attempt, name: `Attempt ${attempt.attempt}` };
}

async function patchOf(gatehouse: Gatehouse, target: Target) {
  const found = await attemptOf(gatehouse, target);
  const { patch } = found.attempt;
  if (!patch) throw new Refusal(`${found.name} changed nothing.`);
  return { ...found, patch };
}

export const attemptCommands: Commands = {
  async 'attempt.openDiff'(gatehouse, target) {
    const { root, run, patch, name } = await patchOf(gatehouse, target);
    const kept = await gatehouse.projects.host.hasCheckpoints(root, [patch.before, patch.after]);
    // A record outlives its checkpoints, and then its own copy of the diff is all there is.
    if (patch.diff && !kept) {
      return openTexts({ root, run, texts: [{ name: patch.diff, title: `${name}.diff` }] });
    }
    const comparison = { root, left: patch.before, right: patch.after, title: name };
    await showDiffs(comparison, { files: patch.files, total: patch.files.length });
  },

  async 'attempt.openOutput'(gatehouse, target) {
    const { root, run, attempt } = await attemptOf(gatehouse, target);
    await openTexts({ root, run, texts: textsOf(attempt.tests) });
  },

  async 'attempt.openPrompt'(gatehouse, target) {
    const { root, run, attempt } = await attemptOf(gatehouse, target);
    await openTexts({ root, run, texts: textsOf(attempt.reply) });
  },

  async 'attempt.openFailure'(gatehouse, target) {
    const { root, attempt } = await attemptOf(gatehouse, target);
    await openLine({ root, ...failingLine(attempt) });
  },

  async 'attempt.compare'(gatehouse, target) {
    const { root, view, attempt, patch, name } = await patchOf(gatehouse, target);
    const earlier = patchBefore(view, attempt.attempt);
    if (!earlier?.patch) throw new Refusal('No earlier attempt changed anything.');
    const changes = await gatehouse.projects.host.changesBetween(root, earlier.patch.after, patch.after);
    if (changes.total === 0)
      return notify('info', `${name} left the files exactly as attempt ${earlier.attempt} did.`);
    await showDiffs(
      { root, left: earlier.patch.after, right: patch.after, title: `Attempt ${earlier.attempt} ↔ ${name}` },
      changes,
    );
  },

  'attempt.apply': take,

  async 'attempt.restoreBefore'(gatehouse, target) {
    const { root, attempt } = await attemptOf(gatehouse, target);
    await offerRestore(gatehouse, { root, checkpoint: attempt.before }, `Before attempt ${attempt.attempt}`);
  },
};
