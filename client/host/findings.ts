import { structuredPatch, type StructuredPatchHunk } from 'diff';
import type { GuardFinding } from '../../core/guards/result';
import type { Span } from '../../core/workspace/types';
import { readFile } from './checkpoints';

const DIFF_MS = 1_000;

async function hunksOf(root: string, { from, to }: Span, path: string) {
  const textAt = async (checkpoint: string) =>
    new TextDecoder().decode(await readFile(root, checkpoint, path));
  const options = { context: 0, timeout: DIFF_MS };
  return structuredPatch(path, path, await textAt(from), await textAt(to), '', '', options)?.hunks ?? [];
}

/**
 * The line of the changed file that a finding is shown on. A comparison hides unchanged lines, so a finding on one
 * is shown on the next change below it.
 */
export async function lineAfter(root: string, change: Span, place: Omit<GuardFinding, 'message'>) {
  const { path, line = 0, removed } = place;
  const hunks = await hunksOf(root, change, path);
  const endOf = ({ oldStart, oldLines, newStart, newLines }: StructuredPatchHunk) =>
    removed ? oldStart + oldLines : newStart + Math.max(1, newLines);
  const hunk = hunks.find((one) => line < endOf(one)) ?? hunks.at(-1);
  if (!hunk) return Math.max(1, line);
  const { newStart, newLines } = hunk;
  if (!removed && line >= newStart && line < newStart + newLines) return line;
  // Removed lines are drawn under the line before them.
  return Math.max(1, newLines === 0 ? newStart - 1 : newStart);
}
