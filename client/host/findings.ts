import { structuredPatch } from 'diff';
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

/** The line of the changed file that a finding is shown on: its own, where its own was, or else the first changed. */
export async function lineAfter(
  root: string,
  change: Span,
  { path, line, removed }: Omit<GuardFinding, 'message'>,
) {
  if (line !== undefined && !removed) return line;
  const hunks = await hunksOf(root, change, path);
  const hunk = line === undefined ? hunks[0] : hunks.findLast(({ oldStart }) => oldStart <= line);
  if (!hunk) return line ?? 1;
  const pastHunk = (line ?? 0) - hunk.oldStart - hunk.oldLines;
  if (pastHunk >= 0) return hunk.newStart + hunk.newLines + pastHunk;
  // Removed lines are drawn under the line before them.
  return Math.max(1, hunk.newLines === 0 ? hunk.newStart - 1 : hunk.newStart);
}
