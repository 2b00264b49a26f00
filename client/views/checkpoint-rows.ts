import { ageText } from '../../core/report/words';
import { joined, stacked } from '../../core/text';
import type { Checkpoint } from '../../core/workspace/types';
import type { Changes } from '../host/checkpoints';
import { type Row, paged, fileRows } from './row';

const ORIGINS: Record<Checkpoint['origin'], { words: string; icon: string; untitled: string }> = {
  user: { words: 'by you', icon: 'bookmark', untitled: 'Snapshot' },
  run: { words: 'by a run', icon: 'git-commit', untitled: 'Before a run' },
  undo: { words: 'undo point', icon: 'discard', untitled: 'Before a restore' },
};

export function describeCheckpoint({ label, origin, created, named, takenBack }: Checkpoint) {
  const { words, icon, untitled } = ORIGINS[origin];
  return {
    label: label || untitled,
    description: joined(ageText(created), words, takenBack && 'undone'),
    icon: named ? 'pinned' : icon,
  };
}

export function checkpointRows(
  root: string,
  checkpoints: Checkpoint[],
  changesSince: (id: string) => Promise<Changes>,
): Row[] {
  const rowOf = (checkpoint: Checkpoint): Row => {
    const { label, description, icon } = describeCheckpoint(checkpoint);
    const id = joined(`Checkpoint ${checkpoint.id}`, checkpoint.named && 'never pruned');
    const target = { root, checkpoint: checkpoint.id };
    return {
      key: checkpoint.id,
      label,
      description,
      tooltip: stacked(label, new Date(checkpoint.created).toString(), id),
      icon: { id: icon },
      flags: ['checkpoint', checkpoint.undoes && !checkpoint.takenBack && 'undoPoint'],
      target,
      async children() {
        const { files, total } = await changesSince(checkpoint.id);
        if (total === 0) return [{ key: 'same', label: 'No file has changed since' }];
        return fileRows(files, target, ({ kind }) => `${kind} since`, { total, flags: ['restorable'] });
      },
    };
  };
  return paged(checkpoints, 'Older checkpoints', rowOf);
}
