import { ProgressLocation, window } from 'vscode';
import { countText, listText } from '../../core/report/words';
import { closeDiffs, showDiffs } from '../documents/diffs';
import type { Changes } from '../host/checkpoints';
import { confirm, notify } from '../messages';
import { answered, type Gatehouse } from './command';
import { choose, itemOf } from './pick';

type Kind = Changes['files'][number]['kind'];

/** A restore undoes each change since the checkpoint. */
const UNDOING: Record<Kind, { kind: Kind; words: string }> = {
  added: { kind: 'deleted', words: 'will be removed' },
  deleted: { kind: 'added', words: 'will come back' },
  modified: { kind: 'modified', words: 'will be changed back' },
};

export interface Restoring {
  root: string;
  checkpoint: string;
  /** Only these; with none given, everything. */
  paths?: string[];
}

export function busy<T>(title: string, work: () => Promise<T>): Thenable<T> {
  return window.withProgress({ location: ProgressLocation.Window, title }, work);
}

export async function restoreFiles(gatehouse: Gatehouse, restoring: Restoring, force = false): Promise<void> {
  const { root, checkpoint, paths } = restoring;
  await gatehouse.buffers.report();
  const result = await busy('Restoring', () =>
    gatehouse.projects.host.restore(root, checkpoint, { paths, force }),
  );
  if (result.kind === 'head_moved') {
    const detail =
      'There has been a commit or a switch of branch since. Your files would go back; no branch or commit would move.';
    if (await confirm('Restore although HEAD has moved?', detail, 'Restore'))
      await restoreFiles(gatehouse, restoring, true);
    return;
  }
  void gatehouse.panel.checkpoints.refresh();
  const { undo, files, unsaved, staging, left } = result;
  const warnings = [
    unsaved.length > 0 && `Left alone, with unsaved changes: ${listText(unsaved)}.`,
    left.length > 0 && `New, but too large or ignored, so left in place: ${listText(left)}.`,
    staging === 'locked' && 'Git is busy, so the staging area is as it was.',
  ].filter(Boolean);
  notify(
    warnings.length > 0 ? 'warning' : 'info',
    [`Restored ${countText(files, 'file')}.`, ...warnings].join(' '),
    undo ? { Undo: () => restoreFiles(gatehouse, { root, checkpoint: undo, paths }) } : {},
  );
}

async function choosePaths({ files, total }: Changes): Promise<string[]> {
  const items = files.map(({ path, kind }) =>
    itemOf({ label: path, description: UNDOING[kind].words, value: path }),
  );
  const title =
    total > files.length
      ? `Restore which of the first ${countText(files.length, 'file')}?`
      : 'Restore which files?';
  const chosen = await answered(
    window.showQuickPick(items, { title, canPickMany: true, ignoreFocusOut: true }),
  );
  return chosen.map(({ value }) => value);
}

/** Shows what a restore would change, then restores all of it or the files that the person chooses. */
export async function offerRestore(
  gatehouse: Gatehouse,
  { root, checkpoint }: Restoring,
  name: string,
): Promise<void> {
  const changes = await busy('Comparing', () => gatehouse.projects.host.changesBetween(root, checkpoint));
  const { files, total } = changes;
  const title = `Restore “${name}”`;
  if (total > 0) {
    const undone = files.map(({ path, kind }) => ({ path, kind: UNDOING[kind].kind }));
    await showDiffs({ root, right: checkpoint, title }, { files: undone, total });
  }
  const everything = {
    label: total > 0 ? 'Restore everything' : 'Restore the staging area',
    description: total > 0 ? countText(total, 'file') : 'no file has changed since',
    icon: 'history',
    value: 'all',
  };
  const some = { label: 'Choose files…', icon: 'checklist', value: 'some' };
  const extent = await choose(
    title,
    total > 1 ? [everything, some] : [everything],
    'A restore can be undone',
  );
  const paths = extent === 'some' ? await choosePaths(changes) : undefined;
  if (paths?.length === 0) return;
  await closeDiffs(title);
  await restoreFiles(gatehouse, { root, checkpoint, paths });
}
