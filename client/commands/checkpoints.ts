import { Refusal } from '../../core/faults';
import { listText } from '../../core/text';
import { showDiffs } from '../documents/diffs';
import type { Gatehouse } from '../gatehouse';
import { confirm, notify, busy } from '../messages';
import { unsavedIn } from '../projects/buffers';
import type { Target } from '../target';
import { describeCheckpoint } from '../views/checkpoint-rows';
import type { Commands } from './command';
import { choose, pickProject, askText } from './pick';
import { offerRestore, restoreFiles, takeBack } from './restore';

const MOST_CHOICES = 500;

async function pickCheckpoint(gatehouse: Gatehouse, target: Target, title: string) {
  const { root } = await pickProject(gatehouse, target);
  const all = await gatehouse.projects.host.listCheckpoints(root);
  const choices = all
    .filter(({ id }) => (target.checkpoint ?? id) === id)
    .slice(0, MOST_CHOICES)
    .map((checkpoint) => {
      const shown = describeCheckpoint(checkpoint);
      return { ...shown, value: { root, checkpoint: checkpoint.id, name: shown.label } };
    });
  const [first] = choices;
  if (!first && target.checkpoint) throw new Refusal('That checkpoint is gone.');
  if (!first) throw new Refusal('There is no checkpoint yet. Snapshot Workspace takes one.');
  return target.checkpoint ? first.value : choose(title, choices);
}

export const checkpointCommands: Commands = {
  async snapshot(gatehouse, target) {
    const { root } = await pickProject(gatehouse, target);
    const prompt = 'A label, if you like. A labelled checkpoint is never pruned.';
    const label = target.text ?? (await askText('Snapshot Workspace', prompt));
    const { checkpoint, uncovered } = await busy('Taking a checkpoint', () =>
      gatehouse.projects.host.snapshot(root, label.trim() || undefined),
    );
    void gatehouse.panel.checkpoints.refresh();
    const left =
      uncovered.length > 0 ? ` It does not hold ${listText(uncovered)} (ignored or too large).` : '';
    const unsaved = unsavedIn(root).map(({ path }) => path);
    const missed =
      unsaved.length > 0 ? ` It does not hold your unsaved changes to ${listText(unsaved)}.` : '';
    notify(
      missed ? 'warning' : 'info',
      `Saved the checkpoint “${describeCheckpoint(checkpoint).label}”.${missed}${left}`,
    );
    return checkpoint.id;
  },

  async restore(gatehouse, target) {
    const picked = await pickCheckpoint(gatehouse, target, 'Restore Checkpoint');
    await offerRestore(gatehouse, picked, picked.name);
  },

  async restoreFile(gatehouse, { root, checkpoint, path }) {
    if (root && checkpoint && path) await restoreFiles(gatehouse, { root, checkpoint, paths: [path] });
  },

  async undo(gatehouse, target) {
    const { root } = await pickProject(gatehouse, target);
    await takeBack(gatehouse, root, target.checkpoint ? { name: target.checkpoint } : { latest: 'change' });
  },

  async undoRestore(gatehouse, target) {
    const { root } = await pickProject(gatehouse, target);
    await takeBack(gatehouse, root, { latest: 'restore' });
  },

  async diffCheckpoint(gatehouse, target) {
    const { root, checkpoint, name } = await pickCheckpoint(gatehouse, target, 'Compare with Checkpoint');
    const changes = await busy('Comparing', () => gatehouse.projects.host.changesBetween(root, checkpoint));
    if (changes.total === 0) notify('info', `No file has changed since “${name}”.`);
    else await showDiffs({ root, left: checkpoint, title: `Since “${name}”` }, changes);
  },

  async renameCheckpoint(gatehouse, target) {
    const { root, checkpoint, name } = await pickCheckpoint(gatehouse, target, 'Rename Checkpoint');
    const label =
      target.text ??
      (await askText('Rename Checkpoint', undefined, { value: name, needed: 'Give a label.' }));
    await gatehouse.projects.host.renameCheckpoint(root, checkpoint, label.trim());
    void gatehouse.panel.checkpoints.refresh();
  },

  async deleteCheckpoint(gatehouse, target) {
    const { root, checkpoint, name } = await pickCheckpoint(gatehouse, target, 'Delete Checkpoint');
    const detail = 'This cannot be undone. Your files stay as they are.';
    if (!(await confirm(`Delete the checkpoint “${name}”?`, detail, 'Delete'))) return;
    await gatehouse.projects.host.removeCheckpoint(root, checkpoint);
    void gatehouse.panel.checkpoints.refresh();
  },
};
