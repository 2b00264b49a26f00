import { join, posix } from 'node:path';
import { countText, joined } from '../../core/text';
import type { Target } from '../target';
import type { Row } from './row';

/** More than anyone reads in a tree, and few enough to draw without a pause. */
export const MOST_FILE_ROWS = 300;

/** Files that open their own diff, between the checkpoints that the target names. */
export function fileRows<File extends { path: string }>(
  files: File[],
  options: {
    target: Target & { root: string };
    detail(file: File): string;
    total?: number;
    flags?: string[];
  },
): Row[] {
  const { target, flags, total = files.length } = options;
  const rows = files.slice(0, MOST_FILE_ROWS).map((file): Row => {
    const folder = posix.dirname(file.path);
    return {
      key: `file:${file.path}`,
      label: posix.basename(file.path),
      description: joined(options.detail(file), folder !== '.' && folder),
      tooltip: joined(file.path, options.detail(file)),
      file: join(target.root, file.path),
      icon: { id: 'file' },
      flags,
      target: { ...target, path: file.path },
      command: 'gatehouse.openFileDiff',
    };
  });
  const more = total - rows.length;
  return more > 0 ? [...rows, { key: 'more', label: `and ${countText(more, 'more file')}` }] : rows;
}
