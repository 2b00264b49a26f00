import { ageText, countText, joined } from '../../core/report/words';
import type { Checkpoint } from '../../core/workspace/types';
import type { Changes } from '../host/checkpoints';
import { fileRows } from './file-rows';
import { paged } from './pages';
import type { Row } from './row';

const ORIGINS: Record<Checkpoint['origin'], { words: string; icon: string; untitled: string }> = {
  user: { words: 'by you', icon: 'bookmark', untitled: 'Snapshot' },
  run: { words: 'by a run', icon: 'git-commit', untitled: 'Checkpoint' },
  undo: { words: 'undo point', icon: 'discard', untitled: 'Before a restore' },
};

export function describeCheckpoint({ label, origin, created, named }: Checkpoint) {
  const { words, icon, untitled } = ORIGINS[origin];
  // A terminal needs the id in such a label; here it says nothing.
  const byId = !named && /^Before restoring \w+$/.test(label);
  return {
    label: byId ? untitled : label || untitled,
    description: joined(ageText(created), words),
    icon: named ? 'pinned' : icon,
  };
}

/** A run takes many checkpoints, which would bury the few that a person took. */
export function isRoutine({ run, named }: Checkpoint): boolean {
  return run !== undefined && !named;
}

export function checkpointRows(
  root: string,
  checkpoints: Checkpoint[],
  changesSince: (id: string) => Promise<Changes>,
): Row[] {
  const rowOf = (checkpoint: Checkpoint): Row => {
    const { label, description, icon } = describeCheckpoint(checkpoint);
    const target = { root, checkpoint: checkpoint.id };
    return {
      key: checkpoint.id,
      label,
      description,
      tooltip: [
        label,
        new Date(checkpoint.created).toString(),
        joined(`Checkpoint ${checkpoint.id}`, checkpoint.named && 'never pruned'),
      ].join('\n'),
      icon: { id: icon },
      flags: ['checkpoint'],
      target,
      async children() {
        const { files, total } = await changesSince(checkpoint.id);
        if (total === 0) return [{ key: 'same', label: 'No file has changed since' }];
        return fileRows(files, {
          target,
          total,
          detail: ({ kind }) => `${kind} since`,
          flags: ['restorable'],
        });
      },
    };
  };

  const groups = new Map<string, [Checkpoint, ...Checkpoint[]]>();
  for (const checkpoint of checkpoints) {
    const key = isRoutine(checkpoint) ? `run:${checkpoint.run}` : checkpoint.id;
    const group = groups.get(key);
    if (group) group.push(checkpoint);
    else groups.set(key, [checkpoint]);
  }
  return paged([...groups], 'Older checkpoints', ([key, group]) => {
    const [newest] = group;
    if (!isRoutine(newest)) return rowOf(newest);
    return {
      key,
      label: 'Taken by a run',
      description: joined(ageText(newest.created), countText(group.length, 'checkpoint')),
      tooltip: `Run ${newest.run}`,
      icon: { id: 'layers' },
      children: () => paged(group, 'Earlier', rowOf),
    };
  });
}
